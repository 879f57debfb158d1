//===- Scan.h - A quick look for async code ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_SCAN_H
#define MOVENEXT_LIB_DRIVER_SCAN_H

#include "movenext/Driver/CompileCommand.h"

namespace movenext {

struct CompilerProfile;

/// Whether `File`, or anything that it might include, mentions a coroutine or
/// the runtime. This reads the files as text, whatever their `#if`s say, and
/// answers yes when in doubt. It only decides whether Clang has to look.
bool mayBeAsync(llvm::StringRef File, const CompileCommand &Command,
                const CompilerProfile &Compiler);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_SCAN_H
