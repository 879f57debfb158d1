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

/// Looks each file up in the compile_commands.json of `BuildDir`. One that is
/// not there, such as a header, gets the command of the most similar one.
llvm::Expected<std::vector<Input>>
inputsFromDatabase(llvm::StringRef BuildDir, llvm::ArrayRef<std::string> Files);

/// Writes each input as a file that compiles alone. "-" is the standard output.
llvm::Error rewriteToFile(llvm::ArrayRef<Input> Inputs,
                          const LoweringOptions &Options,
                          llvm::StringRef Output);

/// Writes the inputs and their headers as a tree that builds without movenext.
llvm::Error rewriteToTree(llvm::ArrayRef<Input> Inputs,
                          const LoweringOptions &Options, llvm::StringRef Dir);

/// Writes one view of the functions of all the inputs.
llvm::Error writeView(llvm::ArrayRef<Input> Inputs,
                      const LoweringOptions &Options, llvm::StringRef Output);

/// Lowers the inputs for their errors and warnings, and writes nothing.
llvm::Error check(llvm::ArrayRef<Input> Inputs, const LoweringOptions &Options);

} // namespace movenext

#endif // MOVENEXT_DRIVER_REWRITER_H
