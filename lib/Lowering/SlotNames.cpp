//===- SlotNames.cpp - What the unnamed slots are called ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SlotNames.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

using Expressions = DenseMap<const Slot *, TokenRange>;

/// From the first to the last of the user's tokens that went into `Value`.
static TokenRange originOf(const Code &Value, const Expressions &Known) {
  TokenRange All;
  Value.forEachPiece([&](const Piece &P) {
    TokenRange Own = P.Is == Piece::Source ? P.Range : Known.lookup(P.Of);
    if (All.empty())
      All = Own;
    else if (!Own.empty())
      All = {std::min(All.Begin, Own.Begin), std::max(All.End, Own.End)};
  });
  return All;
}

static std::string wantedName(const Slot &S, unsigned State) {
  if (!S.Within)
    return "awaiter_" + std::to_string(State);
  const auto &All = S.Within->Await->Temporaries;
  size_t Position = find(All, &S) - All.begin();
  return Position == All.size() ? "operand_" + std::to_string(State)
                                : "temp_" + std::to_string(State) + "_" +
                                      std::to_string(Position + 1);
}

void nameSlots(Coroutine &Planned) {
  Expressions Known;
  DenseMap<const Slot *, unsigned> StateOf;
  auto Note = [&](const Slot *S, const Code &Value) {
    if (S && S->Name.empty())
      Known[S] = originOf(Value, Known);
  };
  forEachStep(Planned.Plan, [&](const Step &Each) {
    if (const auto *Made = Each.as<step::Construct>())
      Note(Made->Into, Made->From.Value);
    else if (const auto *Assigned = Each.as<step::Assign>())
      Note(Assigned->Target.slot(), Assigned->Value);
    else if (const auto *Await = Each.as<step::Await>())
      Await->Point->Awaiter.forEachPiece([&](const Piece &P) {
        if (!P.Of)
          return;
        Known[P.Of] = Await->Point->Range;
        StateOf[P.Of] = Await->Point->State;
      });
  });

  for (Slot &Each : Planned.Slots) {
    if (!Each.Name.empty())
      continue;
    Each.Expression = Known.lookup(&Each);
    unsigned State = StateOf.lookup(Each.Within ? Each.Within : &Each);
    Each.Name =
        State ? Planned.Identifiers.fresh(wantedName(Each, State))
              : Planned.Identifiers.numbered(
                    Each.Is == Slot::Role::Control ? "condition" : "temp");
  }
}

} // namespace movenext
