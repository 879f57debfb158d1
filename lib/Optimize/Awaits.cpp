//===- Awaits.cpp - Awaits of a known callee ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Three steps, each with a proof of its own. The frame moves into the caller:
///
///     ::new (m.temp_1) Task(child(x));
///     ::new (m.temp_1) Task(m.child_1.function("child")(x));
///
/// The two transfers become a call:
///
///     return step.transfer(m.awaiter_1->await_suspend(...));
///     if (mnx::waits_for(m.child_1->call(mnx::hand_over(...), ...))) return;
///
/// And if the callee never suspends, the await has no state, and the frame and
/// the awaiter move to the stack:
///
///     if (!awaiter_1->await_ready()) child_1->call(mnx::hand_over(...), step);
///
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "Passes.h"
#include "PlanEdits.h"
#include "Proofs.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Version.h"

using namespace clang;

namespace movenext {

/// A type that promises, as Clang lets it, that an await ends the callee.
static bool isElidable([[maybe_unused]] QualType T) {
#if CLANG_VERSION_MAJOR >= 20
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->hasAttr<CoroAwaitElidableAttr>();
#else
  return false;
#endif
}

/// Whether the support can call await_suspend, and address() on its result.
static bool canHandOver(const CoawaitExpr &Await) {
  const auto *Address =
      dyn_cast_or_null<CXXMemberCallExpr>(asCall(Await.getSuspendExpr()));
  const CallExpr *Suspend =
      Address ? asCall(Address->getImplicitObjectArgument()) : nullptr;
  return Suspend && meansTheSameAnywhere(*Suspend);
}

namespace {

class AwaitOptimizer {
public:
  AwaitOptimizer(Callee &Caller, const FunctionDecl &Function, Callees &Known)
      : Caller(Caller), Planned(Caller.Planned), Function(Function),
        Known(Known) {}

  void optimizeAll() {
    std::vector<step::Construct *> Made;
    forEachOptimizable(Planned.Plan, [&](Step &Each) {
      if (auto *Construction = Each.as<step::Construct>())
        Made.push_back(Construction);
      if (auto *Await = Each.as<step::Await>()) {
        optimize(*Await->Point, Made);
        Made.clear();
      }
    });
    moveToStack();
  }

private:
  /// `Made` are the constructions since the last suspension.
  void optimize(Suspension &Point, ArrayRef<step::Construct *> Made) {
    const auto *Await = dyn_cast<CoawaitExpr>(Point.Expression);
    if (!Await || Await->isInstantiationDependent() || !Await->getOpaqueValue())
      return;
    const CallExpr *Call = asCall(Await->getOperand());
    Callee *Called = Call ? Known.of(*Call) : nullptr;
    if (!Called)
      return;
    const FunctionDecl &Definition = *Call->getDirectCallee()->getDefinition();
    AwaitedCall Site{*Await, *coroutineBody(Function).getPromiseDecl(), *Call,
                     Definition};
    AwaitProof Proved = proveAwait(Site, Symbols);
    bool Elidable = isElidable(Definition.getReturnType()) &&
                    isElidable(Function.getReturnType());
    bool Quiet =
        (Elidable || Proved.StartsCallee) && endsQuietly(Definition, Symbols);

    Slot *Child = nullptr;
    if ((Elidable && Quiet) ||
        (Proved.Destroys && allocatesPlainly(Definition)))
      Child = embed(*Call, *Called, Proved, Made);
    if (!Proved.StartsCallee || !Quiet || !canHandOver(*Await) ||
        !Known.Enabled.has(Optimization::Direct))
      return;

    // Copies up a chain that suspends would double the compiler's work, to
    // save one direct call at each level.
    bool Copies =
        Child && !Called->WaitsForCallee && Known.affords(&Caller, *Called);
    if (Child && !Copies)
      Caller.Uncopied.push_back(Child);
    Point.Child = Child;
    Point.CopiesChild = Copies;
    Caller.Shape += (Copies ? " copy" : " call") + std::to_string(Point.State);
    if (Child && Called->Suspensions == 0 && comesStraightBack(Site, Symbols)) {
      Point.Runs = Suspension::Strategy::Complete;
      Completed.push_back(Point.State);
      --Caller.Suspensions;
      return;
    }
    Caller.WaitsForCallee = true;
    Point.Runs = Suspension::Strategy::Call;
  }

  Slot *embed(const CallExpr &Call, Callee &Called, const Ownership &Proved,
              ArrayRef<step::Construct *> Made) {
    std::optional<PlacedCall> Placed = Known.place(Call, Called, Function);
    if (!Placed)
      return nullptr;
    const auto *Making = llvm::find_if(Made, [&](step::Construct *Each) {
      return Each->From.Value.holds(Placed->Name);
    });
    Slot *Result = Making == Made.end() ? nullptr : (*Making)->Into;
    if (!Result || Result->Element)
      return nullptr;

    std::string Id = Known.publish(Called);
    Caller.Shape += " " + Id;
    if (Called.startsAtOnce() && Called.Weight <= Planned.Limits.CopiedWeight)
      Caller.Weight += Called.Weight;
    Slot &Child = addChild(Planned, Id, **Making, *Placed);
    bool HoldsResult = Result->Token == Known.Stream.of(&Call).Begin;
    if (Proved.OnlyDestroys && HoldsResult)
      endInstead(Planned, *Result, Child);
    return &Child;
  }

  /// What lived only across awaits that now have no state needs no field.
  void moveToStack() {
    for (Slot &Each : Planned.Slots) {
      if (Each.Is != Slot::Role::Temporary && Each.Is != Slot::Role::Awaiter)
        continue;
      auto First = llvm::lower_bound(Completed, Each.Spans.First);
      auto Last = llvm::upper_bound(Completed, Each.Spans.Last);
      if (Each.inFrame() && !Each.Element &&
          Last - First == Each.Spans.Last - Each.Spans.First + 1 &&
          Each.Size <= StackLeft) {
        Each.OnStack = true;
        StackLeft -= Each.Size;
      }
    }
  }

  Callee &Caller;
  Coroutine &Planned;
  const FunctionDecl &Function;
  Callees &Known;
  Interposable Symbols = Known.Enabled.Symbols;
  /// The states that are gone, in order.
  std::vector<unsigned> Completed;
  /// Slots on the stack share no storage.
  uint64_t StackLeft = Planned.Limits.StackBytes;
};

} // namespace

void optimizeAwaits(Callee &Caller, Callees &Known) {
  const FunctionDecl *Function = Caller.Planned.Templated
                                     ? Caller.Planned.Function
                                     : Caller.soleInstantiation();
  if (Caller.CanCall && Function && isa<CoroutineBodyStmt>(Function->getBody()))
    AwaitOptimizer(Caller, *Function, Known).optimizeAll();
}

} // namespace movenext
