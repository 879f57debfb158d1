//===- ImpliedCalls.h - The promise's calls, at the user's line -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_IMPLIEDCALLS_H
#define MOVENEXT_LIB_LOWERING_IMPLIEDCALLS_H

#include "Unwritten.h"

namespace movenext {

/// The support headers make the calls around a coroutine's body. If one has a
/// default argument that asks where it is, or that makes a temporary which must
/// outlast the await, this adds a class that makes them from the function.
void lowerImpliedCalls(Subject &Lowered, Unwritten &Implicit);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_IMPLIEDCALLS_H
