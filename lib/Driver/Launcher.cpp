//===- Launcher.cpp - What movenext-cc does -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Launcher.h"
#include "BuildCopies.h"
#include "CompilerQuery.h"
#include "Files.h"
#include "LoweredSource.h"
#include "Process.h"
#include "movenext/Driver/Installation.h"

using namespace llvm;

namespace movenext {

Expected<int> launch(CompileCommand Command, const LoweringOptions &Options,
                     bool LinkRuntime) {
  if (!Command.has(Argument::CxxSource))
    return run(Command.line());
  Expected<CompilerProfile> Compiler = queryCompiler(Command);
  if (!Compiler)
    return Compiler.takeError();

  std::vector<ScratchDir> Dirs;
  bool UsesRuntime = false;
  for (Argument &Arg : Command.Args) {
    if (Arg.Kind != Argument::CxxSource || Arg.Value == "-")
      continue;
    auto Source = lowerSource(Arg.Value, Command, *Compiler, Options, true);
    if (!Source)
      return Source.takeError();
    for (const Inclusion &File : Source->Graph.Inclusions)
      UsesRuntime |= File.Path == runtimePath("include/mn/task.h");
    BuildCopies Copies = buildCopies(*Source, Options.LineDirectives);
    if (Copies.Files.empty())
      continue;
    Expected<ScratchDir> Dir = ScratchDir::create();
    if (!Dir)
      return Dir.takeError();
    for (const BuildCopy &Copy : Copies.Files)
      if (Error E = writeFile(Dir->file(Copy.Name), Copy.Text))
        return E;
    Arg.Spelling = {Dir->file(Copies.Files.front().Name)};
    Dirs.push_back(std::move(*Dir));
  }
  Command.prepend({"-include", featuresHeader()});
  Command.append(supportSearchFlags());
  if (LinkRuntime && UsesRuntime && Command.links()) {
    std::error_code EC;
    for (sys::fs::directory_iterator I(runtimePath("src"), EC), E;
         !EC && I != E; I.increment(EC))
      if (StringRef(I->path()).ends_with(".cpp"))
        Command.append({I->path(), "-pthread"});
  }
  return run(Command.line());
}

} // namespace movenext
