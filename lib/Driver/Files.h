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
#include <optional>
#include <string>
#include <vector>

namespace movenext {

llvm::Expected<std::string> readFile(const llvm::Twine &Path);

/// Replaces the file all at once, or leaves it as it was. "-" is the standard
/// output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

llvm::Error createDirectories(const llvm::Twine &Path);

/// The files in a directory and below it, sorted.
std::vector<std::string> filesUnder(const llvm::Twine &Dir);

/// `Path` from the root, without `.` and `..`.
std::string absolutePath(const llvm::Twine &Path);

/// A directory in the user's cache. Nothing if it cannot be written.
std::optional<std::string> cacheDir(const llvm::Twine &Name);

/// A short name that differs whenever `Parts` do.
std::string fingerprint(llvm::ArrayRef<std::string> Parts);

/// A temporary directory, removed with this object.
class ScratchDir {
public:
  static llvm::Expected<ScratchDir> create();
  /// One with a given path, which nobody else may be using.
  static llvm::Expected<ScratchDir> createAt(std::string Path);

  ScratchDir(ScratchDir &&Other) noexcept
      : Path(std::exchange(Other.Path, "")) {}
  ScratchDir &operator=(ScratchDir &&Other) noexcept {
    std::swap(Path, Other.Path);
    return *this;
  }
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
