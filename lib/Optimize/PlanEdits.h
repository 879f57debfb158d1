//===- PlanEdits.h - Finds steps of a plan, and adds slots ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_PLANEDITS_H
#define MOVENEXT_LIB_OPTIMIZE_PLANEDITS_H

#include "Sizes.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace movenext {

/// The steps of a plan, by the user's tokens. It holds while no step is added.
class PlanIndex {
public:
  explicit PlanIndex(Coroutine &Planned);

  /// The construction that evaluates `Token`, if just one does.
  step::Construct *constructionWith(unsigned Token) const;
  step::Construct *constructionOf(const Slot &Into) const {
    return BySlot.lookup(&Into);
  }
  Cleanup *cleanupOf(const Slot &Ended) const {
    return Cleanups.lookup(&Ended);
  }
  /// Null if the loop is copied as it was written.
  step::RangeFor *loopAt(unsigned Colon) const { return Loops.lookup(Colon); }
  /// The first suspension that begins in `Range`, if any.
  Suspension *suspensionIn(TokenRange Range) const;
  /// Whether a callee that ran there would see the caller's exception.
  bool isInHandler(const Suspension &Point) const {
    return InHandlers.contains(&Point);
  }

private:
  void read(Steps &Plan, bool InHandler);

  std::map<unsigned, std::pair<TokenRange, step::Construct *>> ByEnd;
  std::map<unsigned, Suspension *> Suspensions;
  llvm::DenseMap<const Slot *, step::Construct *> BySlot;
  llvm::DenseMap<const Slot *, Cleanup *> Cleanups;
  llvm::DenseMap<unsigned, step::RangeFor *> Loops;
  llvm::DenseSet<const Suspension *> InHandlers;
};

/// Adds an object of the support's that lives as long as `Like`. Without that,
/// it is a variable at the top of move_next.
Slot &addSupport(Coroutine &Planned, llvm::StringRef Stem, Code Type,
                 Measure Bytes, const Slot *Like);

/// Has `Room` end the finished frame that it holds, in place of the destructors
/// of `Result` and of what its await made from it.
void endInRoom(const PlanIndex &Index, const Slot &Result, Slot &Room);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_PLANEDITS_H
