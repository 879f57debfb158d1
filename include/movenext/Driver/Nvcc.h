//===- Nvcc.h - NVIDIA's compiler driver ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_DRIVER_NVCC_H
#define MOVENEXT_DRIVER_NVCC_H

#include "movenext/Driver/CompileCommand.h"
#include "llvm/Support/Error.h"

namespace movenext {

bool isNvcc(llvm::StringRef Compiler);

/// Reads the flag at the front of `Line`, and names it as GCC would.
Argument takeNvccFlag(llvm::ArrayRef<std::string> &Line);

/// The command by which GCC or Clang reads `File`. For nvcc, which is run in
/// `Directory`, that is its host compiler's. Any other is its own.
llvm::Expected<CompileCommand> hostCommand(const CompileCommand &Command,
                                           llvm::StringRef File,
                                           llvm::StringRef Directory = "");

} // namespace movenext

#endif // MOVENEXT_DRIVER_NVCC_H
