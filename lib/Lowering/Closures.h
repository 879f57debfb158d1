//===- Closures.h - A coroutine lambda's own object -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_CLOSURES_H
#define MOVENEXT_LIB_LOWERING_CLOSURES_H

#include "Subject.h"

namespace movenext {

/// A lambda's body cannot name its closure, so its traits and its promise get a
/// stand-in. Refuses the lambda if they could tell.
void checkClosureIsUnused(Subject &Lowered);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_CLOSURES_H
