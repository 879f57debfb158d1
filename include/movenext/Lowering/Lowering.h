//===- Lowering.h - From the AST to plans -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LOWERING_LOWERING_H
#define MOVENEXT_LOWERING_LOWERING_H

#include "movenext/Plan/Plan.h"

namespace movenext {

struct ParsedUnit;

/// Adds a plan to `Into` for every coroutine in the unit. What cannot be
/// lowered faithfully is reported to the unit's diagnostics, and gives false.
bool lowerCoroutines(const ParsedUnit &Unit, Program &Into);

} // namespace movenext

#endif // MOVENEXT_LOWERING_LOWERING_H
