//===- Optimize.h - From a plan to a faster one -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_OPTIMIZE_OPTIMIZE_H
#define MOVENEXT_OPTIMIZE_OPTIMIZE_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <string>

namespace movenext {

struct CompilerProfile;
struct ParsedUnit;
struct Program;

enum class Optimization : std::uint8_t { Inline, Pool, Embed, Direct };

/// The functions for which the dynamic linker may choose another definition.
enum class Interposable : std::uint8_t { None, MarkedVisible, AllButHidden };

Interposable interposableSymbols(const CompilerProfile &Compiler,
                                 llvm::ArrayRef<std::string> Flags);

/// Whether GCC's link-time optimiser may meet functions of this unit in files
/// with fewer processor features. Forcing one inline there is an error.
bool linksAcrossTargets(const CompilerProfile &Compiler,
                        llvm::ArrayRef<std::string> Flags);

/// The lowered text that is compiled with other units too. These may
/// instantiate its templates, and must not be given a text that suits just this
/// one.
enum class SharedText : std::uint8_t { None, Headers, All };

struct Optimizations {
  /// A bit for each that is left out.
  unsigned Skipped = 0;
  Interposable Symbols = Interposable::None;
  SharedText Shares = SharedText::None;
  bool HasThreadStorage = true;
  bool LinksAcrossTargets = false;
  /// Says at each await and loop what was done, or why not.
  bool Remarks = false;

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
