//===- Installation.h - Where our own files are -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_DRIVER_INSTALLATION_H
#define MOVENEXT_DRIVER_INSTALLATION_H

#include "movenext/Driver/CompileCommand.h"

namespace movenext {

/// The running program.
const std::string &programPath();

/// A path in the runtime's directory, which has include/, compat/ and src/.
std::string runtimePath(llvm::StringRef Relative);

/// Whether a path without links leads into the runtime's directory.
bool isRuntimeFile(llvm::StringRef RealPath);

/// The runtime's source files, sorted.
Words runtimeSources();

/// The runtime, as it was built along with the programs.
std::string prebuiltRuntime();

/// The header that must come first in every file.
std::string featuresHeader();

/// The flags that find <mn/...> and <coroutine>. They go before the user's,
/// which may name a standard library.
Words supportSearchFlags();

} // namespace movenext

#endif // MOVENEXT_DRIVER_INSTALLATION_H
