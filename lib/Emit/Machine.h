//===- Machine.h - The new body of a coroutine ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_MACHINE_H
#define MOVENEXT_LIB_EMIT_MACHINE_H

#include "Renderer.h"

namespace movenext {

/// The struct, move_next and the call that starts them, in braces. `Shared`
/// says that other units may lower the same text.
Fragment writeMachine(const Coroutine &Planned, Renderer &Render, bool Shared);

/// The same for a value that has variants, each in a branch of its own.
Fragment writeVariants(const Coroutine &Planned, Renderer &Render,
                       Rewrites &Rewritten);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_MACHINE_H
