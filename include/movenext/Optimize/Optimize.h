//===- Optimize.h - From a model to a faster one ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_OPTIMIZE_OPTIMIZE_H
#define MOVENEXT_OPTIMIZE_OPTIMIZE_H

#include <cstdint>

namespace movenext {

struct ParsedUnit;
struct Program;

enum class Optimization : std::uint8_t { Inline, Pool, Embed, Direct };

struct Optimizations {
  /// A bit for each that is left out.
  unsigned Skipped = 0;

  bool has(Optimization Which) const {
    return !(Skipped >> static_cast<unsigned>(Which) & 1);
  }
};

/// Changes the plans, and the loops that use generators, wherever a faster form
/// is proved to behave the same or is checked when it runs.
void optimize(Program &Coroutines, const ParsedUnit &Unit,
              Optimizations Enabled);

} // namespace movenext

#endif // MOVENEXT_OPTIMIZE_OPTIMIZE_H
