//===- Journeys.cpp - Where the result of a call goes ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Journeys.h"
#include "Callees.h"
#include "Functions.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace movenext {

static constexpr unsigned MaxHandovers = 6;

const Tracer::Body &Tracer::bodyOf(const FunctionDecl &F) {
  auto [Entry, IsNew] = Bodies.try_emplace(&F);
  Body &Found = Entry->second;
  if (IsNew)
    forEachPart(ownBody(F), [&](const Stmt *S) {
      for (const Stmt *Part : partsOf(S))
        Found.Parents[Part] = S;
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
          Found.Mentions[Variable].push_back(Name);
      Found.IsIrregular |= isa<LabelStmt, BlockExpr, CapturedStmt>(S);
    });
  return Found;
}

/// Whether `S` gives the object of its operand, or one that is moved from it.
static bool passesOn(const Stmt *S) {
  if (const auto *Cast = dyn_cast<CastExpr>(S))
    return Cast->getCastKind() == CK_NoOp;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    return Made->getConstructor()->isCopyOrMoveConstructor();
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return Call->getBuiltinCallee() == Builtin::BImove ||
           Call->getBuiltinCallee() == Builtin::BIforward;
  return isa<ParenExpr, FullExpr, MaterializeTemporaryExpr,
             CXXBindTemporaryExpr>(S);
}

static const VarDecl *initializedBy(const Expr &Init, const Stmt &Parent) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Parent))
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each);
          Variable && Variable->getInit() == &Init)
        return Variable;
  return nullptr;
}

/// The statement with whose end a declaration's variables end.
const Stmt *Tracer::Body::scopeOf(const Stmt *Declaration) const {
  const Stmt *Scope = Parents.lookup(Declaration);
  while (isa_and_nonnull<SwitchCase, LabelStmt, AttributedStmt>(Scope))
    Scope = Parents.lookup(Scope);
  return Scope;
}

void Tracer::follow(const Expr &Object, Journey &Path) {
  const Body &In = bodyOf(Path.last());
  const Expr *Whole = &Object;
  const Stmt *Parent = In.Parents.lookup(Whole);
  for (; Parent && passesOn(Parent); Parent = In.Parents.lookup(Whole))
    Whole = cast<Expr>(Parent);
  const auto *For = dyn_cast_or_null<CXXForRangeStmt>(Parent);
  const VarDecl *Variable = Parent ? initializedBy(*Whole, *Parent) : nullptr;
  bool IsResult = asCall(Whole) == Path.Call;

  if (const auto *Await = dyn_cast_or_null<CoawaitExpr>(Parent)) {
    Path.Await = Await;
  } else if (For && For->getRangeInit() == Whole &&
             (IsResult || Whole->IgnoreParenImpCasts() == &Object)) {
    Path.Loop = For;
  } else if (const auto *Call = dyn_cast_or_null<CallExpr>(Parent)) {
    handOver(*Call, *Whole, Path);
  } else if (Variable && IsResult && Variable->hasLocalStorage() &&
             !Variable->hasAttrs() && !isa<DecompositionDecl>(Variable)) {
    Path.Variable = Variable;
    follow(*Variable, In.scopeOf(Parent), Path);
  } else {
    Path.Lost = "its result goes where it cannot be followed";
  }
}

/// `Scope` is the statement that holds the declaration.
void Tracer::follow(const VarDecl &Variable, const Stmt *Scope, Journey &Path) {
  const Body &In = bodyOf(Path.last());
  auto Mentions = In.Mentions.lookup(&Variable);
  bool Repeats = Mentions.size() > 1 || In.IsIrregular;
  for (const Stmt *S = Mentions.empty() ? Scope : Mentions[0];
       S && S != Scope && !Repeats; S = In.Parents.lookup(S)) {
    const Stmt *Parent = In.Parents.lookup(S);
    const auto *For = dyn_cast_or_null<CXXForRangeStmt>(Parent);
    Repeats = isa_and_nonnull<ForStmt, WhileStmt, DoStmt>(Parent) ||
              (For && For->getBody() == S);
  }
  if (Repeats)
    Path.Lost = "its result may be used more than once";
  else if (!Mentions.empty())
    follow(*Mentions[0], Path);
}

void Tracer::handOver(const CallExpr &Call, const Expr &Argument,
                      Journey &Path) {
  const FunctionDecl *Taker = Known.definitionOf(Call);
  size_t Position = llvm::find(Call.arguments(), &Argument) - Call.arg_begin();
  if (Taker && isa<CXXOperatorCallExpr>(Call) && isa<CXXMethodDecl>(Taker) &&
      !Taker->hasCXXExplicitFunctionObjectParameter())
    --Position;
  // An argument that waits for a later one is moved on the way.
  if (!Taker || Position >= Taker->getNumParams() || suspends(&Call) ||
      Path.Handovers.size() == MaxHandovers || !ownBody(*Taker) ||
      (coroutineOf(*Taker) && !Known.of(Call))) {
    Path.Lost = "its result is given to a function that cannot be followed";
    return;
  }
  const ParmVarDecl *Parameter = Taker->getParamDecl(Position);
  Path.Handovers.push_back({&Call, &Argument, Taker, Parameter});
  follow(*Parameter, nullptr, Path);
}

/// The result of `S` lasts no longer than its full expression, its loop, or the
/// scope of its variable.
TokenRange Tracer::extentOf(const Stmt *S, const Body &In) const {
  const Stmt *Parent = In.Parents.lookup(S);
  for (; isa_and_nonnull<Expr>(Parent); Parent = In.Parents.lookup(S)) {
    // Such an initialiser may be written out in another function.
    if (isa<LambdaExpr>(Parent))
      return {};
    S = Parent;
  }
  TokenRange Extent = Known.Stream.of(S);
  if (isa_and_nonnull<DeclStmt>(Parent) &&
      cast<Expr>(S)->getType()->isRecordType())
    Parent = In.scopeOf(Parent);
  else if (!isa_and_nonnull<CXXForRangeStmt>(Parent))
    return Extent;
  return {Extent.Begin, Parent ? Known.Stream.of(Parent).End : 0};
}

Journey Tracer::trace(const CallExpr &Call, const FunctionDecl &Caller) {
  Journey Path{&Call, &Caller, Known.makerOf(Call)};
  Path.Extent = extentOf(&Call, bodyOf(Caller));
  if (Path.Extent.empty())
    Path.Lost = "it is called in a lambda's captures";
  else
    follow(Call, Path);
  return Path;
}

} // namespace movenext
