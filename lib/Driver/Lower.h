//===- Lower.h - From an AST to edits ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_LOWER_H
#define MOVENEXT_LIB_DRIVER_LOWER_H

#include "movenext/Emit/Emit.h"

namespace movenext {

struct LoweringOptions;

/// Runs the stages that follow the parse. Errors go to the unit's diagnostics.
Edits lower(const ParsedUnit &Unit, const LoweringOptions &Options);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_LOWER_H
