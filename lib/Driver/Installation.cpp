//===- Installation.cpp - Where our own files are -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Installation.h"
#include "Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {

const std::string &programPath() {
  static const std::string Path = sys::fs::getMainExecutable(
      "movenext", reinterpret_cast<void *>(&programPath));
  return Path;
}

static StringRef prefix() {
  return sys::path::parent_path(sys::path::parent_path(programPath()));
}

std::string runtimePath(StringRef Relative) {
  // In a build tree the directory is a link.
  static const std::string Root = [] {
    std::string Path = (prefix() + "/share/movenext").str();
    SmallString<128> Real;
    return sys::fs::real_path(Path, Real) ? Path : Real.str().str();
  }();
  return (Root + "/" + Relative).str();
}

bool isRuntimeFile(StringRef RealPath) {
  return RealPath.starts_with(runtimePath(""));
}

Words runtimeSources() {
  Words Sources = filesUnder(runtimePath("src"));
  erase_if(Sources, [](StringRef Path) { return !Path.ends_with(".cpp"); });
  return Sources;
}

std::string prebuiltRuntime() {
  return (prefix() + "/lib/movenext/libmovenext_runtime.a").str();
}

std::string featuresHeader() {
  return runtimePath("include/mn/lowered/features.h");
}

Words supportSearchFlags() {
  return {"-isystem", runtimePath("compat"), "-isystem",
          runtimePath("include")};
}

} // namespace movenext
