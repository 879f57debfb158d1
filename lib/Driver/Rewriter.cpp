//===- Rewriter.cpp - What movenext does ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Rewriter.h"
#include "CompilerQuery.h"
#include "Files.h"
#include "LoweredSource.h"
#include "SingleFile.h"

using namespace llvm;

namespace movenext {

Error rewriteToFile(ArrayRef<Input> Inputs, const LoweringOptions &Options,
                    StringRef Output) {
  std::string Text;
  for (const Input &In : Inputs) {
    Expected<CompilerProfile> Compiler = queryCompiler(In.Command);
    if (!Compiler)
      return Compiler.takeError();
    auto Source = lowerSource(In.File, In.Command, *Compiler, Options, false);
    if (!Source)
      return Source.takeError();
    Text += singleFile(*Source, Options.LineDirectives);
  }
  return writeFile(Output, Text);
}

} // namespace movenext
