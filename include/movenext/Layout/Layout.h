//===- Layout.h - From slots to a machine's fields --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LAYOUT_LAYOUT_H
#define MOVENEXT_LAYOUT_LAYOUT_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace movenext {

struct Coroutine;
struct Slot;

/// One field of a machine, or a union of fields whose lives never meet.
struct Room {
  std::vector<const Slot *> Slots;
  /// The largest that is known of its slots. Nothing emitted depends on these.
  std::uint64_t Size = 0;
  std::uint64_t Alignment = 0;
};

/// What follows the parameters in a machine: the rooms, and then the state.
struct Layout {
  std::vector<Room> Rooms;
  llvm::StringRef StateType;
  unsigned StateSize;
};

Layout layOut(const Coroutine &Planned);

} // namespace movenext

#endif // MOVENEXT_LAYOUT_LAYOUT_H
