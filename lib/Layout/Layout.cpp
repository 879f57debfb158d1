//===- Layout.cpp - From slots to a machine's fields ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lifetimes are intervals, so one pass in order of birth colours them with the
/// fewest rooms. A tree of unions and structs could be smaller still, but would
/// need anonymous structs, which C++ lacks, or paths in place of the user's
/// names.
///
//===----------------------------------------------------------------------===//

#include "movenext/Layout/Layout.h"
#include "movenext/Analysis/Model.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

/// What is assumed of a type that a template leaves open.
static constexpr uint64_t UsualSize = 8;

static uint64_t orUsual(uint64_t Bytes) { return Bytes ? Bytes : UsualSize; }

Layout layOut(const Coroutine &Planned) {
  std::vector<const Slot *> Fields;
  for (const Slot &Each : Planned.Slots)
    if (Each.inFrame() && Each.Is != Slot::Role::Parameter)
      Fields.push_back(&Each);
  stable_sort(Fields,
              [](const Slot *A, const Slot *B) { return A->Born < B->Born; });

  Layout Result;
  for (const Slot *Field : Fields) {
    uint64_t Size = orUsual(Field->Size);
    // Growing a room costs bytes; leaving part of one unused only may.
    auto Cost = [&](const Room &R) {
      return std::pair(Size - std::min(Size, R.Size), R.Size);
    };
    Room *Best = nullptr;
    for (Room &Each : Result.Rooms)
      if (Each.Slots.back()->Dies <= Field->Born &&
          (!Best || Cost(Each) < Cost(*Best)))
        Best = &Each;
    if (!Best)
      Best = &Result.Rooms.emplace_back();
    Best->Slots.push_back(Field);
    Best->Size = std::max(Best->Size, Size);
    Best->Alignment = std::max(Best->Alignment, orUsual(Field->Alignment));
  }
  stable_sort(Result.Rooms, [](const Room &A, const Room &B) {
    return A.Alignment > B.Alignment;
  });

  // The support keeps 0 and the two highest values for itself.
  size_t States = Planned.Suspensions.size() + 3;
  Result.StateSize = States <= 0x100 ? 1 : States <= 0x10000 ? 2 : 4;
  Result.StateType = Result.StateSize == 1   ? "unsigned char"
                     : Result.StateSize == 2 ? "unsigned short"
                                             : "unsigned";
  return Result;
}

} // namespace movenext
