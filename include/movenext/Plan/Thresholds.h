//===- Thresholds.h - Where the output changes its shape --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_THRESHOLDS_H
#define MOVENEXT_PLAN_THRESHOLDS_H

#include <cstdint>

namespace movenext {

/// Every size at which another shape of output is chosen. All the shapes mean
/// the same, and --zero-thresholds has the tests run the rare ones.
struct Thresholds {
  /// A machine with more suspensions does nothing at its top that only some of
  /// them need, and is not copied into its callers.
  unsigned Suspensions = 100;
  /// An await's field holds no more temporaries. <mn/lowered/await_parts.h>
  /// has a name for each.
  unsigned AwaitTemporaries = 6;
  /// A guard with more cleanups has a switch instead of a list.
  unsigned ListedCleanups = 8;
  /// Further references of a scope are not bound by name, since each such name
  /// costs every resumption a jump.
  unsigned BoundReferences = 8;
  /// A dispatch has a `default` if its last case has more states.
  unsigned ListedStates = 3;

  /// The weight up to which a body is worth copying into its caller.
  unsigned CopiedWeight = 700;
  /// The weight of all the copies that one caller may hold.
  unsigned CallerAllowance = 800;
  /// All the machines of a unit may hold this weight of copies, or a third of
  /// their own if that is more.
  unsigned UnitAllowance = 2000;
  /// A caller keeps storage for a frame even on the paths that make no call.
  std::uint64_t EmbeddedBytes = 2048;
  /// The stack that a function may take, with its copies and the slots that the
  /// optimiser moves there.
  std::uint64_t StackBytes = 2048;

  static Thresholds zero() { return {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}; }
};

} // namespace movenext

#endif // MOVENEXT_PLAN_THRESHOLDS_H
