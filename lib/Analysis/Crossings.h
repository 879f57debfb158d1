//===- Crossings.h - Values that outlast a suspension -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_CROSSINGS_H
#define MOVENEXT_LIB_ANALYSIS_CROSSINGS_H

#include "movenext/Analysis/Survey.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace movenext {

using VariableSet = llvm::SmallPtrSet<const clang::ValueDecl *, 8>;

/// Those of `Variables` that some path through `Body` may write, then suspend,
/// and then mention without writing them again.
VariableSet crossingVariables(const clang::Stmt &Body,
                              const VariableSet &Variables, const Survey &Found,
                              const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_CROSSINGS_H
