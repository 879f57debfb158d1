//===- Reparse.cpp - Parsing our own output -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reparse.h"
#include "Files.h"
#include "LoweredSource.h"
#include "SingleFile.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Frontend/Parse.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Verify/Verify.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;

namespace movenext {

static Error parseText(StringRef Text, const ParseRequest &Original,
                       function_ref<void(const ParsedUnit &)> Use) {
  Expected<ScratchDir> Dir = ScratchDir::create();
  if (!Dir)
    return Dir.takeError();
  ParseRequest Request = Original;
  Request.File = Dir->file("lowered.cpp");
  if (Error E = writeFile(Request.File, Text))
    return E;

  Request.OnlyIfAsync = false;
  // The file holds what the user's own -include flags named.
  for (auto Flag = Request.Flags.begin(); Flag + 1 < Request.Flags.end();)
    Flag = *Flag == "-include" && Flag[1] != featuresHeader()
               ? Request.Flags.erase(Flag, Flag + 2)
               : Flag + 1;
  IncludeGraph Unused;
  if (parse(Request, Unused, Use))
    return Error::success();
  return createStringError("Clang rejects the lowered code, as shown above");
}

Error parseOutput(const LoweredSource &Source, const ParseRequest &Request,
                  function_ref<void(const ParsedUnit &)> Use) {
  return parseText(singleFile(Source, /*LineDirectives=*/true), Request, Use);
}

void verifyOutput(const ParsedUnit &Unit, const ParseRequest &Request,
                  const IncludeGraph &Graph, const Edits &Changes) {
  LoweredSource Source;
  Source.Graph = Graph;
  Source.Changes = Changes;
  clang::DiagnosticsEngine &Diags = Unit.Preprocessor.getDiagnostics();
  TracedText Lowered = tracedSingleFile(Source, /*LineDirectives=*/true);
  if (Error E = parseText(Lowered.Text, Request, [&](const ParsedUnit &Output) {
        verify(Unit, Output, Lowered.Origins);
      }))
    Diags.Report(Diags.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                       "cannot verify the output: %0"))
        << toString(std::move(E));
}

} // namespace movenext
