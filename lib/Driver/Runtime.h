//===- Runtime.h - The runtime, built for one compiler ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_RUNTIME_H
#define MOVENEXT_LIB_DRIVER_RUNTIME_H

#include "Files.h"
#include "movenext/Driver/CompileCommand.h"

namespace movenext {

/// Whether a header needs the compiled part of the runtime.
bool needsRuntime(llvm::StringRef RealPath);

/// Whether an object or library that `Link` names calls the runtime.
bool linksRuntimeUser(const CompileCommand &Link);

struct RuntimeArchive {
  std::string Path;
  /// Holds the archive, if there is no cache to keep it in.
  std::optional<ScratchDir> Owner;
};

/// The runtime as the command's compiler builds it under the command's ABI and
/// sanitizer flags. It is built once, and then comes from the user's cache.
llvm::Expected<RuntimeArchive> runtimeFor(const CompileCommand &Command);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_RUNTIME_H
