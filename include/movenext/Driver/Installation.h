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

/// The header that must come first in every file.
std::string featuresHeader();

/// The flags that find <mn/...> and <coroutine>.
Words supportSearchFlags();

} // namespace movenext

#endif // MOVENEXT_DRIVER_INSTALLATION_H
