//===- Options.cpp - Options that both programs take ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Options.h"
#include "Errors.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace movenext {
namespace {

/// `--NAME` and `--no-NAME`, of which the last one given counts.
class Switch {
public:
  Switch(StringRef On, StringRef OnHelp, StringRef Off, StringRef OffHelp)
      : On(On, cl::desc(OnHelp), cl::cat(optionCategory())),
        Off(Off, cl::desc(OffHelp), cl::cat(optionCategory())) {}

  bool valueOr(bool Default) const {
    return On || Off ? On.getPosition() > Off.getPosition() : Default;
  }

private:
  cl::opt<bool> On;
  cl::opt<bool> Off;
};

cl::opt<OutputKind>
    Kind("emit", cl::desc("What to write"), cl::cat(optionCategory()),
         cl::values(clEnumValN(OutputKind::Machines, "cpp",
                               "state machines in plain C++ (the default)"),
                    clEnumValN(OutputKind::Standard, "c++20",
                               "standard C++20 coroutines")));
Switch LineDirectives("line-directives",
                      "Tie the output to the user's lines (default in builds)",
                      "no-line-directives", "Write no #line directives");
Switch Optimize("optimize",
                "Trade plain output for speed (default in optimised builds)",
                "no-optimize", "Write the plainest machines");

} // namespace

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory Category("movenext options");
  return Category;
}

bool parseOptions(ArrayRef<const char *> Args, StringRef Overview) {
  cl::HideUnrelatedOptions(optionCategory());
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "movenext " MOVENEXT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  return cl::ParseCommandLineOptions(static_cast<int>(Args.size()), Args.data(),
                                     Overview, &errs());
}

LoweringOptions loweringOptions(LoweringOptions Defaults) {
  return {Kind, LineDirectives.valueOr(Defaults.LineDirectives),
          Optimize.valueOr(Defaults.Optimize)};
}

int fail(const Twine &Message, ExitStatus Status) {
  WithColor::error(errs(), "movenext") << Message << '\n';
  return Status;
}

int fail(Error Error) {
  ExitStatus Status = Error.isA<WrongUsage>() ? UsageError : InputError;
  handleAllErrors(
      std::move(Error), [](const AlreadyReported &) {},
      [](const ErrorInfoBase &Info) { fail(Info.message()); });
  return Status;
}

} // namespace movenext
