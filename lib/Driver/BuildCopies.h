//===- BuildCopies.h - Lowered files for one compilation --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_BUILDCOPIES_H
#define MOVENEXT_LIB_DRIVER_BUILDCOPIES_H

#include <string>
#include <vector>

namespace movenext {

struct CompilerProfile;
struct LoweredSource;

struct BuildCopy {
  /// Its name in the one directory that holds all the copies.
  std::string Name;
  /// The user's file that it stands for.
  std::string Original;
  std::string Text;
};

struct BuildCopies {
  /// The main file comes first, under its own name. Empty if nothing changed.
  std::vector<BuildCopy> Files;
  /// Whether the main file now includes what `-include` named.
  bool ReplacesForced = false;
};

/// Copies each file that the compiler cannot read from where it is. The copies
/// name each other in their `#include`s, so no search path can lead from one
/// back to an original, and each inclusion of a file may have its own text.
BuildCopies buildCopies(const LoweredSource &Source,
                        const CompilerProfile &Compiler, bool LineDirectives);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_BUILDCOPIES_H
