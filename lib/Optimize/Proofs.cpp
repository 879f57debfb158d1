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
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using symbolic::Interpreter;
using symbolic::Memory;
using symbolic::Value;
using Flow = Interpreter::Flow;

Fate &Fate::operator&=(const Fate &Other) {
  Destroys &= Other.Destroys;
  OnlyDestroys &= Other.OnlyDestroys;
  StartsCallee &= Other.StartsCallee;
  ResumesCallee &= Other.ResumesCallee;
  return *this;
}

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

using Fields = SmallVector<const FieldDecl *, 2>;

/// The members that lead to a handle, if an object of type `T` is no more than
/// that.
static std::optional<Fields> soleHandle(QualType T) {
  if (symbolic::isHandle(T))
    return Fields();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || Class->isUnion() || T.isVolatileQualified())
    return std::nullopt;
  const ASTContext &Context = Class->getASTContext();
  if (Context.getTypeSize(T) != Context.getTypeSize(Context.VoidPtrTy))
    return std::nullopt;
  for (const FieldDecl *Field : Class->fields())
    if (std::optional<Fields> Rest = soleHandle(Field->getType())) {
      Rest->insert(Rest->begin(), Field);
      return Rest;
    }
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (std::optional<Fields> Rest = soleHandle(Base.getType()))
      return Rest;
  return std::nullopt;
}

bool isOneHandle(QualType T) { return soleHandle(T).has_value(); }

static Value within(Interpreter &Path, Value Object, const Fields &Members) {
  for (const FieldDecl *Each : Members)
    Object = Path.Now.Store.member(Object, *Each);
  return Object;
}

/// Runs an await up to the call of await_suspend, and says if that is due.
static bool mustSuspend(Interpreter &Path, const CoroutineSuspendExpr &Await) {
  Path.Bound[Await.getOpaqueValue()] = Path.evaluate(Await.getCommonExpr());
  return !Path.truth(Path.evaluateFully(Await.getReadyExpr())) &&
         Path.running();
}

/// Runs an await as far as await_suspend, and gives its result if it came to
/// that.
static std::optional<Value> suspend(Interpreter &Path,
                                    const CoroutineSuspendExpr &Await) {
  if (!mustSuspend(Path, Await))
    return std::nullopt;
  Value Result = Path.evaluateFully(Await.getSuspendExpr());
  return Path.running() ? std::optional(Result) : std::nullopt;
}

/// await_resume(), whose result may go anywhere.
static void resume(Interpreter &Path, const CoroutineSuspendExpr &Await) {
  Path.initialize({}, Await.getResumeExpr());
}

static const VarDecl &declaredBy(const Stmt *Declaration) {
  return *cast<VarDecl>(cast<DeclStmt>(Declaration)->getSingleDecl());
}

/// Makes `Variable` a name for `Object`.
static void name(Interpreter &Path, const VarDecl &Variable, Value Object) {
  if (Variable.getType()->isReferenceType())
    Path.Now.Store.store(
        Path.Here.Variables[&Variable] = Path.Now.Store.allocate(), Object);
  else
    Path.Here.Variables[&Variable] = std::move(Object);
}

/// Runs the rounds of a loop that has its iterators. Its body may leave it.
static void iterate(Interpreter &Path, const CXXForRangeStmt &Loop,
                    Interpreter::Action Increment) {
  Path.repeat([&] {
    if (!Path.truth(Path.evaluateFully(Loop.getCond())))
      return false;
    Path.scope([&] { Path.initialize({}, Loop.getLoopVariable()->getInit()); });
    bool BodyLeaves = Path.choose();
    if (BodyLeaves || !Path.running())
      return false;
    Increment();
    return true;
  });
}

static bool returnsVoid(const CoroutineSuspendExpr &Await) {
  return Await.getSuspendExpr()->getType()->isVoidType();
}

static bool makesResultInPlace(const FunctionDecl &Coroutine) {
  return Coroutine.getASTContext().hasSameUnqualifiedType(
      coroutineBody(Coroutine).getReturnValue()->getType(),
      Coroutine.getReturnType());
}

/// The call of a coroutine, whose result is made at `Into`.
static void launch(Interpreter &Path, const FunctionDecl &Callee,
                   const Value &Into) {
  const CoroutineBodyStmt &Body = coroutineBody(Callee);
  const VarDecl &Promise = *Body.getPromiseDecl();
  llvm::SaveAndRestore Child(Path.Here, inside(Promise, Value::Child));
  Path.ChildPromiseType = Promise.getType();
  if (Promise.hasInit())
    Path.scope([&] {
      Path.initialize(Value::object(Memory::ChildPromise), Promise.getInit());
    });
  Path.scope([&] { Path.initialize(Into, Body.getReturnValue()); });
  Path.scope([&] {
    const CoroutineSuspendExpr &Initial = implied(Body.getInitSuspendStmt());
    bool Waits = suspend(Path, Initial) && returnsVoid(Initial);
    // Only an awaiter with no state can be left out of what follows.
    const CXXRecordDecl *Awaiter =
        Initial.getCommonExpr()->getType()->getAsCXXRecordDecl();
    if (Waits && Awaiter->isEmpty() && Awaiter->hasTrivialDestructor())
      Path.evaluateFully(Initial.getResumeExpr());
    else
      Path.Now.Store.escape({Value::Child});
  });
}

/// What makes the frame's copy of a parameter, if no other code sees that.
static const Expr *copyOf(const Handover &Step) {
  const CoroutineBodyStmt &Body = coroutineBody(*Step.Taker);
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(
      Body.getPromiseDecl()->getInit()
          ? Body.getPromiseDecl()->getInit()->IgnoreImplicit()
          : nullptr);
  auto Names = [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Name && Name->getDecl() == Step.Parameter;
  };
  if ((Made && Made->getNumArgs() != 0) || findPart(Body.getAllocate(), Names))
    return nullptr;
  for (const Stmt *Each : Body.getParamMoves())
    if (findPart(Each, Names))
      return declaredBy(Each).getInit();
  return nullptr;
}

namespace {

/// One path through a journey.
class Traveller {
public:
  /// Runs the await, once its objects have a scope.
  using Awaiting = llvm::function_ref<void(Interpreter &)>;

  Traveller(const Journey &Route, Interpreter &Path, Awaiting Await)
      : Route(Route), Path(Path), Await(Await) {}

  /// Clears what does not hold on this path.
  void travel(Fate &Holds) {
    Path.Replaced = Route.Call;
    Path.Replacement = [&](const Value &Into) { call(Into); };
    Path.Watcher = [&](const Value &Object, Interpreter::Action Destructor) {
      watch(Object, Destructor);
    };
    Path.scope([&] {
      if (Route.Variable)
        name(Path, *Route.Variable, Path.evaluate(Route.Call));
      use(Route.Handovers, Route.Variable);
    });
    // A destructor that ends the program has to run too.
    Holds.OnlyDestroys &= !EndedOtherwise;
    if (Path.Now.Is == Flow::Ended || (!Result && Path.Now.Is != Flow::Lost))
      return;
    Holds.Destroys &= IsEmpty || Path.Now.ChildDestroyed;
    Holds.OnlyDestroys &= EndedPlainly;
  }

private:
  /// A function that is not in sight gives any frame, or none.
  void callUnknown(const Value &Into) {
    IsEmpty = Path.choose();
    Path.Now.Store.store(within(Path, Into, *soleHandle(Route.Call->getType())),
                         IsEmpty ? Value::integer(0) : Value{Value::Child});
    Path.Now.Store.escape({Value::Child});
    Result = Into;
  }

  void call(const Value &Into) {
    if (!Route.Callee)
      return callUnknown(Into);
    const auto *Failure = cast_or_null<ReturnStmt>(
        coroutineBody(*Route.Callee).getReturnStmtOnAllocFailure());
    if (Failure && Path.choose())
      return Path.scope([&] { Path.initialize(Into, Failure->getRetValue()); });
    launch(Path, *Route.Callee, Into);
    // A call that throws has cleaned up after itself.
    if (Path.Now.Is == Flow::Threw)
      Path.Now.Is = Flow::Ended;
    Result = Into;
  }

  /// `Holder` is the variable that has the object, unless that is the result.
  void use(ArrayRef<Handover> Handovers, const VarDecl *Holder) {
    bool LeavesFirst = Holder && Path.choose();
    if (LeavesFirst)
      return;
    Path.scope([&] {
      if (!Handovers.empty())
        return handOver(Handovers.front(), Handovers.drop_front());
      if (Route.Loop)
        return loop(*Route.Loop, Holder);
      if (!Route.Await)
        return;
      const VarDecl &Promise = *coroutineBody(Route.last()).getPromiseDecl();
      Path.Here.Variables[&Promise] = Value::object(Memory::ParentPromise);
      Path.Here.Frame = {Value::Parent};
      Path.scope([&] {
        Await(Path);
        IsEnding = !Route.Variable;
      });
    });
  }

  void handOver(const Handover &Step, ArrayRef<Handover> Rest) {
    const ParmVarDecl &Parameter = *Step.Parameter;
    Value Given = Path.evaluate(Step.Argument);
    name(Path, Parameter, Given);
    bool NeverArrives = Path.choose();
    if (NeverArrives || !Path.running())
      return;
    if (isa<CoroutineBodyStmt>(Step.Taker->getBody())) {
      const Expr *Copy = copyOf(Step);
      if (!Copy)
        return Path.giveUp();
      if (!Parameter.getType()->isReferenceType()) {
        name(Path, Parameter,
             Path.temporary(Parameter.getType(), [&](const Value &Object) {
               Path.scope([&] { Path.initialize(Object, Copy); });
             }));
        // The argument may end before the body begins, or after.
        if (Path.Now.Store.leadsSomewhere(Given) ||
            Path.Now.Store.hasEscaped(Given.At))
          return Path.giveUp();
      }
    }
    use(Rest, &Parameter);
  }

  void loop(const CXXForRangeStmt &Loop, const VarDecl *Holder) {
    name(Path, declaredBy(Loop.getRangeStmt()),
         Path.evaluate(Holder ? Loop.getRangeInit() : Route.Call));
    Path.execute(Loop.getBeginStmt());
    Path.execute(Loop.getEndStmt());
    iterate(Path, Loop, [&] { Path.evaluateFully(Loop.getInc()); });
  }

  /// Judges the destructors that the caller might leave out: the variable's, or
  /// else those of the result and of what the await made from it.
  void watch(const Value &Object, Interpreter::Action Destructor) {
    bool IsOwn = Result && !IsWatching && (IsEnding || Object == *Result);
    if (!IsOwn)
      return Destructor();
    llvm::SaveAndRestore Outermost(IsWatching, true);
    Interpreter::State Before = Path.Now;
    Destructor();
    EndedPlainly |= !Before.ChildDestroyed && Path.Now.ChildDestroyed;
    EndedOtherwise |=
        Path.Now.OpaqueCalls != Before.OpaqueCalls || !Path.running() ||
        llvm::any_of(
            ArrayRef(Path.Now.Written).drop_front(Before.Written.size()),
            [&](unsigned Each) {
              return Each != Object.At.Object &&
                     Each <= Before.Store.youngest();
            });
  }

  const Journey &Route;
  Interpreter &Path;
  Awaiting Await;
  std::optional<Value> Result;
  bool IsEmpty = false, IsEnding = false, IsWatching = false;
  bool EndedPlainly = false, EndedOtherwise = false;
};

} // namespace

/// Explores a journey, and gives what it does to the frame.
static Fate travel(const Journey &Route, Interposable Symbols,
                   Traveller::Awaiting Await) {
  Fate Holds{true, true};
  auto OnePath = [&](Interpreter &Path) {
    Traveller(Route, Path, Await).travel(Holds);
    return Holds.Destroys;
  };
  return (!Route.Callee || makesResultInPlace(*Route.Callee)) &&
                 Interpreter::explore(Route.Caller->getASTContext(), Symbols,
                                      OnePath)
             ? Holds
             : Fate();
}

/// Whether the callee is as its call left it.
static bool isFresh(const Interpreter &Path) {
  return !Path.Now.ChildDestroyed &&
         !Path.Now.Store.hasEscaped({Memory::ChildPromise});
}

/// Runs `Action`, and says whether it resumed the callee before it called
/// anything unknown. Nothing if it did neither.
static std::optional<bool> resumesFirst(Interpreter &Path,
                                        Interpreter::Action Action) {
  size_t Resumptions = Path.Now.Resumptions.size();
  unsigned Calls = Path.Now.OpaqueCalls;
  Action();
  if (Path.Now.Resumptions.size() > Resumptions)
    return Path.Now.Resumptions[Resumptions] == Calls;
  if (Path.Now.OpaqueCalls == Calls || Path.Now.Is == Flow::Ended)
    return std::nullopt;
  return false;
}

Fate proveFate(const Journey &Route, Interposable Symbols) {
  const CoawaitExpr *Await = Route.Await;
  std::optional<Fields> Handle =
      Await ? soleHandle(Await->getCommonExpr()->getType()) : std::nullopt;
  bool Transfers = Await && Await->getSuspendExpr()->getType()->isPointerType();
  bool Starts = Transfers, Resumes = Handle && !Transfers;
  Fate Proved = travel(Route, Symbols, [&](Interpreter &Path) {
    if (mustSuspend(Path, *Await)) {
      Resumes = Resumes && isFresh(Path) &&
                Path.Now.Store
                        .load(within(Path, Path.Bound[Await->getOpaqueValue()],
                                     *Handle))
                        .Is == Value::Child;
      Value Next;
      Resumes &= resumesFirst(Path, [&] {
                   Next = Path.evaluateFully(Await->getSuspendExpr());
                 }).value_or(Path.Now.Is == Flow::Ended);
      Starts &= !Path.running() || (Next.Is == Value::Child && isFresh(Path));
      Path.Now.Store.escape({Value::Child});
      bool CallerIsDestroyed = Path.choose();
      if (CallerIsDestroyed)
        return;
    }
    resume(Path, *Await);
  });
  Proved.StartsCallee = Proved.Destroys && Starts;
  Proved.ResumesCallee = Proved.Destroys && Resumes;
  return Proved;
}

bool transfersToOwnFrame(Journey Route, Interposable Symbols) {
  Route.Callee = nullptr;
  const CoawaitExpr &Await = *Route.Await;
  bool Transfers = Await.getSuspendExpr()->getType()->isPointerType();
  auto Awaiting = [&](Interpreter &Path) {
    if (std::optional<Value> Next = suspend(Path, Await)) {
      Transfers &= Next->Is == Value::Child && !Path.Now.ChildDestroyed;
      bool CallerIsDestroyed = Path.choose();
      if (CallerIsDestroyed)
        return;
    }
    resume(Path, Await);
  };
  return Transfers && travel(Route, Symbols, Awaiting).Destroys && Transfers;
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

bool comesStraightBack(const Journey &Route, Interposable Symbols) {
  const CoroutineBodyStmt &Body = coroutineBody(*Route.Callee);
  llvm::SetVector<const CXXMethodDecl *> Calls = promiseCalls(Body);
  if (Calls.contains(nullptr))
    return false;
  bool Back = true;
  auto Await = [&](Interpreter &Path) {
    Path.scope([&] {
      if (suspend(Path, *Route.Await)) {
        std::optional<Value> Next = finish(Path, Body, Calls.getArrayRef());
        Back &=
            Path.Now.Is == Flow::Ended || (Next && Next->Is == Value::Parent);
      }
      resume(Path, *Route.Await);
    });
    Back &= !Path.Now.Store.hasEscapedInPart(Memory::ParentPromise);
  };
  return travel(Route, Symbols, Await).Destroys && Back;
}

LoopProof proveLoop(const CXXForRangeStmt &Loop, Interposable Symbols) {
  const VarDecl &Range = declaredBy(Loop.getRangeStmt());
  const VarDecl &Iterator = declaredBy(Loop.getBeginStmt());
  std::optional<Fields> InRange =
      soleHandle(Range.getType().getNonReferenceType());
  std::optional<Fields> InIterator = soleHandle(Iterator.getType());
  if (!InRange || !InIterator || Iterator.getType().isDestructedType())
    return {};
  bool AtOnce = true, Always = true;
  auto OnePath = [&](Interpreter &Path) {
    Memory &Store = Path.Now.Store;
    Value Object = Store.allocate();
    bool IsEmpty = Path.choose();
    Value Held = IsEmpty ? Value::integer(0) : Value{Value::Child};
    Store.store(within(Path, Object, *InRange), Held);
    Store.escape({Value::Child});
    name(Path, Range, Object);
    Path.scope([&] {
      AtOnce &= resumesFirst(Path, [&] {
                  Path.execute(Loop.getBeginStmt());
                }).value_or(true);
      Path.execute(Loop.getEndStmt());
      // The body may do anything to the range.
      Store.escape(Object);
      iterate(Path, Loop, [&] {
        Value Own = Path.Here.Variables[&Iterator];
        Value Frame = Store.load(within(Path, Own, *InIterator));
        std::optional<bool> Resumed =
            resumesFirst(Path, [&] { Path.evaluateFully(Loop.getInc()); });
        AtOnce &=
            Resumed.value_or(true) && !Store.hasEscapedInPart(Own.At.Object);
        Always &= Path.Now.Is == Flow::Ended ||
                  (Frame.Is == Value::Child && Resumed == true);
      });
    });
    return AtOnce;
  };
  if (!Interpreter::explore(Range.getASTContext(), Symbols, OnePath) || !AtOnce)
    return {};
  return {true, Always};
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
