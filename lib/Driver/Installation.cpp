//===- Installation.cpp - Where our own files are -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {

const std::string &programPath() {
  static const std::string Path = sys::fs::getMainExecutable(
      "movenext", reinterpret_cast<void *>(&programPath));
  return Path;
}

std::string runtimePath(StringRef Relative) {
  StringRef Prefix =
      sys::path::parent_path(sys::path::parent_path(programPath()));
  return (Prefix + "/share/movenext/" + Relative).str();
}

std::string featuresHeader() {
  return runtimePath("include/mn/lowered/features.h");
}

Words supportSearchFlags() {
  return {"-isystem", runtimePath("compat"), "-isystem",
          runtimePath("include")};
}

} // namespace movenext
