//===- Rewriter.h - What movenext does --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_DRIVER_REWRITER_H
#define MOVENEXT_DRIVER_REWRITER_H

#include "movenext/Driver/CompileCommand.h"
#include "movenext/Driver/Options.h"

namespace movenext {

/// A file, and the command that would compile it.
struct Input {
  std::string File;
  CompileCommand Command;
  /// Where the command runs. Empty for the current directory.
  std::string Directory;
};

/// Writes each input as a file that compiles alone. "-" is the standard output.
llvm::Error rewriteToFile(llvm::ArrayRef<Input> Inputs,
                          const LoweringOptions &Options,
                          llvm::StringRef Output);

} // namespace movenext

#endif // MOVENEXT_DRIVER_REWRITER_H
