//===- Interpreter.cpp - Paths, scopes and statements ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext::symbolic {

/// The expressions that all the paths of one proof may evaluate.
static constexpr unsigned MaxWork = 200000;
static constexpr unsigned MaxRounds = 6;

bool isHandle(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         Class->getName() == "coroutine_handle" && Class->isInStdNamespace();
}

bool Interpreter::explore(ASTContext &Context, Interposable Symbols,
                          llvm::function_ref<bool(Interpreter &)> Holds) {
  Choices Taken;
  for (unsigned Work = 0; Work < MaxWork;) {
    Interpreter One(Context, Symbols, Taken);
    if ((!Holds(One) && One.Now.Is != Flow::Ended) || One.Now.Is == Flow::Lost)
      return false;
    Work += One.Steps;
    while (!Taken.Made.empty() && Taken.Made.back())
      Taken.Made.pop_back();
    if (Taken.Made.empty())
      return true;
    Taken.Made.back() = true;
    Taken.Next = 0;
  }
  return false;
}

bool Interpreter::choose() {
  if (!running())
    return false;
  if (Branches.Next == Branches.Made.size())
    Branches.Made.push_back(false);
  return Branches.Made[Branches.Next++];
}

bool Interpreter::truth(const Value &Tested) {
  return Tested.Is == Value::Unknown
             ? choose()
             : Tested.Is != Value::Integer || Tested.Number != 0;
}

void Interpreter::repeat(llvm::function_ref<bool()> Round) {
  unsigned Youngest = Now.Store.youngest();
  SmallVector<State, 2> Seen;
  while (Seen.size() < MaxRounds) {
    Seen.push_back(Now);
    if (!Round() || !running())
      return;
    if (llvm::any_of(Seen, [&](const State &Before) {
          return Now.Store.agrees(Before.Store, Youngest) &&
                 Now.ChildDestroyed == Before.ChildDestroyed;
        })) {
      Now.Is = Flow::Ended;
      return;
    }
  }
  lose();
}

Value Interpreter::lose() {
  if (running())
    Now.Is = Flow::Lost;
  return {};
}

void Interpreter::store(const Value &To, const Value &Stored) {
  if (!running())
    return;
  bool Known = To.Is == Value::Pointer && !Now.Store.hasEscaped(To.At);
  Now.Written.push_back(Known ? To.At.Object : 0);
  Now.Store.store(To, Stored);
}

void Interpreter::scope(Action Body) {
  size_t Outer = Cleanups.size();
  Body();
  while (Cleanups.size() > Outer) {
    Cleanup Last = Cleanups.pop_back_val();
    if (Now.Is == Flow::Ended || Now.Is == Flow::Lost)
      continue;
    Flow Leaving = std::exchange(Now.Is, Flow::Running);
    auto End = [&] { destroy(Last.Object, Last.Type); };
    Watcher ? Watcher(Last.Object, End) : End();
    if (running())
      Now.Is = Leaving;
    else if (Now.Is == Flow::Threw && Leaving != Flow::Running)
      Now.Is = Flow::Lost;
  }
}

Value Interpreter::temporary(QualType T,
                             llvm::function_ref<void(const Value &)> Make) {
  Value Object = Now.Store.allocate();
  Make(Object);
  if (running() && T.isDestructedType())
    Cleanups.push_back({Object, T});
  return Object;
}

Value Interpreter::evaluateFully(const Expr *E) {
  Value Result;
  scope([&] { Result = evaluate(E); });
  return Result;
}

void Interpreter::declare(const VarDecl &Variable) {
  if (!Variable.hasLocalStorage() || isa<DecompositionDecl>(Variable) ||
      Variable.hasAttrs()) {
    lose();
    return;
  }
  temporary(Variable.getType(), [&](const Value &Object) {
    Here.Variables[&Variable] = Object;
    if (Variable.getType().isVolatileQualified() ||
        Variable.getType()->isArrayType())
      Now.Store.escape(Object);
    if (Variable.hasInit())
      scope([&] { initialize(Object, Variable.getInit()); });
  });
}

void Interpreter::execute(const Stmt *S) {
  if (!S || !running() || isa<NullStmt>(S))
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluateFully(E);
  } else if (isa<CompoundStmt>(S)) {
    scope([&] {
      for (const Stmt *Each : S->children())
        execute(Each);
    });
  } else if (const auto *Attributed = dyn_cast<AttributedStmt>(S)) {
    execute(Attributed->getSubStmt());
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S); If && !If->isConsteval()) {
    scope([&] {
      execute(If->getInit());
      execute(If->getConditionVariableDeclStmt());
      if (auto Kept = If->getNondiscardedCase(Context))
        return execute(*Kept);
      execute(truth(evaluateFully(If->getCond())) ? If->getThen()
                                                  : If->getElse());
    });
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    // The wrapper of a macro.
    execute(Do->getBody());
    if (!(evaluateFully(Do->getCond()) == Value::integer(0)))
      lose();
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    if (const Expr *Result = Return->getRetValue())
      scope([&] { initialize(Here.Result, Result); });
    if (running())
      Now.Is = Flow::Returned;
  } else {
    lose();
  }
}

} // namespace movenext::symbolic
