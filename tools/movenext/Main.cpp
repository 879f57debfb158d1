//===- Main.cpp - The movenext program ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Installation.h"
#include "movenext/Driver/Rewriter.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace movenext;

namespace {

cl::list<std::string> Files(cl::Positional, cl::cat(optionCategory()),
                            cl::desc("FILE... [-- COMPILER-FLAGS]"));
cl::opt<std::string> Output("o", cl::init("-"), cl::value_desc("file"),
                            cl::cat(optionCategory()),
                            cl::desc("Write the lowered file here"));
cl::opt<std::string>
    Compiler("compiler", cl::init("c++"), cl::value_desc("cxx"),
             cl::cat(optionCategory()),
             cl::desc("Whose headers, macros and target to follow"));
cl::opt<bool> CxxFlags("cxxflags", cl::cat(optionCategory()),
                       cl::desc("Print the flags that compile lowered code"));

} // namespace

int main(int Argc, const char **Argv) {
  ArrayRef<const char *> Args(Argv, Argc);
  ArrayRef<const char *> Own =
      Args.take_until([](StringRef Arg) { return Arg == "--"; });
  if (!parseOptions(Own, "Lowers async C++ functions to state machines\n"))
    return UsageError;
  if (CxxFlags) {
    outs() << join(supportSearchFlags(), " ") << " -include "
           << featuresHeader() << '\n';
    return Success;
  }
  Words Line = {Compiler};
  if (Own.size() < Args.size())
    append_range(Line, Args.drop_front(Own.size() + 1));
  std::vector<Input> Inputs;
  for (const std::string &File : Files)
    Inputs.push_back({File, CompileCommand::parse(Line), ""});
  if (Error E = rewriteToFile(Inputs, loweringOptions({}), Output))
    return fail(std::move(E));
  return Success;
}
