//===- Callees.cpp - Machines as their callers see them -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callees.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Layout/Layout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace movenext {

/// What the protocol adds to the weight of a body's tokens.
static constexpr unsigned FunctionWeight = 30, SuspensionWeight = 30;

std::string Callee::id() const {
  const FunctionDecl &F = *Planned.Function;
  const SourceManager &SM = F.getASTContext().getSourceManager();
  PresumedLoc Where = SM.getPresumedLoc(F.getBody()->getBeginLoc());
  std::string Text = Planned.QualifiedName + F.getType().getAsString() + Shape +
                     std::to_string(Where.getLine()) + ":" +
                     std::to_string(Where.getColumn());
  return "0x" +
         llvm::utohexstr(uint32_t(llvm::xxh3_64bits(Text)), /*LowerCase=*/true);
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

bool isOrdinary(const FunctionDecl &F) {
  return llvm::all_of(F.getMostRecentDecl()->attrs(), [](const Attr *Each) {
    return Each->isImplicit() ||
           isa<WarnUnusedResultAttr, UnusedAttr, VisibilityAttr, OverrideAttr,
               FinalAttr, HotAttr>(Each);
  });
}

/// GCC refuses to inline some constructs, and code for another processor.
static bool canInline(const Coroutine &Planned, const Tokens &Stream) {
  // It would be optimised twice, to save a call.
  if (Planned.isLong())
    return false;
  for (unsigned Token = Planned.Body.Begin; Token < Planned.Body.End; ++Token) {
    StringRef Word = Stream.word(Token);
    if (Word.contains("alloca") && !Word.contains("allocat"))
      return false;
    if (Word.contains("setjmp") || Word.contains("longjmp") ||
        Word == "vfork" || Word == "getcontext" || Word == "swapcontext" ||
        Word == "__label__" ||
        (Word == "goto" && Stream.is(Token + 1, tok::star)))
      return false;
  }
  for (const DeclContext *Scope = Planned.Function; Scope;
       Scope = Scope->getParent())
    if (const auto *F = dyn_cast<FunctionDecl>(Scope);
        F && (F->hasAttr<TargetAttr>() || F->hasAttr<TargetClonesAttr>() ||
              F->hasAttr<NoSanitizeAttr>() || F->hasAttr<OptimizeNoneAttr>()))
      return false;
  const SourceManager &SM =
      Planned.Function->getASTContext().getSourceManager();
  auto [File, Offset] =
      SM.getDecomposedExpansionLoc(Stream.location(Planned.Body.Begin));
  return !SM.getBufferData(File).take_front(Offset).contains("GCC target");
}

/// Whether other units may have the function too, and a static in it. A static
/// that stays inside move_next is shared only by machines of one name.
static bool sharesStatic(const Coroutine &Planned, const Tokens &Stream) {
  const FunctionDecl &F = *Planned.Function;
  if (!F.isExternallyVisible() || !(F.isInlined() || Planned.Templated))
    return false;
  for (unsigned Token = Planned.Body.Begin; Token < Planned.Body.End; ++Token)
    if (Stream[Token].isOneOf(tok::kw_static, tok::kw_thread_local) &&
        !Stream.is(Token + 1, tok::kw_constexpr))
      return true;
  return false;
}

Callees::Callees(Program &Coroutines, Optimizations Enabled)
    : Coroutines(Coroutines), Stream(*Coroutines.Stream), Enabled(Enabled) {
  for (const auto &Each : Coroutines.Coroutines) {
    if (!staysPlain(Each->Body.Begin) && sharesStatic(*Each, Stream))
      Plain.push_back(Each->Body);
    if (staysPlain(Each->Body.Begin))
      continue;
    size_t Suspensions = Each->Suspensions.size();
    Callee &Added = List.emplace_back(
        Callee{*Each, Each->Tuned.emplace(),
               unsigned(Each->Body.End - Each->Body.Begin + FunctionWeight +
                        SuspensionWeight * Suspensions),
               Suspensions,
               Enabled.has(Optimization::Inline) && canInline(*Each, Stream)});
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
  if (!Called || (Method && Method->isVirtual()) || Called->isWeak() ||
      !Call.isPRValue() || !Call.getType()->isRecordType())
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
  for (const Field &Each : fieldsOf(Called.Planned).Fields)
    Bytes += Each.Size;
  return Bytes;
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
      !isOrdinary(F) || F.hasCXXExplicitFunctionObjectParameter() ||
      Name.empty() ||
      !isCompiledBefore(Called.Planned, Name.Begin, Caller, Stream))
    return std::nullopt;
  uint64_t Size = estimateFrame(Called);
  if (Size > Coroutines.Limits.EmbeddedBytes)
    return std::nullopt;
  // The stand-in for the function has its type, and no more.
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

void Callees::mark(unsigned Token, StringRef Attribute) {
  // Standard attributes must come first.
  while (Stream.is(Token, tok::l_square))
    Token = Stream.brackets(Token).End;
  if (Marked.insert(Token).second)
    Coroutines.Rewrites.push_back(
        {TokenRange::at(Token),
         form::WithAttribute(Attribute, TokenRange::at(Token))});
}

std::string Callees::publish(Callee &Called) {
  // No call may be left that names it.
  if (const FunctionDecl &F = *Called.Planned.Function;
      !F.isExternallyVisible())
    mark(Stream.at(F.getQualifier() ? F.getQualifierLoc().getBeginLoc()
                                    : F.getLocation()),
         "__unused__");
  if (Called.Tuned.PublishedAs.empty())
    Called.Tuned.PublishedAs = Called.id();
  return Called.Tuned.PublishedAs;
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
