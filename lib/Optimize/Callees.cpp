//===- Callees.cpp - The coroutines of a unit -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callees.h"
#include "Forwarders.h"
#include "Functions.h"
#include "Proofs.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

/// What the protocol adds to the weight of a body's tokens.
static constexpr unsigned FunctionWeight = 30, SuspensionWeight = 30;
/// A machine with more on the stack runs no other above itself.
static constexpr uint64_t MaxOwnStack = 1536;
static constexpr unsigned MaxForwarders = 4;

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

bool isMadeByFold(const Expr &E, const Tokens &Stream) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
  unsigned Operator = Stream.at(Call ? Call->getOperatorLoc() : E.getExprLoc());
  return Operator != Tokens::None && Stream.is(Operator, tok::ellipsis);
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

Callees::Callees(Program &Coroutines, const ParsedUnit &Unit,
                 Optimizations Enabled)
    : Coroutines(Coroutines), Unit(Unit), Stream(*Coroutines.Stream),
      Enabled(Enabled), Quiet(Enabled.Symbols) {
  for (const auto &Each : Coroutines.Coroutines) {
    // A value's layout is a part of its type, which no option may change.
    if (Each->AsValue)
      Each->AsValue->InlinesMoveNext =
          Enabled.has(Optimization::Inline) && !Each->isLong() &&
          isCompiledAsUsual(*Each->Function, Unit, Stream) &&
          !resistsInlining(*Each->Function);
    if (!staysPlain(Each->Body.Begin) &&
        (Each->AsValue || Each->SharesIdentity))
      Plain.push_back(Each->Body);
    if (staysPlain(Each->Body.Begin))
      continue;
    measureSlots(*Each, Stream);
    size_t Suspensions = Each->Suspensions.size();
    uint64_t Stack = stackOf(*Each);
    bool CanCall = isCompiledAsUsual(*Each->Function, Unit, Stream) &&
                   Stack <= MaxOwnStack;
    // A long one would be optimised twice, to save a call.
    bool CanInline = CanCall && Enabled.has(Optimization::Inline) &&
                     !Each->isLong() && !resistsInlining(*Each->Function);
    Callee &Added = List.emplace_back(
        Callee{*Each, Each->Tuned.emplace(), PlanIndex(*Each),
               unsigned(Each->Body.End - Each->Body.Begin + FunctionWeight +
                        SuspensionWeight * Suspensions),
               Suspensions, Stack, CanCall, CanInline});
    for (const FunctionDecl *Instantiation : Each->Instantiations)
      ByInstantiation[Instantiation->getCanonicalDecl()] = &Added;
    UnitAllowance += Added.Weight / 3;
  }
  UnitAllowance = std::max(UnitAllowance, Coroutines.Limits.UnitAllowance);
}

bool Callees::endsQuietly(Callee &Called) const {
  if (!Called.EndsQuietly)
    Called.EndsQuietly =
        llvm::all_of(Called.Planned.Instantiations, [&](auto *F) {
          return movenext::endsQuietly(*F, Enabled.Symbols);
        });
  return *Called.EndsQuietly;
}

bool Callees::staysPlain(unsigned Token) const {
  auto Found = llvm::partition_point(
      Plain, [&](TokenRange Body) { return Body.End <= Token; });
  return Found != Plain.end() && Found->contains(Token);
}

bool Callees::owns(unsigned Token) const {
  if (Enabled.Shares == SharedText::All || Unit.Module.IsInterface ||
      Unit.Context.getLangOpts().IsHeaderFile || Token == Tokens::None)
    return false;
  const SourceManager &SM = Unit.Context.getSourceManager();
  return (Enabled.Shares == SharedText::None &&
          Unit.Module.FirstImport.isInvalid() &&
          Unit.Module.Declaration.isInvalid()) ||
         SM.isWrittenInMainFile(SM.getExpansionLoc(Stream.location(Token)));
}

const FunctionDecl *Callees::definitionOf(const CallExpr &Call) const {
  const FunctionDecl *Called = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Called);
  if (!Called || (Method && Method->isVirtual()) ||
      mayBeReplaced(*Called, Enabled.Symbols))
    return nullptr;
  return Called->getDefinition();
}

Callee *Callees::of(const FunctionDecl &F) const {
  return ByInstantiation.lookup(F.getCanonicalDecl());
}

/// `Depth` counts the forwarders on the way.
const FunctionDecl *Callees::coroutineBehind(const CallExpr &Call,
                                             unsigned Depth) const {
  if (!Call.isPRValue() || !Call.getType()->isRecordType())
    return nullptr;
  const FunctionDecl *Called = definitionOf(Call);
  if (!Called || of(*Called))
    return Called;
  const CallExpr *Inner =
      Depth < MaxForwarders ? forwardedCall(*Called) : nullptr;
  const FunctionDecl *Behind =
      Inner ? coroutineBehind(*Inner, Depth + 1) : nullptr;
  return Behind && passesOffersOn(*Called, *Inner, Quiet) ? Behind : nullptr;
}

const FunctionDecl *Callees::makerOf(const CallExpr &Call) const {
  const FunctionDecl *Behind = coroutineBehind(Call, 0);
  return Behind ? Behind : definitionOf(Call);
}

Callee *Callees::of(const CallExpr &Call) const {
  const FunctionDecl *Behind = coroutineBehind(Call, 0);
  return Behind ? of(*Behind) : nullptr;
}

bool Callees::affords(const Callee *Caller, ArrayRef<Callee *> Called) const {
  const Thresholds &Limits = Coroutines.Limits;
  unsigned Left = Limits.CopiedWeight;
  if (Caller)
    Left = std::min(
        {Left, Limits.CallerAllowance - Caller->Copied, UnitAllowance});
  return llvm::all_of(Called, [&](const Callee *Each) {
    return Each->CanInline && Each->Weight <= Left &&
           (Caller ? Caller->Stack : 0) + Each->Stack <= Limits.StackBytes;
  });
}

void Callees::pay(Callee *Caller, ArrayRef<Callee *> Called) {
  if (!Caller)
    return;
  unsigned Weight = 0;
  uint64_t Stack = 0;
  for (const Callee *Each : Called) {
    Weight = std::max(Weight, Each->Weight);
    Stack = std::max(Stack, Each->Stack);
    Caller->StackBelow = std::max(Caller->StackBelow, Each->StackBelow);
  }
  Caller->Weight += Weight;
  Caller->Copied += Weight;
  Caller->Stack += Stack;
  UnitAllowance -= Weight;
}

} // namespace movenext
