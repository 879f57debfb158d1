//===- Process.h - Running other programs -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_PROCESS_H
#define MOVENEXT_LIB_DRIVER_PROCESS_H

#include "movenext/Driver/CompileCommand.h"
#include "llvm/Support/Error.h"

namespace movenext {

/// Runs a compiler on our own standard streams, and returns its exit status.
llvm::Expected<int> run(const CompileCommand &Command);

struct Transcript {
  int Status = 0;
  std::string Output;
  std::string Errors;
};

/// Runs a program on `Input`, with its messages in English, and without the
/// variables that act as `-I` or `-MD` would.
llvm::Expected<Transcript> capture(llvm::ArrayRef<std::string> Line,
                                   llvm::StringRef Input);

/// Where the shell would find a program.
llvm::Expected<std::string> findProgram(llvm::StringRef Name);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_PROCESS_H
