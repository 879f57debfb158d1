//===- Print.h - A plan as text, for developers -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_PRINT_H
#define MOVENEXT_PLAN_PRINT_H

#include "movenext/Plan/TokenRange.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace movenext {

struct Coroutine;

/// Lists the slots, the steps and the layout. `Spell` gives the user's tokens.
std::string printPlan(const Coroutine &Planned,
                      llvm::function_ref<std::string(TokenRange)> Spell);

} // namespace movenext

#endif // MOVENEXT_PLAN_PRINT_H
