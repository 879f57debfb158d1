//===- Analyze.h - From the AST to the model --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_ANALYZE_H
#define MOVENEXT_ANALYSIS_ANALYZE_H

#include "movenext/Analysis/Model.h"
#include <optional>

namespace movenext {

/// Plans a machine for every coroutine in the unit. What cannot be lowered
/// faithfully is reported to the unit's diagnostics, and gives no program.
std::optional<Program> analyze(const ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_ANALYZE_H
