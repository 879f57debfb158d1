//===- Lower.cpp - From an AST to edits and reports -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lower.h"
#include "LoweredSource.h"
#include "Plans.h"
#include "Reparse.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/Parse.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Values.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Report/Describe.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;

namespace movenext {

/// Parses a tagged copy of the output, and gives the functions their frames.
static Error measure(const ParsedUnit &Unit, Program &Coroutines,
                     const ParseRequest &Request, LoweredSource &Source) {
  LoweredSource Tagged = Source;
  Tagged.Changes = emitTagged(Unit, Coroutines, {/*LineDirectives=*/true});
  return parseOutput(Tagged, Request, [&](const ParsedUnit &Lowered) {
    addFrames(Lowered.Context, Coroutines, Source.Functions);
  });
}

void lower(const ParsedUnit &Unit, const ParseRequest &Request,
           const LoweringOptions &Options, LoweredSource &Source) {
  lint(Unit, Options.Checks);
  EmitOptions Style = {Options.LineDirectives};
  bool IsStandard = Options.Kind == OutputKind::Standard;
  Tokens Stream(Unit);
  Program Coroutines{&Stream, Options.Limits};
  LoweringOptions Planning = Options;
  Planning.Passes.Symbols =
      interposableSymbols(Request.Compiler, Request.Flags);
  Planning.Passes.LinksAcrossTargets =
      linksAcrossTargets(Request.Compiler, Request.Flags);
  Planning.Passes.HasThreadStorage = Request.Compiler.defines("__unix__") ||
                                     Request.Compiler.defines("__APPLE__");
  // What cannot be a machine may yet be a standard coroutine.
  if ((!IsStandard || Options.wantsView()) &&
      !makePlans(Unit, Planning, Coroutines))
    return;
  lintValues(Unit, Coroutines, Options.Checks);
  Source.Changes = IsStandard ? emitStandard(Unit, Coroutines, Style)
                              : emitMachines(Unit, Coroutines, Style);
  clang::DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
  // Without #line, __LINE__ would differ, and so would the lines of errors.
  if (Options.Verify && !Source.Changes.empty() && !Diags.hasErrorOccurred())
    verifyOutput(Unit, Request, Source.Graph,
                 Style.LineDirectives ? Source.Changes
                                      : emitMachines(Unit, Coroutines, {true}));
  if ((!Options.wantsView() && !Options.MaxFrameSize) ||
      Coroutines.Coroutines.empty() || Diags.hasErrorOccurred())
    return;

  Source.Functions = describe(Unit, Coroutines);
  if (Options.Kind == OutputKind::Plan)
    addPlans(Unit, Coroutines, Source.Functions);
  else if (!Options.Functions.empty())
    addLoweredText(Unit, Coroutines, Source.Changes, Source.Functions);
  if (Options.Kind == OutputKind::Json || Options.Kind == OutputKind::Layout ||
      (Options.Kind == OutputKind::Dot && declaresValues(Unit.Context)) ||
      Options.MaxFrameSize)
    if (Error E = measure(Unit, Coroutines, Request, Source))
      Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                         "cannot measure the frames: %0"))
          << toString(std::move(E));
  if (Options.MaxFrameSize)
    checkFrameSizes(Coroutines, Source.Functions, *Options.MaxFrameSize);
}

} // namespace movenext
