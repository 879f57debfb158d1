//===- PlanEdits.cpp - Finds steps of a plan, and adds slots --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PlanEdits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

PlanIndex::PlanIndex(Coroutine &Planned) {
  read(Planned.Plan, /*InHandler=*/false);
  for (Segment &Each : Planned.Segments)
    for (Cleanup &Due : Each.Cleanups)
      if (Due.Is == Cleanup::Kind::Destroy)
        Cleanups[Due.Slots[0]] = &Due;
}

void PlanIndex::read(Steps &Plan, bool InHandler) {
  for (Step &Each : Plan) {
    if (auto *Made = Each.as<step::Construct>()) {
      BySlot[Made->Into] = Made;
      Made->From.Value.forEachPiece([&](const Piece &P) {
        if (P.Is != Piece::Source)
          return;
        auto [Entry, IsNew] = ByEnd.try_emplace(P.Range.End, P.Range, Made);
        if (!IsNew)
          Entry->second.second = nullptr;
      });
    } else if (auto *For = Each.as<step::RangeFor>()) {
      Loops[For->Colon] = For;
    } else if (auto *Await = Each.as<step::Await>()) {
      Suspensions[Await->Point->Range.Begin] = Await->Point;
      if (InHandler)
        InHandlers.insert(Await->Point);
    }
    const auto *Try = Each.as<step::Try>();
    for (auto [Position, Body] : enumerate(Each.Bodies))
      read(Body, InHandler || (Try && Position > 0));
  }
}

step::Construct *PlanIndex::constructionWith(unsigned Token) const {
  auto Found = ByEnd.upper_bound(Token);
  return Found != ByEnd.end() && Found->second.first.contains(Token)
             ? Found->second.second
             : nullptr;
}

Suspension *PlanIndex::suspensionIn(TokenRange Range) const {
  auto Found = Suspensions.lower_bound(Range.Begin);
  return Found != Suspensions.end() && Range.contains(Found->first)
             ? Found->second
             : nullptr;
}

Slot &addSupport(Coroutine &Planned, StringRef Stem, Code Type, Measure Bytes,
                 const Slot *Like) {
  Slot &Added = Planned.Slots.emplace_back();
  Added.Owner = &Planned;
  Added.Stored = Slot::Storage::Support;
  Added.Name = Planned.Identifiers.numbered(Stem);
  Added.Type = std::move(Type);
  Added.Size = alignTo(Bytes.Size, Bytes.Alignment);
  Added.Alignment = Bytes.Alignment;
  Added.Token = Planned.Body.Begin;
  if (Like) {
    const Slot &Whole = Like->Within ? *Like->Within : *Like;
    Added.Token = Like->Token;
    Added.Scope = Whole.Scope;
    Added.Live = Whole.Live;
    Added.Spans = Whole.Spans;
  }
  return Added;
}

void endInRoom(const PlanIndex &Index, const Slot &Result, Slot &Room) {
  if (Slot *Field = Result.Within) {
    if (Field->Await->Operand != &Result)
      return;
    Room.Within = Field;
    Field->Await->Room = &Room;
    Field->Alignment = std::max(Field->Alignment, Room.Alignment);
    Field->Size = alignTo(Field->Size, Field->Alignment) + Room.Size;
    retype(*Field);
  } else if (Cleanup *Due = Index.cleanupOf(Result);
             Due && !Result.Conditional && !Result.EndsPrivately) {
    Due->Room = &Room;
  }
}

} // namespace movenext
