//===- Sizes.h - How much memory a coroutine takes --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_SIZES_H
#define MOVENEXT_LIB_OPTIMIZE_SIZES_H

#include <cstdint>

namespace movenext {

struct Coroutine;
class Tokens;

struct Measure {
  std::uint64_t Size = 0, Alignment = 1;

  /// Makes room for a member after the others.
  void append(Measure Next);
  /// Makes room for an alternative.
  void cover(Measure Other);
};

/// Gives each slot that a template leaves open the size of its largest
/// instantiation.
void measureSlots(Coroutine &Planned, const Tokens &Stream);

/// The largest frame. The user's compiler may disagree, and the support checks.
Measure frameOf(const Coroutine &Planned);

/// The bytes of the large objects that the body keeps on the stack.
std::uint64_t stackOf(const Coroutine &Planned);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_SIZES_H
