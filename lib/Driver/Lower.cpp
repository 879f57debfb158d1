//===- Lower.cpp - From an AST to edits and reports -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lower.h"
#include "Files.h"
#include "LoweredSource.h"
#include "SingleFile.h"
#include "movenext/Analysis/Analyze.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Frontend/Parse.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Report/Describe.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;

namespace movenext {

/// Parses a tagged copy of the output, and gives the functions their frames.
static Error measure(const ParsedUnit &Unit, Program &Coroutines,
                     ParseRequest Request, LoweredSource &Source) {
  Expected<ScratchDir> Dir = ScratchDir::create();
  if (!Dir)
    return Dir.takeError();
  LoweredSource Tagged = Source;
  Tagged.Changes = emitTagged(Unit, Coroutines, {/*LineDirectives=*/true});
  Request.File = Dir->file("lowered.cpp");
  if (Error E =
          writeFile(Request.File, singleFile(Tagged, /*LineDirectives=*/true)))
    return E;

  Request.OnlyIfAsync = false;
  // The file holds what the user's own -include flags named.
  for (auto Flag = Request.Flags.begin(); Flag + 1 < Request.Flags.end();)
    Flag = *Flag == "-include" && Flag[1] != featuresHeader()
               ? Request.Flags.erase(Flag, Flag + 2)
               : Flag + 1;
  IncludeGraph Unused;
  if (parse(Request, Unused, [&](const ParsedUnit &Lowered) {
        addFrames(Lowered.Context, Coroutines, Source.Functions);
      }))
    return Error::success();
  return createStringError("Clang rejects the lowered code, as shown above");
}

void lower(const ParsedUnit &Unit, const ParseRequest &Request,
           const LoweringOptions &Options, LoweredSource &Source) {
  lint(Unit, Options.Checks);
  EmitOptions Style = {Options.LineDirectives};
  bool IsStandard = Options.Kind == OutputKind::Standard;
  // What cannot be a machine may yet be a standard coroutine.
  std::optional<Program> Coroutines =
      IsStandard && !Options.wantsView()
          ? Program{std::make_unique<Tokens>(Unit)}
          : analyze(Unit);
  if (!Coroutines)
    return;
  if (Options.Optimize && !IsStandard)
    optimize(*Coroutines, Unit, Options.Passes);
  Source.Changes = IsStandard ? emitStandard(Unit, *Coroutines, Style)
                              : emitMachines(Unit, *Coroutines, Style);
  clang::DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
  if ((!Options.wantsView() && !Options.MaxFrameSize) ||
      Coroutines->Coroutines.empty() || Diags.hasErrorOccurred())
    return;

  Source.Functions = describe(Unit, *Coroutines);
  if (!Options.Functions.empty())
    addLoweredText(Unit, *Coroutines, Source.Changes, Source.Functions);
  if (Options.Kind == OutputKind::Json || Options.Kind == OutputKind::Layout ||
      Options.MaxFrameSize)
    if (Error E = measure(Unit, *Coroutines, Request, Source))
      Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                         "cannot measure the frames: %0"))
          << toString(std::move(E));
  if (Options.MaxFrameSize)
    checkFrameSizes(*Coroutines, Source.Functions, *Options.MaxFrameSize);
}

} // namespace movenext
