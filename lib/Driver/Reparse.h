//===- Reparse.h - Parsing our own output -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_REPARSE_H
#define MOVENEXT_LIB_DRIVER_REPARSE_H

#include "movenext/Emit/Emit.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace movenext {

struct IncludeGraph;
struct LoweredSource;
struct ParseRequest;

/// Parses the lowered text of `Source` as `Request` parsed the user's, and
/// calls `Use`. If Clang rejects the text, it prints why.
llvm::Error parseOutput(const LoweredSource &Source,
                        const ParseRequest &Request,
                        llvm::function_ref<void(const ParsedUnit &)> Use);

/// What --verify does: parses the text of `Unit` under `Changes`, and reports
/// to the unit's diagnostics what is wrong with it.
void verifyOutput(const ParsedUnit &Unit, const ParseRequest &Request,
                  const IncludeGraph &Graph, const Edits &Changes);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_REPARSE_H
