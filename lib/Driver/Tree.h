//===- Tree.h - A lowered copy of a source tree -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_TREE_H
#define MOVENEXT_LIB_DRIVER_TREE_H

#include "LoweredSource.h"
#include "TreeFile.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace movenext {

/// Files by their path inside the output directory.
using TreeFiles = std::map<std::string, std::string>;

/// Gathers lowered sources into a tree that builds without movenext: the user's
/// files in their own layout, and at the top the support headers, the runtime
/// and any system header that was lowered.
class Tree {
public:
  explicit Tree(bool LineDirectives) : LineDirectives(LineDirectives) {}

  /// The current directory must be the one in which `Source` was parsed.
  void add(const LoweredSource &Source, const CompileCommand &Command);

  /// `WorkingDir` is the root of the layout, if it holds all the user's files.
  llvm::Expected<TreeFiles> files(llvm::StringRef WorkingDir) const;

private:
  /// By absolute path, but system headers by the name that includes them.
  using FileMap = std::map<std::string, TreeFile>;
  struct MainFile {
    std::string Macro;
    /// Its text, if that has to hold its headers.
    std::optional<std::string> Whole;
  };

  llvm::Expected<FileMap> layOut(const LoweredSource &Source,
                                 const TreeUnit &Unit) const;
  std::string macroFor(llvm::StringRef Path);
  std::map<std::string, std::string> texts() const;
  std::string flagsFile(llvm::StringRef Root) const;

  bool LineDirectives;
  FileMap Files;
  std::map<std::string, MainFile> Sources;
  llvm::StringSet<> Macros;
  /// Search flags with their absolute paths, in order.
  std::vector<std::pair<std::string, std::string>> SearchFlags;
  bool UsesRuntime = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_TREE_H
