//===- PlanEdits.h - Changes to a finished plan -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_PLANEDITS_H
#define MOVENEXT_LIB_OPTIMIZE_PLANEDITS_H

#include "Callees.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace movenext {

/// Visits steps in the order of the text. It leaves out handlers that suspend,
/// where a callee would see the caller's exception.
void forEachOptimizable(Steps &Plan, llvm::function_ref<void(Step &)> Visit);

/// Adds storage for the frame of the callee `Id`, for as long as the slot that
/// `Making` constructs lives, and has its call use that storage.
Slot &addChild(Coroutine &Planned, const std::string &Id,
               step::Construct &Making, const PlacedCall &Call);
/// Has the guard that ends `Result` end `Child` instead.
void endInstead(Coroutine &Planned, const Slot &Result, Slot &Child);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_PLANEDITS_H
