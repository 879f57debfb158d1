//===- Main.cpp - The movenext-cc program ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Launcher.h"

using namespace llvm;
using namespace movenext;

namespace {

// Only for --help: the options end where the compiler is named.
cl::list<std::string> Usage(cl::Positional, cl::cat(optionCategory()),
                            cl::desc("COMPILER ARGS..."));
cl::opt<bool> NoRuntime("no-runtime", cl::cat(optionCategory()),
                        cl::desc("Add the support headers only"));

Expected<CompileCommand> readCommand(ArrayRef<const char *> Args) {
  if (Args.empty())
    return CompileCommand();
  BumpPtrAllocator Storage;
  SmallVector<const char *> Line(Args);
  if (Error E = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Line))
    return E;
  return CompileCommand::parse(Words(Line.begin(), Line.end()));
}

} // namespace

int main(int Argc, const char **Argv) {
  ArrayRef<const char *> Args(Argv, Argc);
  ArrayRef<const char *> Compile = Args.drop_front().drop_while(
      [](StringRef Arg) { return Arg.starts_with("-"); });
  Expected<CompileCommand> Command = readCommand(Compile);
  if (!Command)
    return fail(Command.takeError());

  SmallVector<const char *> Options(Args.drop_back(Compile.size()));
  Words FromBuild = Command->takeOwnOptions();
  for (const std::string &Option : FromBuild)
    Options.push_back(Option.c_str());
  if (!parseOptions(Options,
                    "Lowers async C++ functions, then runs the compiler\n"))
    return UsageError;
  if (Compile.empty())
    return fail("no compiler given; write, say, 'movenext-cc g++ hello.cpp'",
                UsageError);

  LoweringOptions Defaults;
  Defaults.LineDirectives = true;
  Defaults.Optimize = Command->optimizes();
  Defaults.CompilesAtOnce = true;
  LoweringOptions Lowering = loweringOptions(Defaults);
  if (Lowering.wantsView())
    return fail(
        "a compiler takes --emit=cpp or c++20; run movenext for the views",
        UsageError);
  Expected<int> Status = launch(*Command, Lowering, !NoRuntime);
  return Status ? *Status : fail(Status.takeError());
}
