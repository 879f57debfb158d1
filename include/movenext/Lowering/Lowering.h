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
/// `IsClosed` says that no other code will instantiate the output's templates.
bool lowerCoroutines(const ParsedUnit &Unit, Program &Into,
                     bool IsClosed = false);

} // namespace movenext

#endif // MOVENEXT_LOWERING_LOWERING_H
