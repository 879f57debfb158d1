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
#include "llvm/Support/FileUtilities.h"
#include <deque>
#include <set>

namespace movenext {

struct BuildCopies;

/// A command whose sources may be replaced by lowered copies. The copies last
/// as long as this object, and what the compiler writes does not name them.
class Compilation {
public:
  explicit Compilation(CompileCommand Command) : Command(std::move(Command)) {}

  /// If the output will name the copy as its source, `Forwarder` is the text to
  /// leave in its place.
  llvm::Error replaceSource(llvm::StringRef Source, const BuildCopies &Copies,
                            std::string Forwarder);
  /// Takes a source out of a command that links, and gives the command that
  /// compiles it alone. This one then links, and removes, its object.
  CompileCommand takeSource(llvm::StringRef Source);
  /// Keeps the compiler from giving these warnings inside machines.
  void silence(llvm::ArrayRef<std::string> Warnings);
  /// Adds flags or inputs at the end.
  void append(llvm::ArrayRef<std::string> Args) { Command.append(Args); }

  /// Runs the command, with the support headers, and returns its exit status.
  llvm::Expected<int> run() &&;

private:
  std::string objectPath() const;
  std::optional<std::string> redirectDepfile(const std::string &To);
  llvm::Expected<ScratchDir> createDir(llvm::StringRef Source,
                                       bool IsPrecompiled) const;
  void hideDirFromDebugger(llvm::StringRef Dir, llvm::StringRef Source);
  void addSupportHeaders();
  llvm::Expected<int> runOnCopies();
  llvm::Error leaveForwarders();

  CompileCommand Command;
  std::vector<ScratchDir> Dirs;
  OriginalPaths Originals;
  /// The copies that a precompiled file names, each with its forwarder.
  std::vector<std::pair<std::string, std::string>> Precompiled;
  std::deque<llvm::FileRemover> Objects;
  std::set<std::string> Silenced;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_COMPILATION_H
