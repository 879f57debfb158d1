//===- Compilation.h - One run of the user's compiler -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_COMPILATION_H
#define MOVENEXT_LIB_DRIVER_COMPILATION_H

#include "Files.h"
#include "OriginalPaths.h"
#include "movenext/Driver/CompileCommand.h"

namespace movenext {

struct BuildCopies;

/// A command whose sources may be replaced by lowered copies. The copies last
/// as long as this object, and what the compiler writes does not name them.
class Compilation {
public:
  explicit Compilation(CompileCommand Command) : Command(std::move(Command)) {}

  llvm::Error replaceSource(llvm::StringRef Source, const BuildCopies &Copies);
  /// Adds flags or inputs at the end.
  void append(llvm::ArrayRef<std::string> Args) { Command.append(Args); }

  /// Runs the command, with the support headers, and returns its exit status.
  llvm::Expected<int> run() &&;

private:
  std::string objectPath() const;
  std::optional<std::string> depfilePath() const;
  llvm::Expected<ScratchDir> createDir() const;
  void hideDirFromDebugger(llvm::StringRef Dir, llvm::StringRef Source);
  void addSupportHeaders();
  llvm::Expected<int> runOnCopies();

  CompileCommand Command;
  std::vector<ScratchDir> Dirs;
  OriginalPaths Originals;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_COMPILATION_H
