//===- Surgery.cpp - Changes to a finished plan ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Surgery.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

void forEachStep(Steps &Plan, function_ref<void(Step &)> Visit) {
  for (Step &Each : Plan) {
    Visit(Each);
    for (Arm &Inner : Each.Arms)
      if (Inner.Reentry.empty())
        forEachStep(Inner.Body, Visit);
  }
}

Slot *filledBy(const Step &Statement) {
  const Piece *Room = find_if(Statement.Text, [](const Piece &P) {
    return P.Is == Piece::Room || P.Is == Piece::Place;
  });
  return Room == Statement.Text.end() ? nullptr : const_cast<Slot *>(Room->Of);
}

static bool holds(const Piece &P, TokenRange Range) {
  return P.Is == Piece::Source && P.Range.contains(Range);
}

bool holds(const Code &Text, TokenRange Range) {
  return any_of(Text, [&](const Piece &P) { return holds(P, Range); });
}

/// `Text`, with `New` for the tokens that it holds in `Range`.
static Code replaced(const Code &Text, TokenRange Range, const Code &New) {
  Code Result;
  for (const Piece &P : Text)
    Result += holds(P, Range) ? splice(P.Range, {{Range, New}}) : Code(P);
  return Result;
}

Slot &addChild(Coroutine &Planned, const std::string &Id, Step &Making,
               const PlacedCall &Call) {
  const Slot &Like = *filledBy(Making);
  Slot &Child = Planned.Slots.emplace_back();
  Child.Owner = &Planned;
  Child.Holds = Slot::Form::Plain;
  Child.Name = Planned.Identifiers.numbered("child");
  Child.Token = Like.Token;
  Child.Type = "mnx::child<" + Id + ">";
  Child.Size = Call.Size;
  Child.Born = Like.Born;
  Child.Dies = Like.Dies;
  Child.FirstState = Like.FirstState;
  Child.LastState = Like.LastState;
  Making.Text =
      replaced(Making.Text, Call.Name,
               Code(Piece::Member, Child) + "function(" + Call.Arguments + ")");
  return Child;
}

void endByCall(Slot &Child) {
  StringRef Type = Child.Type.begin()->Spelling;
  Child.Type = "mnx::far_child" + Type.substr(Type.find('<')).str();
}

void endInstead(Coroutine &Planned, const Slot &Result, const Slot &Child) {
  if (Result.Conditional)
    return;
  for (Segment &Each : Planned.Segments)
    for (Segment::Entry &Entry : Each.Guarded)
      if (Entry.Slot.isSlot() && Entry.Slot.begin()->Of == &Result)
        Entry.Slot = {Piece::Room, Child};
}

} // namespace movenext
