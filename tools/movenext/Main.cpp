//===- Main.cpp - The movenext program ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Installation.h"
#include "movenext/Driver/Nvcc.h"
#include "movenext/Driver/Rewriter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace movenext;

namespace {

cl::list<std::string> Files(cl::Positional, cl::cat(optionCategory()),
                            cl::desc("FILE... [-- COMPILER-FLAGS]"));
cl::opt<std::string>
    Output("o", cl::init("-"), cl::value_desc("file"),
           cl::cat(optionCategory()),
           cl::desc("Write the lowered file (default: standard output)"));
cl::opt<std::string> OutputDir(
    "out-dir", cl::value_desc("dir"), cl::cat(optionCategory()),
    cl::desc("Write the files and their headers, to build without movenext"));
cl::opt<std::string>
    BuildDir("p", cl::value_desc("build-dir"), cl::cat(optionCategory()),
             cl::desc("Take flags from compile_commands.json"));
cl::opt<std::string> Compiler("compiler", cl::init("c++"),
                              cl::value_desc("cxx"), cl::cat(optionCategory()),
                              cl::desc("Whose headers, macros and target to "
                                       "follow (default: from -p, else c++)"));
cl::list<std::string>
    Functions("function", cl::value_desc("name"), cl::cat(optionCategory()),
              cl::desc("Show only the functions of this name"));
cl::opt<bool> Check("check", cl::cat(optionCategory()),
                    cl::desc("Print errors and warnings, and write nothing"));
cl::opt<bool> CxxFlags("cxxflags", cl::cat(optionCategory()),
                       cl::desc("Print what lowered code needs to compile"));
cl::opt<bool> Libs("libs", cl::cat(optionCategory()),
                   cl::desc("Print what lowered code needs to link"));

void printFlags() {
  Words Flags;
  if (CxxFlags) {
    Flags = supportSearchFlags();
    append_range(Flags, Words{"-include", featuresHeader()});
  }
  if (Libs)
    append_range(Flags, Words{prebuiltRuntime(), "-pthread"});
  interleave(
      Flags, outs(),
      [](StringRef Flag) { sys::printArg(outs(), Flag, Flag.contains('\'')); },
      " ");
  outs() << '\n';
}

Expected<std::vector<Input>> findInputs(const Words &Flags) {
  std::vector<Input> Inputs;
  if (BuildDir.empty())
    for (const std::string &File : Files)
      Inputs.push_back({File, {}, ""});
  else if (Error E = inputsFromDatabase(BuildDir, Files).moveInto(Inputs))
    return E;
  for (Input &In : Inputs) {
    if (BuildDir.empty() || Compiler.getNumOccurrences())
      In.Command.Compiler = Compiler;
    if (BuildDir.empty() && !Compiler.getNumOccurrences() &&
        StringRef(In.File).ends_with(".cu"))
      In.Command.Compiler = "nvcc";
    In.Command.append(Flags);
    In.Command.takeOwnOptions();
    if (Error E =
            hostCommand(In.Command, In.File, In.Directory).moveInto(In.Command))
      return E;
  }
  return Inputs;
}

} // namespace

int main(int Argc, const char **Argv) {
  ArrayRef<const char *> Args(Argv, Argc);
  ArrayRef<const char *> Own =
      Args.take_until([](StringRef Arg) { return Arg == "--"; });
  if (!parseOptions(Own, "Lowers async C++ functions to state machines\n"))
    return UsageError;
  if (CxxFlags || Libs) {
    printFlags();
    return Success;
  }
  if (Files.empty())
    return fail("no input file; see 'movenext --help'", UsageError);
  if (Output.getNumOccurrences() && !OutputDir.empty())
    return fail("give either -o or --out-dir", UsageError);
  LoweringOptions Options = loweringOptions({});
  Options.Functions = Functions;
  if (!OutputDir.empty())
    Options.Passes.Shares = SharedText::Headers;
  if (Check && (Options.wantsView() || Output != "-" || !OutputDir.empty()))
    return fail("--check writes nothing, so it takes no view, -o or --out-dir",
                UsageError);
  if (Options.wantsView() && !OutputDir.empty())
    return fail("a view is one file; use -o", UsageError);
  if (Output != "-" && Files.size() > 1 && !Options.wantsView())
    return fail("-o takes one input file; use --out-dir for several",
                UsageError);

  ArrayRef<const char *> Flags =
      Args.drop_front(std::min(Own.size() + 1, Args.size()));
  auto Inputs = findInputs(Words(Flags.begin(), Flags.end()));
  if (!Inputs)
    return fail(Inputs.takeError());
  Error Failure = Check                 ? check(*Inputs, Options)
                  : Options.wantsView() ? writeView(*Inputs, Options, Output)
                  : OutputDir.empty()
                      ? rewriteToFile(*Inputs, Options, Output)
                      : rewriteToTree(*Inputs, Options, OutputDir);
  return Failure ? fail(std::move(Failure)) : Success;
}
