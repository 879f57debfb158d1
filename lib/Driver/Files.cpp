//===- Files.cpp - Reading, writing and cleaning up -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Files.h"
#include "Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <csignal>

using namespace llvm;

namespace movenext {
namespace {

std::error_code writeAll(raw_fd_ostream &OS, StringRef Text) {
  // Beyond the limit on a file's size, we want the error and not the signal.
  auto Handler = std::signal(SIGXFSZ, SIG_IGN);
  OS << Text;
  OS.flush();
  std::signal(SIGXFSZ, Handler);
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

std::error_code writeInPlace(StringRef Path, StringRef Text) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  return Failure ? Failure : writeAll(OS, Text);
}

std::error_code writeAndRename(StringRef Path, StringRef Text) {
  // Renaming onto a symbolic link would replace the link.
  SmallString<128> Target;
  if (sys::fs::real_path(Path, Target))
    Target = Path;
  auto Temp = sys::fs::TempFile::create(Target + ".%%%%%%.tmp");
  if (!Temp)
    return errorToErrorCode(Temp.takeError());
  raw_fd_ostream OS(Temp->FD, /*shouldClose=*/false);
  if (std::error_code Failure = writeAll(OS, Text)) {
    consumeError(Temp->discard());
    return Failure;
  }
  return errorToErrorCode(Temp->keep(Target));
}

} // namespace

Expected<std::string> readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return cannot("read", Path, Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(StringRef Path, StringRef Text) {
  bool IsStream =
      Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
  if (std::error_code Failure =
          IsStream ? writeInPlace(Path, Text) : writeAndRename(Path, Text))
    return cannot("write", Path, Failure.message());
  return Error::success();
}

Error createDirectories(const Twine &Path) {
  if (std::error_code Failure = sys::fs::create_directories(
          Path, /*IgnoreExisting=*/true, sys::fs::all_all))
    return cannot("create", Path, Failure.message());
  return Error::success();
}

std::vector<std::string> filesUnder(const Twine &Dir) {
  std::vector<std::string> Files;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator Entry(Dir, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (sys::fs::is_regular_file(Entry->path()))
      Files.push_back(Entry->path());
  sort(Files);
  return Files;
}

std::string absolutePath(const Twine &Path) {
  SmallString<128> Result;
  Path.toVector(Result);
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::optional<std::string> cacheDir(const Twine &Name) {
  SmallString<128> Path;
  if (!sys::path::cache_directory(Path))
    return std::nullopt;
  sys::path::append(Path, "movenext", Name);
  if (sys::fs::create_directories(Path) || !sys::fs::can_write(Path))
    return std::nullopt;
  return Path.str().str();
}

std::string fingerprint(ArrayRef<std::string> Parts) {
  BLAKE3 Hash;
  for (const std::string &Part : Parts)
    Hash.update(StringRef(Part.c_str(), Part.size() + 1));
  return toHex(Hash.final<10>(), /*LowerCase=*/true);
}

Expected<ScratchDir> ScratchDir::create() {
  SmallString<128> Path;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("movenext", Path))
    return cannot("create", Path, Failure.message() + "; see TMPDIR");
  return ScratchDir(Path.str().str());
}

Expected<ScratchDir> ScratchDir::createAt(std::string Path) {
  if (std::error_code Failure = sys::fs::create_directory(Path))
    return cannot("create", Path, Failure.message());
  return ScratchDir(std::move(Path));
}

ScratchDir::~ScratchDir() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

std::string ScratchDir::file(const Twine &Name) const {
  std::string File = (Path + "/" + Name).str();
  sys::RemoveFileOnSignal(File);
  return File;
}

} // namespace movenext
