//===- CompilerQuery.h - Asking the user's compiler -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_COMPILERQUERY_H
#define MOVENEXT_LIB_DRIVER_COMPILERQUERY_H

#include "movenext/Driver/CompileCommand.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "llvm/Support/Error.h"

namespace movenext {

/// Asks the command's compiler what it would be like under the command's flags.
llvm::Expected<CompilerProfile> queryCompiler(const CompileCommand &Command);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_COMPILERQUERY_H
