//===- Layout.h - From slots to a machine's fields --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LAYOUT_LAYOUT_H
#define MOVENEXT_LAYOUT_LAYOUT_H

#include <cstdint>

namespace movenext {

struct Coroutine;
struct Layout;

enum class Packing : std::uint8_t { Readable, Compact };

/// Gives each slot in the frame a field.
Layout fieldsOf(const Coroutine &Planned, Packing Wanted);

/// Records that in the plan, and chooses the style of each guard.
void layOut(Coroutine &Planned, Packing Wanted = Packing::Compact);

} // namespace movenext

#endif // MOVENEXT_LAYOUT_LAYOUT_H
