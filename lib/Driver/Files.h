//===- Files.h - Reading, writing and cleaning up ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_FILES_H
#define MOVENEXT_LIB_DRIVER_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include <string>
#include <vector>

namespace movenext {

llvm::Expected<std::string> readFile(const llvm::Twine &Path);

/// Replaces the file all at once, or leaves it as it was. "-" is the standard
/// output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

llvm::Error createDirectories(const llvm::Twine &Path);

/// A short name that differs whenever `Parts` do.
std::string fingerprint(llvm::ArrayRef<std::string> Parts);

/// A temporary directory, removed with this object.
class ScratchDir {
public:
  static llvm::Expected<ScratchDir> create();

  ScratchDir(ScratchDir &&Other) noexcept
      : Path(std::exchange(Other.Path, "")) {}
  ScratchDir &operator=(ScratchDir &&) = delete;
  ~ScratchDir();

  const std::string &path() const { return Path; }
  /// The path for a file inside, which an interrupt will remove.
  std::string file(const llvm::Twine &Name) const;

private:
  explicit ScratchDir(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_FILES_H
