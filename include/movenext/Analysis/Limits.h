//===- Limits.h - How deep and how long a coroutine may be ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_LIMITS_H
#define MOVENEXT_ANALYSIS_LIMITS_H

#include "movenext/Analysis/Discover.h"
#include "llvm/ADT/ArrayRef.h"

namespace movenext {

/// Reports the first place that passes a limit, if there is one. The stages
/// after this recurse as deep as the code does, and rely on these limits.
bool checkLimits(llvm::ArrayRef<WrittenCoroutine> Coroutines);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_LIMITS_H
