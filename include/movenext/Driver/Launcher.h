//===- Launcher.h - What movenext-cc does -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_DRIVER_LAUNCHER_H
#define MOVENEXT_DRIVER_LAUNCHER_H

#include "movenext/Driver/CompileCommand.h"
#include "movenext/Driver/Options.h"

namespace movenext {

/// Lowers the command's sources, runs it on the result, and returns its status.
llvm::Expected<int> launch(const CompileCommand &Command,
                           const LoweringOptions &Options, bool LinkRuntime);

} // namespace movenext

#endif // MOVENEXT_DRIVER_LAUNCHER_H
