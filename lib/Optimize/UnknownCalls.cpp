//===- UnknownCalls.cpp - Calls whose body is not in sight ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The callee may be virtual, or in another file. Its result is one handle, so
/// the library's code still shows what the await does with the frame:
///
///     if (mnx::waits_for(mnx::call(mnx::hand_over(...), step), ...)) return;
///
/// Whether that frame may be run by a call is for its own machine to say.
///
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace movenext {

using Strategy = Suspension::Strategy;

void callUnknown(Callee &Caller, Callees &Known, Tracer &Paths,
                 const Sites &Found) {
  const Coroutine &Planned = Caller.Planned;
  if (!Known.Enabled.has(Optimization::Direct) || !Caller.CanCall ||
      (Planned.Templated && !Known.owns(Planned.Body.Begin)))
    return;

  // How many instantiations of each await lack a proof.
  llvm::MapVector<Suspension *, int> Unproved;
  auto PointOf = [&](const CoawaitExpr *Await) -> Suspension * {
    Suspension *Point = Await ? suspensionOf(*Await, Caller, Known) : nullptr;
    return Point && Point->Runs == Strategy::Standard &&
                   !Caller.Index.isInHandler(*Point)
               ? Point
               : nullptr;
  };
  for (const FunctionDecl *F : Planned.Instantiations)
    forEachPart(ownBody(*F), [&](const Stmt *S) {
      if (Suspension *Point = PointOf(dyn_cast<CoawaitExpr>(S)))
        ++Unproved[Point];
      const auto *Call = dyn_cast<CallExpr>(S);
      if (!Call || !Call->isPRValue() || !isOneHandle(Call->getType()))
        return;
      // One that was judged with its callee in sight has had its chance.
      auto Site = Found.Calls.find(Known.Stream.of(Call).End - 1);
      if (Site != Found.Calls.end() && Site->second.Obstacle.empty())
        return;
      Journey Path = Paths.trace(*Call, *F);
      Suspension *Point = PointOf(Path.Await);
      if (Point && Path.Lost.empty() && Path.Handovers.empty() &&
          suspenderOf(*Path.Await) &&
          transfersToOwnFrame(Path, Known.Enabled.Symbols))
        --Unproved[Point];
    });

  for (auto [Point, Count] : Unproved)
    if (Count == 0)
      Point->Runs = Strategy::Call;
}

} // namespace movenext
