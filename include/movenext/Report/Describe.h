//===- Describe.h - From the model to the reports ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_REPORT_DESCRIBE_H
#define MOVENEXT_REPORT_DESCRIBE_H

#include "movenext/Emit/Emit.h"
#include "movenext/Report/Report.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace movenext {

/// One report for each coroutine, in the same order. They have no frames yet.
std::vector<FunctionReport> describe(const ParsedUnit &Unit,
                                     const Program &Coroutines);

/// Gives each report its function's plan in place of the lowered text.
void addPlans(const ParsedUnit &Unit, const Program &Coroutines,
              std::vector<FunctionReport> &Functions);

/// Gives each report its function's text under `Changes`.
void addLoweredText(const ParsedUnit &Unit, const Program &Coroutines,
                    const Edits &Changes,
                    std::vector<FunctionReport> &Functions);

// The output names no size, and the model's sizes are only estimates. So a
// frame is measured by parsing the output.

/// Like emitMachines, with a tag beside each machine that addFrames can find.
Edits emitTagged(const ParsedUnit &Unit, Program &Coroutines,
                 const EmitOptions &Options);

/// Gives each report the frames that `Tagged`, the parse of that, has for it.
void addFrames(clang::ASTContext &Tagged, const Program &Coroutines,
               std::vector<FunctionReport> &Functions);

/// Reports each frame of more than `Limit` bytes to the unit's diagnostics.
void checkFrameSizes(const Program &Coroutines,
                     llvm::ArrayRef<FunctionReport> Functions,
                     std::uint64_t Limit);

} // namespace movenext

#endif // MOVENEXT_REPORT_DESCRIBE_H
