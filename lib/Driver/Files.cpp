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
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace movenext {
namespace {

std::error_code writeAll(raw_fd_ostream &OS, StringRef Text) {
  OS << Text;
  OS.flush();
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
    return cannot("create", Path, Failure.message());
  return ScratchDir(Path.str().str());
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
