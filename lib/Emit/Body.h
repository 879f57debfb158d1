//===- Body.h - The text of move_next ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_BODY_H
#define MOVENEXT_LIB_EMIT_BODY_H

#include "Lines.h"
#include "Prologue.h"

namespace movenext {

/// Writes the steps of a coroutine, with the jumps that resume it.
void writeSteps(const Coroutine &Planned, Renderer &Render, Prologue &Types,
                Names &Identifiers, Lines &Out);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_BODY_H
