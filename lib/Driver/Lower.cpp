//===- Lower.cpp - From an AST to edits -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lower.h"
#include "movenext/Analysis/Analyze.h"
#include "movenext/Driver/Options.h"

namespace movenext {

Edits lower(const ParsedUnit &Unit, const LoweringOptions &Options) {
  std::optional<Program> Coroutines = analyze(Unit);
  if (!Coroutines)
    return {};
  return emitMachines(Unit, *Coroutines,
                      {Options.LineDirectives, Options.Optimize});
}

} // namespace movenext
