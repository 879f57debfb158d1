//===- Variants.h - One type in every file ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A plan is made for all the instantiations that its unit has, but a value's
/// type must not depend on their company. So an instantiation that would have
/// other fields by itself gets another plan:
///
///     if constexpr (mnx::outlines_of<T> == 17) { ... } else { ... }
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_VARIANTS_H
#define MOVENEXT_LIB_LOWERING_VARIANTS_H

#include "Subject.h"

namespace movenext {

/// Adds a plan to those of the unit.
using Planner =
    llvm::function_ref<Coroutine &(const WrittenCoroutine &, UnitState &)>;

/// Whether `Planned` is a value's template that other files may instantiate.
bool mayNeedVariants(const Coroutine &Planned, const ParsedUnit &Unit);

/// `Family` is such a template and the coroutines that are written in it. Their
/// plans are the last of the unit.
void addVariants(llvm::ArrayRef<WrittenCoroutine> Family, UnitState &Shared,
                 Planner Plan);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_VARIANTS_H
