//===- ShortAwaits.h - When an await needs no guard -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An await's field can end all that it holds by itself: if one of its calls
/// throws, if the machine is destroyed there, and else at the end of the full
/// expression that calls await_resume().
///
///     m.awaiter_1.begin(promise, ::new (m.awaiter_1) auto(price(item)));
///     ...suspend...
///     sum += m.awaiter_1.await_resume();
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SHORTAWAITS_H
#define MOVENEXT_LIB_LOWERING_SHORTAWAITS_H

#include "movenext/Analysis/Traits.h"
#include "movenext/Plan/Code.h"

namespace movenext {

/// Whether that is right for the only await of a full expression, of which
/// `Residual` is left. Nothing that a compiler may evaluate before
/// await_resume() can throw or leave a temporary, and no destructor in the
/// expression can throw.
bool isResumedFirst(const Node &Await, const Code &Residual,
                    const Traits &Query);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SHORTAWAITS_H
