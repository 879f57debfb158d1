//===- PlanEdits.cpp - Changes to a finished plan -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PlanEdits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

void forEachOptimizable(Steps &Plan, function_ref<void(Step &)> Visit) {
  for (Step &Each : Plan) {
    Visit(Each);
    const auto *Try = Each.as<step::Try>();
    for (auto [Position, Body] : enumerate(Each.Bodies))
      if (!Try || Position == 0 || !Try->Handlers[Position - 1].Exception)
        forEachOptimizable(Body, Visit);
  }
}

Slot &addChild(Coroutine &Planned, const std::string &Id,
               step::Construct &Making, const PlacedCall &Call) {
  const Slot &Like = *Making.Into;
  Slot &Child = Planned.Slots.emplace_back();
  Child.Owner = &Planned;
  Child.Stored = Slot::Storage::Child;
  Child.ChildId = Id;
  Child.Name = Planned.Identifiers.numbered("child");
  Child.Token = Like.Token;
  Child.Size = Call.Size;
  Child.Scope = Like.Scope;
  Child.Live = Like.Live;
  Child.Spans = Like.Spans;
  Making.From.Value = Making.From.Value.replaced(
      Call.Name, form::CallInChild(Code(Piece::Member, Child), Call.Arguments));
  return Child;
}

void endInstead(Coroutine &Planned, const Slot &Result, Slot &Child) {
  if (Slot *Field = Result.Within) {
    if (Field->Await->Operand == &Result) {
      Child.Within = Field;
      Field->Await->Child = &Child;
      Field->Size += Child.Size;
      retype(*Field);
    }
    return;
  }
  if (Result.Conditional || Result.EndsPrivately)
    return;
  for (Segment &Each : Planned.Segments)
    for (Cleanup &Due : Each.Cleanups)
      if (Due.Is == Cleanup::Kind::Destroy && Due.Slots[0] == &Result)
        Due.Instead = &Child;
}

} // namespace movenext
