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
#include "Run.h"
#include "movenext/Analysis/Discover.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using symbolic::Memory;
using symbolic::Run;
using symbolic::Value;
using Flow = Run::Flow;

static const CoroutineSuspendExpr &implied(const Stmt *Suspension) {
  return *cast<CoroutineSuspendExpr>(cast<Expr>(Suspension)->IgnoreImplicit());
}

static Run::Activation inside(const VarDecl &Promise, Value::Kind Frame) {
  Run::Activation Result;
  Result.Variables[&Promise] = Value::object(
      Frame == Value::Child ? Memory::ChildPromise : Memory::ParentPromise);
  Result.Frame = {Frame};
  return Result;
}

/// Runs an await as far as await_suspend, and gives its result if it came to
/// that.
static std::optional<Value> suspend(Run &R, const CoroutineSuspendExpr &Await) {
  R.Bound[Await.getOpaqueValue()] = R.evaluate(Await.getCommonExpr());
  if (R.truth(R.evaluateFully(Await.getReadyExpr())) || !R.running())
    return std::nullopt;
  Value Result = R.evaluateFully(Await.getSuspendExpr());
  return R.running() ? std::optional(Result) : std::nullopt;
}

static bool returnsVoid(const CoroutineSuspendExpr &Await) {
  return Await.getSuspendExpr()->getType()->isVoidType();
}

/// The call of a coroutine, whose result is made at `Into`.
static void launch(Run &R, const FunctionDecl &Callee, const Value &Into) {
  const CoroutineBodyStmt &Body = coroutineBody(Callee);
  const VarDecl &Promise = *Body.getPromiseDecl();
  llvm::SaveAndRestore Child(R.Here, inside(Promise, Value::Child));
  R.ChildPromiseType = Promise.getType();
  if (Promise.hasInit())
    R.scope(
        [&] { R.initialize(R.Here.Variables[&Promise], Promise.getInit()); });
  R.scope([&] { R.initialize(Into, Body.getReturnValue()); });
  R.scope([&] {
    const CoroutineSuspendExpr &Initial = implied(Body.getInitSuspendStmt());
    bool Waits = suspend(R, Initial) && returnsVoid(Initial);
    // Only an awaiter with no state can be left out of what follows.
    const CXXRecordDecl *Awaiter =
        Initial.getCommonExpr()->getType()->getAsCXXRecordDecl();
    if (Waits && Awaiter->isEmpty() && Awaiter->hasTrivialDestructor())
      R.evaluateFully(Initial.getResumeExpr());
    else
      R.Now.Store.escape({Value::Child});
  });
  // A call that throws has cleaned up after itself.
  if (R.Now.Is == Flow::Threw)
    R.Now.Is = Flow::Ended;
}

/// Explores `Statement`, which evaluates `Call`.
static Ownership ownership(const CallExpr &Call, const FunctionDecl &Callee,
                           llvm::function_ref<void(Run &)> Statement) {
  ASTContext &Context = Callee.getASTContext();
  if (!Context.hasSameUnqualifiedType(
          coroutineBody(Callee).getReturnValue()->getType(),
          Callee.getReturnType()))
    return {};
  bool OnlyDestroys = true;
  bool Destroys = Run::explore(Context, [&](Run &R) {
    std::optional<Value> Result;
    bool OnlyDestroyed = false;
    R.Replaced = &Call;
    R.Replacement = [&](const Value &Into) {
      Result = Into;
      launch(R, Callee, Into);
    };
    R.Watcher = [&](const Value &Object, Run::Action Destructor) {
      if (!Result || !(Object == *Result))
        return Destructor();
      // Its bases are the same place.
      llvm::SaveAndRestore Outermost(Result, std::optional<Value>());
      Run::State Before = R.Now;
      Destructor();
      OnlyDestroyed =
          !Before.ChildDestroyed && R.Now.OpaqueCalls == Before.OpaqueCalls &&
          Object.At.Path.empty() && R.running() &&
          llvm::all_of(
              ArrayRef(R.Now.Written).drop_front(Before.Written.size()),
              [&](unsigned Each) {
                return Each == Object.At.Object ||
                       Each > Before.Store.youngest();
              });
    };
    R.scope([&] { Statement(R); });
    if (R.Now.Is == Flow::Ended || (!Result && R.Now.Is == Flow::Threw))
      return true;
    OnlyDestroys &= OnlyDestroyed;
    return R.Now.ChildDestroyed;
  });
  return {Destroys, Destroys && OnlyDestroys};
}

/// await_resume(), whose result may go anywhere.
static void resume(Run &R, const CoroutineSuspendExpr &Await) {
  R.initialize({}, Await.getResumeExpr());
}

AwaitProof proveAwait(const AwaitedCall &Site) {
  bool Starts = true;
  Ownership Owned = ownership(Site.Call, Site.Callee, [&](Run &R) {
    R.Here = inside(Site.Promise, Value::Parent);
    if (std::optional<Value> Next = suspend(R, Site.Await)) {
      Starts &= Next->Is == Value::Child && !R.Now.ChildDestroyed &&
                !R.Now.Store.hasEscaped({Memory::ChildPromise});
      R.Now.Store.escape({Value::Child});
      bool CallerIsDestroyed = R.choose();
      if (CallerIsDestroyed)
        return;
    }
    resume(R, Site.Await);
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
static std::optional<Value> finish(Run &R, const CoroutineBodyStmt &Body,
                                   ArrayRef<const CXXMethodDecl *> Calls) {
  llvm::SaveAndRestore Child(R.Here,
                             inside(*Body.getPromiseDecl(), Value::Child));
  R.repeat([&] {
    const auto *Called =
        llvm::find_if(Calls, [&](auto *) { return R.choose(); });
    if (Called == Calls.end())
      return false;
    R.scope(
        [&] { R.callBlindly(**Called, Value::object(Memory::ChildPromise)); });
    if (R.Now.Is == Flow::Threw)
      R.Now.Is = Flow::Running;
    return true;
  });
  R.Now.ChildFinished = true;
  std::optional<Value> Next;
  R.scope([&] { Next = suspend(R, implied(Body.getFinalSuspendStmt())); });
  return Next;
}

bool comesStraightBack(const AwaitedCall &Site) {
  const CoroutineBodyStmt &Body = coroutineBody(Site.Callee);
  llvm::SetVector<const CXXMethodDecl *> Calls = promiseCalls(Body);
  if (Calls.contains(nullptr))
    return false;
  bool Back = true;
  Ownership Owned = ownership(Site.Call, Site.Callee, [&](Run &R) {
    R.Here = inside(Site.Promise, Value::Parent);
    R.scope([&] {
      if (suspend(R, Site.Await)) {
        std::optional<Value> Next = finish(R, Body, Calls.getArrayRef());
        Back &= R.Now.Is == Flow::Ended || (Next && Next->Is == Value::Parent);
      }
      resume(R, Site.Await);
    });
    Back &= !R.Now.Store.hasEscapedInPart(Memory::ParentPromise);
  });
  return Owned.Destroys && Back;
}

LoopProof proveLoop(const CXXForRangeStmt &Loop, const CallExpr &Call,
                    const FunctionDecl &Callee) {
  bool Resumes = true;
  Ownership Owned = ownership(Call, Callee, [&](Run &R) {
    Value Reference = R.Now.Store.allocate();
    R.Now.Store.store(Reference, R.evaluate(&Call));
    R.Here.Variables[cast<VarDecl>(Loop.getRangeStmt()->getSingleDecl())] =
        Reference;
    R.execute(Loop.getBeginStmt());
    R.execute(Loop.getEndStmt());
    R.repeat([&] {
      if (!R.truth(R.evaluateFully(Loop.getCond())))
        return false;
      R.scope([&] { R.initialize({}, Loop.getLoopVariable()->getInit()); });
      bool BodyLeaves = R.choose();
      if (BodyLeaves || !R.running())
        return false;
      unsigned Before = R.Now.Resumptions;
      R.evaluateFully(Loop.getInc());
      Resumes &= R.Now.Resumptions > Before;
      return true;
    });
  });
  return {Owned, Resumes};
}

/// Whether `Holds` on every path, inside a coroutine that anyone may know.
static bool always(const FunctionDecl &Coroutine,
                   llvm::function_ref<bool(Run &)> Holds) {
  return Run::explore(Coroutine.getASTContext(), [&](Run &R) {
    const VarDecl &Promise = *coroutineBody(Coroutine).getPromiseDecl();
    R.Here = inside(Promise, Value::Child);
    R.ChildPromiseType = Promise.getType();
    R.Now.Store.escape({Value::Child});
    R.Thorough = true;
    return Holds(R);
  });
}

bool startsAtOnce(const FunctionDecl &Coroutine) {
  return always(Coroutine, [&](Run &R) {
    return !suspend(R, implied(coroutineBody(Coroutine).getInitSuspendStmt()));
  });
}

bool endsQuietly(const FunctionDecl &Coroutine) {
  const CoroutineBodyStmt &Body = coroutineBody(Coroutine);
  const CoroutineSuspendExpr &Final = implied(Body.getFinalSuspendStmt());
  return !Final.getSuspendExpr()->getType()->isBooleanType() &&
         always(Coroutine,
                [&](Run &R) {
                  R.Thorough = false;
                  R.execute(Body.getExceptionHandler());
                  return R.running();
                }) &&
         always(Coroutine, [&](Run &R) {
           return suspend(R, Final) && R.Now.OpaqueCalls == 0 &&
                  !R.Now.ChildDestroyed;
         });
}

} // namespace movenext
