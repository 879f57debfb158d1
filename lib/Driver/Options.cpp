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

cl::opt<OutputKind> Kind(
    "emit", cl::desc("What to write"), cl::cat(optionCategory()),
    cl::values(
        clEnumValN(OutputKind::Machines, "cpp",
                   "state machines in plain C++ (the default)"),
        clEnumValN(OutputKind::Standard, "c++20", "standard C++20 coroutines"),
        clEnumValN(OutputKind::Dot, "dot", "state diagrams for Graphviz"),
        clEnumValN(OutputKind::Layout, "layout", "a table of each frame"),
        clEnumValN(OutputKind::Json, "json", "states and frames, for tools"),
        clEnumValN(OutputKind::Plan, "plan",
                   "the plan of each machine, for movenext's developers")));
Switch LineDirectives("line-directives",
                      "Tie the output to the user's lines (default in builds)",
                      "no-line-directives", "Write no #line directives");
Switch Optimize("optimize",
                "Trade plain output for speed (default in optimised builds)",
                "no-optimize", "Write the plainest machines");
cl::bits<Optimization>
    Skipped("skip-optimization", cl::desc("Optimisations to leave out"),
            cl::CommaSeparated, cl::cat(optionCategory()),
            cl::values(clEnumValN(Optimization::Inline, "inline",
                                  "copy small bodies to where they are run"),
                       clEnumValN(Optimization::Pool, "pool",
                                  "keep freed frames for reuse"),
                       clEnumValN(Optimization::Embed, "embed",
                                  "keep a callee's frame in its caller"),
                       clEnumValN(Optimization::Direct, "direct",
                                  "run a known callee by a call")));
cl::opt<bool>
    Remarks("remarks", cl::cat(optionCategory()),
            cl::desc("Say how each await and loop is optimised, or why not"));
cl::opt<bool>
    Verify("verify", cl::cat(optionCategory()),
           cl::desc("Parse the output, and compare it with the input"));
cl::opt<bool> ZeroThresholds(
    "zero-thresholds", cl::Hidden, cl::cat(optionCategory()),
    cl::desc("Give all code the shapes that are meant for large code"));
cl::opt<unsigned long long>
    MaxFrameSize("max-frame-size", cl::value_desc("bytes"),
                 cl::cat(optionCategory()),
                 cl::desc("Fail if a frame is larger than this"));

// LLVM's library has an option named W, so cl::opt cannot read these.
Warnings Checks;
cl::extrahelp WarningHelp(R"(
Warnings:

  -WNAME, -Wno-NAME   Switch one on or off. The name 'all' stands for each
  -Werror[=NAME]      Make errors of them. -Wno-error=NAME leaves one out
  -w                  Print none
)");

/// Returns the other arguments.
Expected<SmallVector<const char *>> takeWarnings(ArrayRef<const char *> Args) {
  SmallVector<const char *> Others;
  for (const char *Each : Args)
    if (StringRef Arg = Each; Arg == "-w")
      Checks.silence();
    else if (!Arg.consume_front("-W"))
      Others.push_back(Each);
    else if (Error E = Checks.apply(Arg))
      return E;
  return Others;
}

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
  auto Others = takeWarnings(Args);
  if (!Others)
    return fail(Others.takeError()), false;
  if (!cl::ParseCommandLineOptions(static_cast<int>(Others->size()),
                                   Others->data(), Overview, &errs()))
    return false;
  if (MaxFrameSize.getNumOccurrences() && Kind == OutputKind::Standard)
    return fail("--max-frame-size measures machines, and --emit=c++20 writes "
                "none"),
           false;
  if (Verify && Kind == OutputKind::Standard)
    return fail("--verify checks machines, and --emit=c++20 writes none"),
           false;
  return true;
}

LoweringOptions loweringOptions(LoweringOptions Defaults) {
  LoweringOptions Options = std::move(Defaults);
  Options.Kind = Kind;
  Options.LineDirectives = LineDirectives.valueOr(Options.LineDirectives);
  // A compiler's command says by itself whether to optimise.
  Options.Optimize = Optimize.valueOr(Options.Optimize ||
                                      (Remarks && !Options.CompilesAtOnce));
  Options.Passes = {Skipped.getBits()};
  Options.Passes.Remarks = Remarks;
  Options.Verify = Verify;
  if (MaxFrameSize.getNumOccurrences())
    Options.MaxFrameSize = MaxFrameSize;
  if (ZeroThresholds)
    Options.Limits = Thresholds::zero();
  Options.Checks = Checks;
  return Options;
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
