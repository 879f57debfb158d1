//===- SlotNames.h - What the unnamed slots are called ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SLOTNAMES_H
#define MOVENEXT_LIB_LOWERING_SLOTNAMES_H

namespace movenext {

struct Coroutine;

/// Names the slots of expressions in a finished plan, and notes which of the
/// user's expressions each keeps.
void nameSlots(Coroutine &Planned);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SLOTNAMES_H
