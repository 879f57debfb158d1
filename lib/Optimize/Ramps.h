//===- Ramps.h - Inlines the call that makes a frame ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_RAMPS_H
#define MOVENEXT_LIB_OPTIMIZE_RAMPS_H

#include "CallGraph.h"
#include "Callees.h"

namespace movenext {

/// A coroutine's own function only makes its frame: it is a ramp. One that is
/// inlined can take an offer, and is sure to be this unit's.
class Ramps {
public:
  Ramps(Callees &Known, const CallGraph &Calls);

  /// Why the function of `Called` cannot be inlined everywhere, if it cannot.
  llvm::StringRef obstacleFor(const Callee &Called);
  void force(Callee &Called);

private:
  llvm::StringRef findObstacle(const Callee &Called) const;

  Callees &Known;
  llvm::DenseMap<const Callee *, llvm::StringRef> Obstacles;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_RAMPS_H
