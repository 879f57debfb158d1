//===- Builder.cpp - Records steps, slots and lifetimes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

static Step statementStep(Code Text) {
  return {Step::Kind::Statement, {}, std::move(Text)};
}

void Builder::append(Steps More) {
  std::move(More.begin(), More.end(), std::back_inserter(*Out));
}

void Builder::statement(const Code &Text) {
  add(statementStep(withIndices(Text)));
}

void Builder::compound(std::vector<Arm> Arms, Code Tail, bool Sealed) {
  add({Step::Kind::Compound, {}, std::move(Tail), std::move(Arms), Sealed});
}

Steps Builder::collect(Action Fill) {
  Steps Collected;
  SaveAndRestore Redirect(Out, &Collected);
  Fill();
  return Collected;
}

Region Builder::open(TokenRange Range, StringRef GuardName) {
  Region R{Range, GuardName};
  beginSegment(R, Range.Begin);
  return R;
}

void Builder::beginSegment(Region &R, unsigned Begin) {
  R.Current = &Result.Segments.emplace_back();
  R.SegmentBegin = Begin;
  Step Enter{Step::Kind::Enter};
  Enter.Entered = R.Current;
  add(std::move(Enter));
}

void Builder::close(Region &R) {
  ++Clock;
  for (Slot *S : R.Owned) {
    S->Dies = Clock;
    S->LastState = state();
  }
}

Slot &Builder::slot(Slot::Role Is, std::string Name, unsigned Token) {
  Slot &S = Result.Slots.emplace_back();
  S.Owner = &Result;
  S.Is = Is;
  S.Name = std::move(Name);
  S.Token = Token;
  return S;
}

void Builder::own(Slot &S, Region &Owner) {
  S.Born = ++Clock;
  S.FirstState = state() + 1;
  Owner.Owned.push_back(&S);
  if (Element) {
    S.Element = Element;
    S.Holds = Slot::Form::Object;
    ElementSlots.push_back(&S);
  }
}

const std::string &Builder::guardOf(Region &R) {
  if (R.Current->Guard.empty())
    R.Current->Guard = Result.Identifiers.fresh(R.GuardName);
  return R.Current->Guard;
}

void Builder::resetBeforeFork(Region &Owner, const Code &Entry,
                              const Code &Reset) {
  Steps &Before = Forked.Before ? *Forked.Before : *Out;
  Before.push_back(statementStep(Reset));
  Before.push_back(statementStep(guardOf(Owner) + ".add();"));
  Owner.Current->Guarded.push_back(
      {Entry, Forked.Before ? Forked.State : state()});
}

void Builder::guard(Region &Owner, const Code &Entry, const Code &Reset) {
  resetBeforeFork(Owner, Entry, Reset);
  // The reset writes to the slot earlier than the slot's life would say.
  if (Forked.Before && !Owner.Owned.empty()) {
    Slot &S = *Owner.Owned.back();
    S.Born = Forked.Clock;
    S.FirstState = Forked.State + 1;
  }
}

void Builder::fill(Slot &S, const Code &Construction, Region &Owner,
                   bool NeedsEnd) {
  Code Room(Piece::Room, S);
  if (!NeedsEnd)
    return statement(Construction + ";");
  Code Ender = Room;
  if (S.EndsPrivately) {
    std::string Type = Result.Identifiers.fresh("object_type");
    Ender = "mnx::on_end([&] { using " + Type + " = mnx::bare<decltype(" +
            Room + ".get())>; " +
            (Forked.Before ? "if (" + Room + ".filled) " : Code()) + Room +
            "->~" + Type + "(); })";
  }
  if (!Forked.Before) {
    Owner.Current->Guarded.push_back({Ender, state()});
    return statement(guardOf(Owner) + ".add(" + Construction + ");");
  }
  if (Element)
    ElementSlotsToEnd.push_back(&S);
  else
    guard(Owner, Ender, Room + ".reset();");
  if (S.Holds == Slot::Form::Part)
    return statement(Construction + ";");
  S.Conditional = true;
  statement(Room + ".made(" + Construction + ");");
}

void Builder::branch(const Code &Condition, Action Then, Action Else) {
  SaveAndRestore Outermost(Forked, Forked.Before ? Forked
                                                 : Fork{Out, state(), ++Clock});
  Steps Taken = collect(Then);
  Steps Skipped = collect(Else);
  if (Taken.empty() && !Skipped.empty())
    return compound({{"if (!" + Condition + ")", std::move(Skipped)}});
  std::vector<Arm> Arms;
  Arms.push_back({"if (" + Condition + ")", std::move(Taken)});
  if (!Skipped.empty())
    Arms.push_back({"else", std::move(Skipped)});
  if (!Arms[0].Body.empty())
    compound(std::move(Arms));
}

// (f(co_await tasks), ...)
//
//   m.position = 0;
//   if (mnx::each<sizeof...(tasks)>(step, m.position, [&](auto index) {
//     ...
//     f(m.awaiter[index]->await_resume());
//   })) return;
void Builder::eachElement(const Expansion &Pack, Region &Owner, Action Fill) {
  Slot &Position =
      slot(Slot::Role::Control, Result.Identifiers.numbered("position"),
           Pack.Element.Begin - 1);
  Position.Holds = Slot::Form::Plain;
  Position.Type = "unsigned";
  own(Position, Owner);

  SaveAndRestore Outermost(Forked,
                           Forked.Before ? Forked : Fork{Out, state(), Clock});
  Element = &Pack;
  Steps Body = collect(Fill);
  Element = nullptr;

  // A later element's suspension comes after all of an earlier one's steps.
  for (Slot *S : std::exchange(ElementSlots, {})) {
    S->Born = Forked.Clock;
    S->FirstState = Forked.State + 1;
  }
  Code Ends, Resets;
  for (; !ElementSlotsToEnd.empty(); ElementSlotsToEnd.pop_back()) {
    const Slot *S = ElementSlotsToEnd.back();
    Ends += " " + Code(Piece::Room, *S) + ".end();";
    Resets +=
        Code(Resets.empty() ? "" : "\n") + Code(Piece::Rooms, *S) + ".reset();";
  }
  std::string Lambda = "[&](auto " + Pack.Index + ")";
  if (!Ends.empty())
    resetBeforeFork(Owner,
                    "mnx::each_backwards<" + Pack.Size + ">(" + Lambda + " {" +
                        Ends + " })",
                    Resets);

  Code Room(Piece::Room, Position);
  statement(Room + " = 0;");
  compound({{"if (mnx::each<" + Pack.Size + ">(" + Result.Run + ", " + Room +
                 ", " + Lambda,
             std::move(Body)}},
           ")) return;", /*Sealed=*/true);
}

void Builder::unconditionally(Action Fill) {
  SaveAndRestore Outside(ForkOutside, Forked);
  SaveAndRestore Inside(Forked, Fork());
  Fill();
}

void Builder::conditionallyAgain(Action Fill) {
  SaveAndRestore Inside(Forked, ForkOutside);
  Fill();
}

void Builder::suspend(Suspension Point) {
  Point.State = state() + 1;
  Step Suspend{Step::Kind::Suspend};
  Suspend.Suspended = &Result.Suspensions.emplace_back(std::move(Point));
  add(std::move(Suspend));
}

bool Builder::needsIndices(const Code &Text) const {
  return !Text.expansionsOutside(Element).empty();
}

Code Builder::withIndices(const Code &Statement) const {
  Code Wrapped = Statement;
  for (const Expansion *Pack : Statement.expansionsOutside(Element))
    Wrapped = "mnx::with_indices<" + Pack->Size + ">([&](auto... " +
              Pack->Index + ") { " + Wrapped + " });";
  return Wrapped;
}

} // namespace movenext
