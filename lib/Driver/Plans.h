//===- Plans.h - The stages from the AST to final plans ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_PLANS_H
#define MOVENEXT_LIB_DRIVER_PLANS_H

#include "movenext/Driver/Options.h"

namespace movenext {

struct ParsedUnit;
struct Program;

/// Lowers, optimises and lays out each coroutine, and verifies the plans after
/// each of those stages. On false, the unit's diagnostics say why.
bool makePlans(const ParsedUnit &Unit, const LoweringOptions &Options,
               Program &Coroutines);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_PLANS_H
