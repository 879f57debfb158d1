//===- Proofs.cpp - What a library does with a frame ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each proof plays the protocol of [expr.await], [stmt.ranged] or
/// [dcl.fct.def.coroutine] on the library's own code, with the callee's body
/// left out.
///
//===----------------------------------------------------------------------===//

#include "Proofs.h"
#include "Interpreter.h"
#include "movenext/Analysis/Discover.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using symbolic::Interpreter;
using symbolic::Memory;
using symbolic::Value;
using Flow = Interpreter::Flow;

static const CoroutineSuspendExpr &implied(const Stmt *Suspension) {
  return *cast<CoroutineSuspendExpr>(cast<Expr>(Suspension)->IgnoreImplicit());
}

static Interpreter::Activation inside(const VarDecl &Promise,
                                      Value::Kind Frame) {
  Interpreter::Activation Result;
  Result.Variables[&Promise] = Value::object(
      Frame == Value::Child ? Memory::ChildPromise : Memory::ParentPromise);
  Result.Frame = {Frame};
  return Result;
}

/// Runs an await as far as await_suspend, and gives its result if it came to
/// that.
static std::optional<Value> suspend(Interpreter &Path,
                                    const CoroutineSuspendExpr &Await) {
  Path.Bound[Await.getOpaqueValue()] = Path.evaluate(Await.getCommonExpr());
  if (Path.truth(Path.evaluateFully(Await.getReadyExpr())) || !Path.running())
    return std::nullopt;
  Value Result = Path.evaluateFully(Await.getSuspendExpr());
  return Path.running() ? std::optional(Result) : std::nullopt;
}

static bool returnsVoid(const CoroutineSuspendExpr &Await) {
  return Await.getSuspendExpr()->getType()->isVoidType();
}

static bool makesResultInPlace(const FunctionDecl &Coroutine) {
  return Coroutine.getASTContext().hasSameUnqualifiedType(
      coroutineBody(Coroutine).getReturnValue()->getType(),
      Coroutine.getReturnType());
}

/// The call of a coroutine, whose result is made at `Into`. False if the body
/// may start within it.
static bool launch(Interpreter &Path, const FunctionDecl &Callee,
                   const Value &Into) {
  const CoroutineBodyStmt &Body = coroutineBody(Callee);
  const VarDecl &Promise = *Body.getPromiseDecl();
  llvm::SaveAndRestore Child(Path.Here, inside(Promise, Value::Child));
  Path.ChildPromiseType = Promise.getType();
  if (Promise.hasInit())
    Path.scope([&] {
      Path.initialize(Path.Here.Variables[&Promise], Promise.getInit());
    });
  Path.scope([&] { Path.initialize(Into, Body.getReturnValue()); });
  bool Waits = false;
  Path.scope([&] {
    const CoroutineSuspendExpr &Initial = implied(Body.getInitSuspendStmt());
    Waits = suspend(Path, Initial) && returnsVoid(Initial);
    // Only an awaiter with no state can be left out of what follows.
    const CXXRecordDecl *Awaiter =
        Initial.getCommonExpr()->getType()->getAsCXXRecordDecl();
    if (Waits && Awaiter->isEmpty() && Awaiter->hasTrivialDestructor())
      Path.evaluateFully(Initial.getResumeExpr());
    else
      Path.Now.Store.escape({Value::Child});
  });
  return Waits;
}

/// Explores `Statement`, which evaluates `Call`.
static Ownership ownership(const CallExpr &Call, const FunctionDecl &Callee,
                           Interposable Symbols,
                           llvm::function_ref<void(Interpreter &)> Statement) {
  ASTContext &Context = Callee.getASTContext();
  if (!makesResultInPlace(Callee))
    return {};
  bool OnlyDestroys = true;
  bool Destroys =
      Interpreter::explore(Context, Symbols, [&](Interpreter &Path) {
        std::optional<Value> Result;
        bool OnlyDestroyed = false;
        Path.Replaced = &Call;
        Path.Replacement = [&](const Value &Into) {
          Result = Into;
          launch(Path, Callee, Into);
          // A call that throws has cleaned up after itself.
          if (Path.Now.Is == Flow::Threw)
            Path.Now.Is = Flow::Ended;
        };
        Path.Watcher = [&](const Value &Object,
                           Interpreter::Action Destructor) {
          if (!Result || !(Object == *Result))
            return Destructor();
          // Its bases are the same place.
          llvm::SaveAndRestore Outermost(Result, std::optional<Value>());
          Interpreter::State Before = Path.Now;
          Destructor();
          OnlyDestroyed =
              !Before.ChildDestroyed &&
              Path.Now.OpaqueCalls == Before.OpaqueCalls &&
              Object.At.Path.empty() && Path.running() &&
              llvm::all_of(
                  ArrayRef(Path.Now.Written).drop_front(Before.Written.size()),
                  [&](unsigned Each) {
                    return Each == Object.At.Object ||
                           Each > Before.Store.youngest();
                  });
        };
        Path.scope([&] { Statement(Path); });
        if (Path.Now.Is == Flow::Ended ||
            (!Result && Path.Now.Is == Flow::Threw))
          return true;
        OnlyDestroys &= OnlyDestroyed;
        return Path.Now.ChildDestroyed;
      });
  return {Destroys, Destroys && OnlyDestroys};
}

/// await_resume(), whose result may go anywhere.
static void resume(Interpreter &Path, const CoroutineSuspendExpr &Await) {
  Path.initialize({}, Await.getResumeExpr());
}

AwaitProof proveAwait(const AwaitedCall &Site, Interposable Symbols) {
  bool Starts = true;
  Ownership Owned =
      ownership(Site.Call, Site.Callee, Symbols, [&](Interpreter &Path) {
        Path.Here = inside(Site.Promise, Value::Parent);
        if (std::optional<Value> Next = suspend(Path, Site.Await)) {
          Starts &= Next->Is == Value::Child && !Path.Now.ChildDestroyed &&
                    !Path.Now.Store.hasEscaped({Memory::ChildPromise});
          Path.Now.Store.escape({Value::Child});
          bool CallerIsDestroyed = Path.choose();
          if (CallerIsDestroyed)
            return;
        }
        resume(Path, Site.Await);
      });
  return {Owned, Owned.Destroys && Starts &&
                     Site.Await.getSuspendExpr()->getType()->isPointerType()};
}

/// The members of its promise that a body with no suspension can call. Null
/// stands for a call of another shape.
static llvm::SetVector<const CXXMethodDecl *>
promiseCalls(const CoroutineBodyStmt &Body) {
  llvm::SetVector<const CXXMethodDecl *> Result;
  auto Add = [&](const Stmt *Call) {
    Result.insert(dyn_cast_or_null<CXXMethodDecl>(
        isa<Expr>(Call) && isa<CallExpr>(cast<Expr>(Call)->IgnoreImplicit())
            ? cast<CallExpr>(cast<Expr>(Call)->IgnoreImplicit())
                  ->getCalleeDecl()
            : nullptr));
  };
  SmallVector<const Stmt *> Pending = {Body.getBody(),
                                       Body.getFallthroughHandler()};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || isa<LambdaExpr>(S))
      continue;
    if (const auto *Return = dyn_cast<CoreturnStmt>(S))
      Add(Return->getPromiseCall());
    llvm::append_range(Pending, S->children());
  }
  if (Body.getExceptionHandler())
    Add(Body.getExceptionHandler());
  return Result;
}

/// Runs a body that never suspends, and gives where it transfers to.
static std::optional<Value> finish(Interpreter &Path,
                                   const CoroutineBodyStmt &Body,
                                   ArrayRef<const CXXMethodDecl *> Calls) {
  llvm::SaveAndRestore Child(Path.Here,
                             inside(*Body.getPromiseDecl(), Value::Child));
  Path.repeat([&] {
    const auto *Called =
        llvm::find_if(Calls, [&](auto *) { return Path.choose(); });
    if (Called == Calls.end())
      return false;
    Path.scope([&] {
      Path.callBlindly(**Called, Value::object(Memory::ChildPromise));
    });
    if (Path.Now.Is == Flow::Threw)
      Path.Now.Is = Flow::Running;
    return true;
  });
  Path.Now.ChildFinished = true;
  std::optional<Value> Next;
  Path.scope(
      [&] { Next = suspend(Path, implied(Body.getFinalSuspendStmt())); });
  return Next;
}

bool comesStraightBack(const AwaitedCall &Site, Interposable Symbols) {
  const CoroutineBodyStmt &Body = coroutineBody(Site.Callee);
  llvm::SetVector<const CXXMethodDecl *> Calls = promiseCalls(Body);
  if (Calls.contains(nullptr))
    return false;
  bool Back = true;
  Ownership Owned =
      ownership(Site.Call, Site.Callee, Symbols, [&](Interpreter &Path) {
        Path.Here = inside(Site.Promise, Value::Parent);
        Path.scope([&] {
          if (suspend(Path, Site.Await)) {
            std::optional<Value> Next = finish(Path, Body, Calls.getArrayRef());
            Back &= Path.Now.Is == Flow::Ended ||
                    (Next && Next->Is == Value::Parent);
          }
          resume(Path, Site.Await);
        });
        Back &= !Path.Now.Store.hasEscapedInPart(Memory::ParentPromise);
      });
  return Owned.Destroys && Back;
}

LoopProof proveLoop(const CXXForRangeStmt &Loop, const CallExpr &Call,
                    const FunctionDecl &Callee, Interposable Symbols) {
  bool Resumes = true;
  Ownership Owned = ownership(Call, Callee, Symbols, [&](Interpreter &Path) {
    Value Reference = Path.Now.Store.allocate();
    Path.Now.Store.store(Reference, Path.evaluate(&Call));
    Path.Here.Variables[cast<VarDecl>(Loop.getRangeStmt()->getSingleDecl())] =
        Reference;
    Path.execute(Loop.getBeginStmt());
    Path.execute(Loop.getEndStmt());
    Path.repeat([&] {
      if (!Path.truth(Path.evaluateFully(Loop.getCond())))
        return false;
      Path.scope(
          [&] { Path.initialize({}, Loop.getLoopVariable()->getInit()); });
      bool BodyLeaves = Path.choose();
      if (BodyLeaves || !Path.running())
        return false;
      unsigned Before = Path.Now.Resumptions;
      Path.evaluateFully(Loop.getInc());
      Resumes &= Path.Now.Resumptions > Before;
      return true;
    });
  });
  return {Owned, Resumes};
}

/// Whether `Holds` on every path, inside a coroutine that anyone may know.
static bool always(const FunctionDecl &Coroutine, Interposable Symbols,
                   llvm::function_ref<bool(Interpreter &)> Holds) {
  return Interpreter::explore(
      Coroutine.getASTContext(), Symbols, [&](Interpreter &Path) {
        const VarDecl &Promise = *coroutineBody(Coroutine).getPromiseDecl();
        Path.Here = inside(Promise, Value::Child);
        Path.ChildPromiseType = Promise.getType();
        Path.Now.Store.escape({Value::Child});
        Path.Thorough = true;
        return Holds(Path);
      });
}

/// Whether unhandled_exception() never throws.
static bool keepsExceptions(const FunctionDecl &Coroutine,
                            Interposable Symbols) {
  return always(Coroutine, Symbols, [&](Interpreter &Path) {
    Path.Thorough = false;
    Path.execute(coroutineBody(Coroutine).getExceptionHandler());
    return Path.running();
  });
}

bool startsQuietly(const FunctionDecl &Coroutine, Interposable Symbols) {
  bool AlwaysWaits = true;
  auto DoesNotThrow = [&](Interpreter &Path) {
    for (const Stmt *Move : coroutineBody(Coroutine).getParamMoves())
      Path.execute(Move);
    AlwaysWaits &= launch(Path, Coroutine, Path.Now.Store.allocate());
    return Path.running();
  };
  return makesResultInPlace(Coroutine) &&
         Interpreter::explore(Coroutine.getASTContext(), Symbols,
                              DoesNotThrow) &&
         (AlwaysWaits || keepsExceptions(Coroutine, Symbols));
}

bool endsQuietly(const FunctionDecl &Coroutine, Interposable Symbols) {
  const CoroutineSuspendExpr &Final =
      implied(coroutineBody(Coroutine).getFinalSuspendStmt());
  return !Final.getSuspendExpr()->getType()->isBooleanType() &&
         keepsExceptions(Coroutine, Symbols) &&
         always(Coroutine, Symbols, [&](Interpreter &Path) {
           return suspend(Path, Final) && Path.Now.OpaqueCalls == 0 &&
                  !Path.Now.ChildDestroyed;
         });
}

} // namespace movenext
