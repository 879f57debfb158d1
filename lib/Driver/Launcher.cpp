//===- Launcher.cpp - What movenext-cc does -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Driver/Launcher.h"
#include "BuildCopies.h"
#include "Compilation.h"
#include "CompilerQuery.h"
#include "Errors.h"
#include "LoweredSource.h"
#include "Precompiled.h"
#include "Runtime.h"
#include "Scan.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Driver/Nvcc.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {
namespace {

bool isInput(const Argument &Arg) {
  return Arg.Kind == Argument::CxxSource || Arg.Kind == Argument::OtherInput;
}

/// `-c a.cpp b.cpp` is two compilations, each with its own object and depfile.
std::vector<CompileCommand> splitByInput(const CompileCommand &Command) {
  if (Command.links() || Command.find("-o") ||
      !Command.has(Argument::CxxSource))
    return {Command};
  std::vector<CompileCommand> Parts;
  for (const Argument &Input : make_filter_range(Command.Args, isInput)) {
    CompileCommand &Part = Parts.emplace_back(Command);
    Part.Args.clear();
    copy_if(
        Command.Args, std::back_inserter(Part.Args),
        [&](const Argument &Arg) { return !isInput(Arg) || &Arg == &Input; });
  }
  return Parts;
}

bool makesHeaderUnit(const CompileCommand &Command) {
  const Argument *Language = Command.find("-x");
  return Command.find("-fmodule-header") ||
         (Language && is_contained({"c++-user-header", "c++-system-header",
                                    "c++-header-unit-header"},
                                   Language->Value)) ||
         (Command.precompilesHeader() &&
          (Command.find("-fmodules-ts") || Command.find("--precompile")));
}

/// Has `Job` compile a source from its lowered copies.
Error useCopies(StringRef Path, const LoweredSource &Source,
                const CompileCommand &Command, const CompilerProfile &Compiler,
                const LoweringOptions &Options, Compilation &Job) {
  BuildCopies Copies = buildCopies(Source, Compiler, Options.LineDirectives);
  if (Copies.Files.empty())
    return Error::success();
  if (makesHeaderUnit(Command) && !Source.Changes.empty())
    return cannot("make a header unit of", Path,
                  "among C++20 modules, only named ones can hold coroutines; "
                  "#include the header, or move them into a module");

  auto Replace = [&](Compilation &In) {
    In.silence(Source.Relayed);
    // An importer must not need the copies.
    if (Source.IsInterface && Compiler.isClang())
      In.append({"-Xclang", "-fmodules-embed-all-files"});
    bool IsPrecompiled = Source.IsInterface ||
                         (Compiler.isClang() && Command.precompilesHeader());
    return In.replaceSource(
        Path, Copies,
        IsPrecompiled ? forwarderTo(Path, Source.OffersTemplates) : "");
  };
  // The other inputs still need the `-include` flags that this one must lose.
  if (!Copies.ReplacesForced || count_if(Command.Args, isInput) == 1)
    return Replace(Job);
  Compilation Alone(Job.takeSource(Path));
  if (Error E = Replace(Alone))
    return E;
  Expected<int> Status = std::move(Alone).run();
  if (!Status)
    return Status.takeError();
  return *Status ? make_error<AlreadyReported>() : Error::success();
}

/// Returns whether any of the sources uses the runtime.
Expected<bool> lowerSources(const CompileCommand &Given,
                            const LoweringOptions &Options, Compilation &Job) {
  // Only the names of the headers are wanted, and lowering does not change
  // them.
  if (Given.find("-M") || Given.find("-MM")) {
    Job.append({"-D__movenext__"});
    return false;
  }
  std::optional<CompilerProfile> Compiler;
  bool UsesRuntime = false;
  bool UsesMachines = false;
  for (const Argument &Arg : Given.Args) {
    // The compiler reports a missing file. A stream can be read only once.
    if (Arg.Kind != Argument::CxxSource || !sys::fs::is_regular_file(Arg.Value))
      continue;
    CompileCommand Command;
    if (Error E = hostCommand(Given, Arg.Value).moveInto(Command))
      return E;
    CompileCommand AsText = withPrecompiledAsText(Command);
    if (!Compiler)
      if (Error E = queryCompiler(Command).moveInto(Compiler)) {
        if (mayBeAsync(Arg.Value, AsText, CompilerProfile()))
          return E;
        // This may be a probe for a flag. The compiler's own answer is wanted.
        consumeError(std::move(E));
        continue;
      }
    if (!mayBeAsync(Arg.Value, AsText, *Compiler))
      continue;
    LoweringOptions Own = Options;
    if (Command.precompilesHeader())
      Own.Passes.Shares = SharedText::All;
    Expected<LoweredSource> Source =
        lowerSource(Arg.Value, Command, *Compiler, Own, /*OnlyIfAsync=*/true);
    if (!Source)
      return Source.takeError();
    for (const Inclusion &File : Source->Graph.Inclusions) {
      UsesRuntime |= needsRuntime(File.RealPath);
      UsesMachines |= File.RealPath == runtimePath("include/mn/machine.h");
    }
    if (Error E = useCopies(Arg.Value, *Source, Given, *Compiler, Options, Job))
      return E;
  }
  if (isNvcc(Given.Compiler) && Compiler && !UsesMachines)
    Job.append({"-DMN_HOST_ONLY"});
  return UsesRuntime;
}

Words linkFlags(const RuntimeArchive &Runtime, const CompileCommand &Command) {
  if (!isNvcc(Command.Compiler))
    return {"-x", "none", Runtime.Path, "-pthread"};
  // Its `-x` would speak of an archive too.
  return {"-L", sys::path::parent_path(Runtime.Path).str(),
          ("-l:" + sys::path::filename(Runtime.Path)).str(), "-lpthread"};
}

Expected<int> launchOne(const CompileCommand &Command,
                        const LoweringOptions &Options, bool LinkRuntime) {
  Compilation Job(Command);
  if (Options.Kind == OutputKind::Machines && Command.has(Argument::CxxSource))
    Job.append({"-DMN_LOWERED_FRAMES"});
  Expected<bool> UsesRuntime = lowerSources(Command, Options, Job);
  if (!UsesRuntime)
    return UsesRuntime.takeError();

  std::optional<RuntimeArchive> Runtime;
  if (LinkRuntime && Command.links() && !Command.find("-r") &&
      (*UsesRuntime || linksRuntimeUser(Command))) {
    Expected<CompileCommand> Host = hostCommand(Command, "");
    if (!Host)
      return Host.takeError();
    if (Error E = runtimeFor(*Host).moveInto(Runtime))
      return E;
    Job.append(linkFlags(*Runtime, Command));
  }
  return std::move(Job).run();
}

} // namespace

Expected<int> launch(const CompileCommand &Command,
                     const LoweringOptions &Options, bool LinkRuntime) {
  int Worst = 0;
  for (const CompileCommand &Part : splitByInput(Command)) {
    Expected<int> Status = launchOne(Part, Options, LinkRuntime);
    if (!Status)
      return Status;
    Worst = std::max(Worst, *Status);
  }
  return Worst;
}

} // namespace movenext
