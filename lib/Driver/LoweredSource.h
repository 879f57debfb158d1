//===- LoweredSource.h - The edits of a translation unit --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_LOWEREDSOURCE_H
#define MOVENEXT_LIB_DRIVER_LOWEREDSOURCE_H

#include "movenext/Driver/CompileCommand.h"
#include "movenext/Driver/Options.h"
#include "movenext/Emit/Emit.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Report/Report.h"
#include "llvm/ADT/BitVector.h"

namespace movenext {

class Splice;
struct CompilerProfile;

/// All that is needed to write a lowered file in any form, without the AST.
struct LoweredSource {
  IncludeGraph Graph;
  Edits Changes;
  /// Empty unless a view or a limit on frames wants them.
  std::vector<FunctionReport> Functions;

  /// Whether the main file is one that can be imported as a module.
  bool IsInterface = false;
  /// Whether it is, and its importers may instantiate coroutines.
  bool OffersTemplates = false;
  /// The compiler's warnings, such as `-Wshadow`, that we have reported for it.
  Words Relayed;

  llvm::ArrayRef<Edit> editsOf(unsigned Inclusion) const;

  /// The inclusions that cannot be read from the user's files any more: those
  /// in `Seed`, those with edits or a shield, whatever includes one of them,
  /// and whatever one of them includes by a directive for which `MovesAlong`
  /// holds.
  llvm::BitVector displaced(llvm::BitVector Seed,
                            llvm::function_ref<bool(const IncludeDirective &)>
                                MovesAlong = dependsOnPlace) const;

  static bool dependsOnPlace(const IncludeDirective &Include) {
    return Include.IsSibling || Include.IsNext;
  }

  /// The user's own files: all but system headers and our own.
  llvm::BitVector usersFiles() const;

  /// The files of `-include`, without our own.
  std::vector<IncludeDirective> forcedByUser() const;
};

/// Puts the lines that keep the user's macros out of our headers around each
/// directive of `File` that needs them.
void addShields(Splice &Text, const Inclusion &File, bool LineDirectives);

/// Parses and lowers `File` under the flags of `Command`. With `OnlyIfAsync`,
/// a file that has no coroutine is not checked for errors.
llvm::Expected<LoweredSource> lowerSource(llvm::StringRef File,
                                          const CompileCommand &Command,
                                          const CompilerProfile &Compiler,
                                          const LoweringOptions &Options,
                                          bool OnlyIfAsync);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_LOWEREDSOURCE_H
