//===- Rewrites.h - Changes to code that is copied --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_REWRITES_H
#define MOVENEXT_LIB_LOWERING_REWRITES_H

#include "Returns.h"

namespace movenext {

/// The body now stands in a lambda, and its variables are references. This adds
/// a rewrite at each place where that would show.
void rewriteCopiedCode(Subject &Lowered, const Locals &Hoisted, Returns &Exits);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_REWRITES_H
