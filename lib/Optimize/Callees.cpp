//===- Callees.cpp - Machines as their callers see them -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callees.h"
#include "Functions.h"
#include "Proofs.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Layout/Layout.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace movenext {

/// What the protocol adds to the weight of a body's tokens.
static constexpr unsigned FunctionWeight = 30, SuspensionWeight = 30;

bool Callee::startsAtOnce() const {
  return !Planned.Instantiations.empty() &&
         startsSuspended(*Planned.Instantiations[0]) == false;
}

const CallExpr *asCall(const Expr *E) {
  for (const Expr *Last = nullptr; E != Last;) {
    Last = E;
    E = E->IgnoreParens();
    if (const auto *Full = dyn_cast<FullExpr>(E))
      E = Full->getSubExpr();
    else if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
      E = Temporary->getSubExpr();
    else if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E))
      E = Bind->getSubExpr();
    else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
             Cast && Cast->getCastKind() == CK_NoOp)
      E = Cast->getSubExpr();
  }
  return dyn_cast<CallExpr>(E);
}

Callees::Callees(Program &Coroutines, const ParsedUnit &Unit,
                 Optimizations Enabled)
    : Coroutines(Coroutines), Unit(Unit), Stream(*Coroutines.Stream),
      Enabled(Enabled) {
  for (const auto &Each : Coroutines.Coroutines) {
    // A value's layout is a part of its type, which no option may change.
    if (Each->AsValue)
      Each->AsValue->InlinesMoveNext =
          Enabled.has(Optimization::Inline) && !Each->isLong() &&
          isCompiledAsUsual(*Each->Function, Unit, Stream) &&
          !resistsInlining(*Each->Function);
    if (!staysPlain(Each->Body.Begin) && (Each->AsValue || sharesStatic(*Each)))
      Plain.push_back(Each->Body);
    if (staysPlain(Each->Body.Begin))
      continue;
    size_t Suspensions = Each->Suspensions.size();
    bool CanCall = isCompiledAsUsual(*Each->Function, Unit, Stream) &&
                   !needsMuchStack(*Each);
    // A long one would be optimised twice, to save a call.
    bool CanInline = CanCall && Enabled.has(Optimization::Inline) &&
                     !Each->isLong() && !resistsInlining(*Each->Function);
    Callee &Added = List.emplace_back(
        Callee{*Each, Each->Tuned.emplace(),
               unsigned(Each->Body.End - Each->Body.Begin + FunctionWeight +
                        SuspensionWeight * Suspensions),
               Suspensions, CanInline, CanCall});
    Added.Shape = std::to_string(Enabled.Skipped);
    for (const FunctionDecl *Instantiation : Each->Instantiations)
      ByInstantiation[Instantiation->getCanonicalDecl()] = &Added;
    UnitAllowance += Added.Weight / 3;
  }
  UnitAllowance = std::max(UnitAllowance, Coroutines.Limits.UnitAllowance);
}

bool Callees::staysPlain(unsigned Token) const {
  return llvm::any_of(Plain,
                      [&](TokenRange Body) { return Body.contains(Token); });
}

Callee *Callees::of(const CallExpr &Call) const {
  const FunctionDecl *Called = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Called);
  if (!Called || (Method && Method->isVirtual()) ||
      mayBeReplaced(*Called, Enabled.Symbols) || !Call.isPRValue() ||
      !Call.getType()->isRecordType())
    return nullptr;
  return ByInstantiation.lookup(Called->getCanonicalDecl());
}

Callee *Callees::around(unsigned Token) {
  auto After = llvm::partition_point(List, [&](const Callee &Each) {
    return Each.Planned.Body.Begin <= Token;
  });
  auto Found = std::find_if(
      std::make_reverse_iterator(After), List.rend(),
      [&](const Callee &Each) { return Each.Planned.Body.contains(Token); });
  return Found == List.rend() ? nullptr : &*Found;
}

bool allocatesPlainly(const FunctionDecl &F) {
  const CoroutineBodyStmt &Body = coroutineBody(F);
  auto IsGlobal = [](const Expr *E) {
    const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit());
    return Call && !isa_and_nonnull<CXXMethodDecl>(Call->getCalleeDecl());
  };
  return IsGlobal(Body.getAllocate()) && IsGlobal(Body.getDeallocate()) &&
         !Body.getReturnStmtOnAllocFailure();
}

/// The bytes of a frame, as far as the unit shows.
static uint64_t estimateFrame(const Callee &Called) {
  const FunctionDecl &F = *Called.soleInstantiation();
  ASTContext &Context = F.getASTContext();
  uint64_t Bytes =
      4 * Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity() +
      Context.getTypeSizeInChars(coroutineBody(F).getPromiseDecl()->getType())
          .getQuantity();
  for (const Slot *Each : Called.Planned.Parameters)
    Bytes += Each->Size;
  for (const Field &Each : fieldsOf(Called.Planned, Packing::Compact).Fields)
    Bytes += Each.Size;
  return Bytes;
}

/// Whether a frame needs more alignment than a caller's own allocator gives.
static bool isOveraligned(const Callee &Called) {
  const FunctionDecl &F = *Called.soleInstantiation();
  const ASTContext &Context = F.getASTContext();
  uint64_t Usual =
      Context.getTargetInfo().getNewAlign() / Context.getCharWidth();
  uint64_t Promise =
      Context.getDeclAlign(coroutineBody(F).getPromiseDecl()).getQuantity();
  return Promise > Usual ||
         llvm::any_of(Called.Planned.Slots, [&](const Slot &Each) {
           return Each.Alignment > Usual ||
                  (Each.Declaration && Each.Declaration->getMaxAlignment() >
                                           Usual * Context.getCharWidth());
         });
}

/// Whether the compiler has been through the body of `Called` by the time that
/// it comes to `Token`, in `Caller`. It leaves a class's members until its end.
static bool isCompiledBefore(const Coroutine &Called, unsigned Token,
                             const FunctionDecl &Caller, const Tokens &Stream) {
  if (Called.Templated || Called.Body.End > Token)
    return false;
  const DeclContext *Outermost = nullptr;
  for (const DeclContext *Scope = Called.Function->getLexicalDeclContext();
       !Scope->isFileContext(); Scope = Scope->getLexicalParent()) {
    if (Scope->isFunctionOrMethod())
      return false;
    if (Scope->isRecord())
      Outermost = Scope;
  }
  if (!Outermost || Stream.at(cast<Decl>(Outermost)->getEndLoc()) < Token)
    return true;
  for (const DeclContext *Scope = &Caller; Scope;
       Scope = Scope->getLexicalParent())
    if (Scope->isFunctionOrMethod() && !isLambdaCallOperator(Scope))
      return true;
  return false;
}

std::optional<PlacedCall> Callees::place(const CallExpr &Call,
                                         const Callee &Called,
                                         const FunctionDecl &Caller) const {
  const FunctionDecl &F = *Called.Planned.Function;
  TokenRange Name = Stream.of(Call.getCallee());
  // A result must be made in place, as only C++17 promises.
  if (!Enabled.has(Optimization::Embed) ||
      !F.getASTContext().getLangOpts().CPlusPlus17 ||
      Called.soleInstantiation() != &F || !F.getIdentifier() ||
      !isOrdinary(F) || !isCompiledAsUsual(F, Unit, Stream) ||
      F.hasCXXExplicitFunctionObjectParameter() || Name.empty() ||
      !isCompiledBefore(Called.Planned, Name.Begin, Caller, Stream))
    return std::nullopt;
  uint64_t Size = estimateFrame(Called);
  if (Size > Coroutines.Limits.EmbeddedBytes || isOveraligned(Called))
    return std::nullopt;
  // The stand-in for the function has its parameters' types, and no more.
  if (isNothrow(&F) && !startsQuietly(F, Enabled.Symbols))
    return std::nullopt;
  for (auto [Parameter, Argument] : zip(F.parameters(), Call.arguments()))
    if (Argument->isDefaultArgument() ||
        (Parameter->getType()->isRecordType() &&
         Parameter->getType().hasQualifiers()))
      return std::nullopt;

  Code Text = form::StringLiteral(Called.Planned.QualifiedName);
  const auto *Access = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreImpCasts());
  if (!Access)
    return isa<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts())
               ? std::optional(PlacedCall{Name, Text, Size})
               : std::nullopt;
  if (!isa<CXXMemberCallExpr>(Call))
    return std::nullopt;
  // Through a base, the name may be accessible where the conversion is not.
  const Expr *Object = Access->getBase()->IgnoreImpCasts();
  QualType Class = Access->isArrow() ? Object->getType()->getPointeeType()
                                     : Object->getType();
  if (Class.isNull() ||
      Class->getAsCXXRecordDecl() != cast<CXXMethodDecl>(F).getParent() ||
      !(Access->isArrow() || Object->isLValue()) ||
      !isa<CXXThisExpr, DeclRefExpr, MemberExpr>(Object))
    return std::nullopt;
  Code Written = Stream.of(Object);
  if (Access->isArrow())
    Written = Access->isImplicitAccess() ? form::ThisObject()
                                         : form::Dereference(Written);
  return PlacedCall{Name, commaSeparated({Text, Written}), Size};
}

const std::string &Callees::idOf(Callee &Each) {
  if (!Each.Id.empty())
    return Each.Id;
  const FunctionDecl &F = *Each.Planned.Function;
  const ASTContext &Context = F.getASTContext();
  PresumedLoc Where =
      Context.getSourceManager().getPresumedLoc(F.getLocation());
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  F.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  Out << F.getType().getAsString(Policy) << Where.getLine() << ':'
      << Where.getColumn() << Each.Shape;
  uint64_t Number = llvm::xxh3_64bits(Text);
  do
    Each.Id = "0x" + llvm::utohexstr(Number++, /*LowerCase=*/true);
  while (!Ids.insert(Each.Id).second);
  return Each.Id;
}

std::string Callees::publish(Callee &Called) {
  const FunctionDecl &F = *Called.Planned.Function;
  // No call may be left that names it.
  if (Called.Tuned.PublishedAs.empty() && !F.isExternallyVisible()) {
    unsigned First = Stream.at(
        F.getQualifier() ? F.getQualifierLoc().getBeginLoc() : F.getLocation());
    while (Stream.is(First - 1, tok::l_paren))
      --First;
    TokenRange Name = TokenRange::at(First);
    Coroutines.Rewrites.push_back(
        {Name, form::WithAttribute("__unused__", Name)});
  }
  return Called.Tuned.PublishedAs = idOf(Called);
}

bool Callees::affords(Callee *Caller, const Callee &Called) {
  if (!Called.CanInline || Called.Weight > Coroutines.Limits.CopiedWeight)
    return false;
  if (!Caller)
    return true;
  if (Called.Weight >
      std::min(Coroutines.Limits.CallerAllowance - Caller->Copied,
               UnitAllowance))
    return false;
  Caller->Weight += Called.Weight;
  Caller->Copied += Called.Weight;
  UnitAllowance -= Called.Weight;
  return true;
}

} // namespace movenext
