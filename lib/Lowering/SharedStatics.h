//===- SharedStatics.h - Statics that stay in move_next ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SHAREDSTATICS_H
#define MOVENEXT_LIB_LOWERING_SHAREDSTATICS_H

#include "Locals.h"

namespace movenext {

/// Files that instantiate a template differently give its move_next different
/// names, and so a static inside would exist once for each. This gives every
/// static that has not been hoisted an object that they share.
void shareRemainingStatics(Subject &Lowered, const Locals &Hoisted);

/// The object of the static `D`, which all files share. Its first evaluation
/// initialises it.
Code sharedObject(Subject &Lowered, const Declarator &D, const Code &Type);

/// Whether the static `D` may keep a temporary of its initialiser alive.
bool extendsTemporary(const Subject &Lowered, const Declarator &D);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SHAREDSTATICS_H
