//===- Layout.cpp - From slots to a machine's fields ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lifetimes are intervals. From the largest slot to the smallest, each takes
/// the first room that is free for all of its life. A tree of unions and
/// structs could be smaller still, but would need anonymous structs, which C++
/// lacks, or paths in place of the user's names.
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
  stable_sort(Fields, [](const Slot *A, const Slot *B) {
    return std::pair(orUsual(B->Size), A->Born) <
           std::pair(orUsual(A->Size), B->Born);
  });

  Layout Result;
  for (const Slot *Field : Fields) {
    // A room's slots are in order of birth.
    auto Later = [&](Room &R) {
      return partition_point(
          R.Slots, [&](const Slot *S) { return S->Dies <= Field->Born; });
    };
    auto Free = find_if(Result.Rooms, [&](Room &R) {
      auto Next = Later(R);
      return Next == R.Slots.end() || Field->Dies <= (*Next)->Born;
    });
    Room &Chosen =
        Free == Result.Rooms.end() ? Result.Rooms.emplace_back() : *Free;
    Chosen.Slots.insert(Later(Chosen), Field);
    Chosen.Size = std::max(Chosen.Size, orUsual(Field->Size));
    Chosen.Alignment = std::max(Chosen.Alignment, orUsual(Field->Alignment));
  }
  stable_sort(Result.Rooms, [](const Room &A, const Room &B) {
    return std::pair(B.Alignment, A.Slots[0]->Born) <
           std::pair(A.Alignment, B.Slots[0]->Born);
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
