//===- Plans.cpp - The stages from the AST to final plans -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plans.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Layout/Layout.h"
#include "movenext/Lowering/Lowering.h"
#include "movenext/Plan/Invariants.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;

namespace movenext {

/// Reports the faults that `Stage` has left in the plans. False if there are
/// any.
static bool check(const ParsedUnit &Unit, const Program &Coroutines,
                  StringRef Stage) {
  clang::DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
  for (const auto &Planned : Coroutines.Coroutines)
    for (const Violation &Each : checkInvariants(*Planned))
      Diags.Report(Coroutines.Stream->location(Each.Token),
                   Diags.getCustomDiagID(
                       clang::DiagnosticsEngine::Error,
                       "internal error after %0: %1; please report this"))
          << Stage << Each.Message;
  return !Diags.hasErrorOccurred();
}

bool makePlans(const ParsedUnit &Unit, const LoweringOptions &Options,
               Program &Coroutines) {
  if (!lowerCoroutines(Unit, Coroutines, Options.CompilesAtOnce) ||
      !check(Unit, Coroutines, "lowering"))
    return false;
  if (Options.Optimize && Options.Kind != OutputKind::Standard) {
    optimize(Coroutines, Unit, Options.Passes);
    if (!check(Unit, Coroutines, "optimising"))
      return false;
  } else if (Options.Passes.Remarks && !Coroutines.Coroutines.empty()) {
    clang::DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
    Diags.Report(
        Coroutines.Stream->location(Coroutines.Coroutines[0]->Body.Begin),
        Diags.getCustomDiagID(clang::DiagnosticsEngine::Remark,
                              "nothing is optimised without -O or --optimize"));
  }
  for (auto &Planned : Coroutines.Coroutines)
    layOut(*Planned, Options.ForReading && !Planned->Tuned ? Packing::Readable
                                                           : Packing::Compact);
  return check(Unit, Coroutines, "the layout");
}

} // namespace movenext
