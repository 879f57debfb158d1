//===- Builder.cpp - Appends steps to a plan ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "movenext/Plan/Forms.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

void Builder::add(decltype(Step::Does) Does, std::vector<Steps> Bodies) {
  Step &Added = Out->emplace_back(Step{std::move(Does), std::move(Bodies)});
  if (Added.Bodies.empty() && !Result.Expansions.empty())
    Added.forEachCode([&](const Code &Text) {
      append_range(Added.Expands, Text.expansionsOutside(Element));
    });
}

void Builder::nest(decltype(Step::Does) Does, Steps Body) {
  std::vector<Steps> Bodies;
  Bodies.push_back(std::move(Body));
  add(std::move(Does), std::move(Bodies));
}

void Builder::append(Steps More) {
  std::move(More.begin(), More.end(), std::back_inserter(*Out));
}

Steps Builder::collect(Action Fill) {
  Steps Collected;
  SaveAndRestore Redirect(Out, &Collected);
  Fill();
  return Collected;
}

Scope Builder::open(TokenRange Range, StringRef GuardName) {
  Scope Opened{++Scopes, Range, GuardName};
  beginSegment(Opened, Range.Begin);
  return Opened;
}

void Builder::beginSegment(Scope &In, unsigned Begin) {
  In.Current = &Result.Segments.emplace_back();
  In.SegmentBegin = Begin;
  add(step::Enter{In.Current});
}

void Builder::close(Scope &Ended, bool CleansUp) {
  ++Clock;
  for (Slot *S : Ended.Owned) {
    S->Live.End = Clock;
    S->Spans.Last = state();
  }
  if (!Ended.Owned.empty())
    add(step::Leave{Ended.Number, CleansUp && !Ended.Current->empty()
                                      ? Ended.Current
                                      : nullptr});
}

Slot &Builder::slot(Slot::Role Is, std::string Name, unsigned Token) {
  Slot &S = Result.Slots.emplace_back();
  S.Owner = &Result;
  S.Is = Is;
  S.Name = std::move(Name);
  S.Token = Token;
  return S;
}

Code Builder::typeOf(const Slot &S) {
  Result.NamedTypes.push_back(&S);
  return {Piece::Type, S};
}

Code Builder::alias(const Code &Type, StringRef Name, unsigned Token) {
  Slot &S = slot(Slot::Role::Control, Name.str(), Token);
  S.Stored = Slot::Storage::None;
  S.Type = Type;
  return typeOf(S);
}

void Builder::own(Slot &S, Scope &Owner) {
  assert(!S.Scope && "a slot has one owner");
  S.Scope = Owner.Number;
  S.Live.Begin = ++Clock;
  S.Spans.First = state() + 1;
  Owner.Owned.push_back(&S);
  if (Element) {
    S.Element = Element;
    S.Stored = Slot::Storage::Object;
    ElementSlots.push_back(&S);
  }
}

Segment &Builder::guardOf(Scope &Owner) {
  if (Owner.Current->Guard.empty())
    Owner.Current->Guard = Result.Identifiers.fresh(Owner.GuardName);
  return *Owner.Current;
}

void Builder::enlist(Cleanup Due, Scope &Owner) {
  Segment &Guard = guardOf(Owner);
  Due.AfterState = Forked.Before ? Forked.State : state();
  (Forked.Before ? Forked.Before : Out)
      ->push_back({step::Enlist{&Guard, unsigned(Guard.Cleanups.size())}});
  Guard.Cleanups.push_back(std::move(Due));
}

/// Enlisting a slot marks it as empty, which is earlier than its object begins.
void Builder::liveFromFork(Slot &S) const {
  S.Live.Begin = std::min(S.Live.Begin, Forked.Clock);
  S.Spans.First = std::min(S.Spans.First, Forked.State + 1);
}

void Builder::releaseOnExit(Slot &Allocation, Code Release, Scope &Owner) {
  enlist({Cleanup::Kind::Release, {&Allocation}, 0, std::move(Release)}, Owner);
  if (Forked.Before)
    liveFromFork(Allocation);
}

void Builder::construct(Slot &S, Initializer From, Scope &Owner,
                        bool NeedsCleanup) {
  if (From.namesType())
    Result.NamedTypes.push_back(&S);
  step::Construct Made{&S, std::move(From)};
  if (!NeedsCleanup)
    return add(std::move(Made));

  S.NeedsCleanup = true;
  Cleanup Due{Cleanup::Kind::Destroy, {&S}, state()};
  if (S.EndsPrivately)
    Due.PrivateType = Result.Identifiers.fresh("object_type");
  if (!Forked.Before) {
    Made.Guard = &guardOf(Owner);
    Owner.Current->Cleanups.push_back(std::move(Due));
    return add(std::move(Made));
  }
  if (Element) {
    ElementSlotsToEnd.push_back(&S);
  } else {
    enlist(std::move(Due), Owner);
    liveFromFork(S);
  }
  S.Conditional = S.Stored != Slot::Storage::Part;
  add(std::move(Made));
}

void Builder::branch(const Code &Condition, Action Then, Action Else) {
  SaveAndRestore Outermost(Forked, Forked.Before ? Forked
                                                 : Fork{Out, state(), ++Clock});
  std::vector<Steps> Bodies;
  Bodies.push_back(collect(Then));
  Bodies.push_back(collect(Else));
  Code Test = Bodies[0].empty() ? form::Not(Condition) : Condition;
  erase_if(Bodies, [](const Steps &Body) { return Body.empty(); });
  if (!Bodies.empty())
    add(step::If{{{step::If::Test::Kind::Plain, Test}}}, std::move(Bodies));
}

void Builder::eachElement(const Expansion &Pack, Scope &Owner, Action Fill) {
  assert(!Element && "expansions do not nest");
  Slot &Position =
      slot(Slot::Role::Control, Result.Identifiers.numbered("position"),
           Pack.Element.Begin - 1);
  Position.Stored = Slot::Storage::Plain;
  Position.Type = form::Unsigned();
  own(Position, Owner);

  SaveAndRestore Outermost(Forked,
                           Forked.Before ? Forked : Fork{Out, state(), Clock});
  Element = &Pack;
  Steps Body = collect(Fill);
  Element = nullptr;

  // A later element's suspension comes after all of an earlier one's steps.
  for (Slot *S : std::exchange(ElementSlots, {}))
    liveFromFork(*S);
  if (!ElementSlotsToEnd.empty())
    enlist({Cleanup::Kind::Elements, std::exchange(ElementSlotsToEnd, {})},
           Owner);
  add(step::Assign{{Piece::Storage, Position}, Code::number(0)});
  nest(step::EachElement{&Pack, &Position}, std::move(Body));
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
  add(step::Await{&Result.Suspensions.emplace_back(std::move(Point))});
}

} // namespace movenext
