//===- Layout.cpp - From slots to a machine's fields ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A machine that is meant for reading has its fields in the order of their
/// roles, and only its awaits share storage. Any other is compact.
///
/// Live ranges are intervals. From the largest slot to the smallest, each takes
/// the first field that is free for all of its life. A tree of unions and
/// structs could be smaller still, but would need anonymous structs, which C++
/// lacks, or paths in place of the user's names.
///
//===----------------------------------------------------------------------===//

#include "movenext/Layout/Layout.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

/// What is assumed of a type that a template leaves open.
static constexpr uint64_t UsualSize = 8;

static uint64_t orUsual(uint64_t Bytes) { return Bytes ? Bytes : UsualSize; }

static std::vector<Field> packed(std::vector<const Slot *> Members) {
  stable_sort(Members, [](const Slot *A, const Slot *B) {
    return std::pair(orUsual(B->Size), A->Live.Begin) <
           std::pair(orUsual(A->Size), B->Live.Begin);
  });

  std::vector<Field> Fields;
  for (const Slot *Member : Members) {
    // A field's slots are in the order of their live ranges.
    auto Later = [&](Field &F) {
      return partition_point(F.Slots, [&](const Slot *S) {
        return S->Live.End <= Member->Live.Begin;
      });
    };
    auto Free = find_if(Fields, [&](Field &F) {
      auto Next = Later(F);
      return Next == F.Slots.end() || Member->Live.End <= (*Next)->Live.Begin;
    });
    Field &Chosen = Free == Fields.end() ? Fields.emplace_back() : *Free;
    Chosen.Slots.insert(Later(Chosen), Member);
    Chosen.Size = std::max(Chosen.Size, orUsual(Member->Size));
    Chosen.Alignment = std::max(Chosen.Alignment, orUsual(Member->Alignment));
  }
  stable_sort(Fields, [](const Field &A, const Field &B) {
    return std::pair(B.Alignment, A.Slots[0]->Live.Begin) <
           std::pair(A.Alignment, B.Slots[0]->Live.Begin);
  });
  return Fields;
}

/// Variables, then saved operands, then awaits.
static std::vector<Field> byRole(ArrayRef<const Slot *> Members) {
  std::vector<Field> Variables, Operands;
  std::vector<const Slot *> Awaits;
  for (const Slot *Each : Members)
    if (Each->Is == Slot::Role::Awaiter)
      Awaits.push_back(Each);
    else
      append_range(Each->Is == Slot::Role::Temporary ? Operands : Variables,
                   packed({Each}));
  append_range(Variables, Operands);
  std::vector<Field> Shared = packed(Awaits);
  stable_sort(Shared, [](const Field &A, const Field &B) {
    return A.Slots[0]->Live.Begin < B.Slots[0]->Live.Begin;
  });
  append_range(Variables, Shared);
  return Variables;
}

Layout fieldsOf(const Coroutine &Planned, Packing Wanted) {
  std::vector<const Slot *> Members;
  for (const Slot &Each : Planned.Slots)
    if (Each.inFrame() && Each.Is != Slot::Role::Parameter && !Each.Within)
      Members.push_back(&Each);
  Layout Result{Wanted == Packing::Compact ? packed(Members) : byRole(Members)};

  // The support keeps 0 and the two highest values for itself.
  size_t Count = Planned.Suspensions.size() + 3;
  Result.StateSize = Count <= 0x100 ? 1 : Count <= 0x10000 ? 2 : 4;
  return Result;
}

void layOut(Coroutine &Planned, Packing Wanted) {
  // A value's layout depends on nothing but its definition.
  Planned.Laid = fieldsOf(Planned, Planned.AsValue ? Packing::Compact : Wanted);
  for (Segment &Each : Planned.Segments)
    Each.IsIndexed = Each.Cleanups.size() > Planned.Limits.ListedCleanups;
}

} // namespace movenext
