//===- FunctionTraits.h - What move_next takes over -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_FUNCTIONTRAITS_H
#define MOVENEXT_LIB_LOWERING_FUNCTIONTRAITS_H

#include "Locals.h"

namespace movenext {

/// The body becomes a lambda. This gives that the attributes of the function,
/// and refuses what cannot work in it.
void carryOverAttributes(Subject &Lowered);

/// A lambda that takes its closure by value has its captures in the frame. The
/// parameters must have been lowered, in the scope `In`.
void bindOwnCaptures(Subject &Lowered, Locals &Hoisted, Scope &In);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_FUNCTIONTRAITS_H
