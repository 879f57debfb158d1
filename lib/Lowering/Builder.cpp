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

Scope Builder::open(TokenRange Range, Scope::Kind Is) {
  Scope Opened{++Scopes, Range, Is};
  Opened.State = state();
  beginSegment(Opened, Range.Begin);
  return Opened;
}

void Builder::beginSegment(Scope &In, unsigned Begin) {
  In.Current = &Result.Segments.emplace_back();
  In.SegmentBegin = Begin;
  add(step::Enter{In.Current});
}

void Builder::close(Scope &Ended, bool CleansUp) {
  nameGuard(Ended);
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

void Builder::nameGuard(Scope &Owner) {
  if (!Owner.Current->Cleanups.empty() && Owner.Current->Guard.empty())
    Owner.Current->Guard = Result.Identifiers.fresh("temporaries");
}

/// That of a full expression may yet be dissolved, and gets its name later.
Segment &Builder::guardOf(Scope &Owner) {
  if (Owner.Is == Scope::Kind::Block && Owner.Current->Guard.empty())
    Owner.Current->Guard = Result.Identifiers.fresh("locals");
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
  // A copy of a value must know whether a branch has filled the slot.
  NeedsCleanup |= Result.AsValue && Forked.Before && !S.IsReference;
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

/// The construction that `S` is, if an await's field could hold its slot.
static step::Construct *asPart(Step &S, const Scope &Owner) {
  using Style = Initializer::Style;
  auto *Made = S.as<step::Construct>();
  return Made && S.Expands.empty() && Made->Into->Scope == Owner.Number &&
                 Made->Into->Is == Slot::Role::Temporary &&
                 Made->Into->Stored == Slot::Storage::Object &&
                 !Made->Into->EndsPrivately && Made->From.Is != Style::Own &&
                 Made->From.Is != Style::Built
             ? Made
             : nullptr;
}

/// `Field` takes over the end of `Part`, and begins when that does.
static void moveInto(Slot &Field, step::Construct &Making) {
  Slot &Part = *Making.Into;
  Making.Guard = nullptr;
  Part.Within = &Field;
  Part.NeedsCleanup = Part.Conditional = false;
  Field.Live.Begin = std::min(Field.Live.Begin, Part.Live.Begin);
  Field.Size += Part.Size;
  Field.Alignment = std::max(Field.Alignment, Part.Alignment);
}

static bool runsSomething(const Step &S) {
  return !S.isSilent() && !S.is<step::Assume>();
}

step::Construct *Builder::lastPart(const Scope &Owner) {
  auto Last = find_if(reverse(*Out), runsSomething);
  return Last == Out->rend() ? nullptr : asPart(*Last, Owner);
}

void Builder::absorbOperand(Slot &Field, Scope &Owner) {
  auto &Making = *find_if(reverse(*Out), runsSomething)->as<step::Construct>();
  if (Making.Into->NeedsCleanup && Element) {
    ElementSlotsToEnd.pop_back();
  } else if (Making.Into->NeedsCleanup) {
    Owner.Current->Cleanups.pop_back();
    if (Forked.Before)
      Forked.Before->pop_back();
  }
  Field.Await->Operand = Making.Into;
  moveInto(Field, Making);
}

const Suspension *Builder::soleAwait(const Scope &Owner, bool Resumed) const {
  auto Running = make_filter_range(reverse(*Out), runsSomething);
  if (state() != Owner.State + 1 || !hasNItemsOrMore(Running, Resumed + 1))
    return nullptr;
  const auto *Await = std::next(Running.begin(), Resumed)->as<step::Await>();
  return Await && Await->Point->Field ? Await->Point : nullptr;
}

Code Builder::lastResidual() const {
  using Style = Initializer::Style;
  auto Last = find_if(reverse(*Out), runsSomething);
  if (Last == Out->rend())
    return {};
  // These two evaluate their value in a lambda.
  const auto *Made = Last->as<step::Construct>();
  Code All;
  if (Made ? !is_contained({Style::MaybeVoid, Style::Deferred}, Made->From.Is)
           : Last->is<step::Evaluate, step::Assign, step::Define>())
    Last->forEachCode([&](const Code &Each) { All += Each; });
  return All;
}

void Builder::dissolveGuard(Scope &Owner) {
  auto Running = make_filter_range(reverse(*Out), runsSomething);
  auto Next = find_if(Running, std::mem_fn(&Step::is<step::Await>));
  TokenRange Awaited = Next->as<step::Await>()->Point->Range;
  auto &Begun = *(++Next)->as<step::Construct>();
  Slot &Field = *Begun.Into;
  std::advance(Next, Field.Await->Operand ? 2 : 1);

  // It takes what its operand makes, and anything earlier that must be ended.
  std::vector<Cleanup> &Due = Owner.Current->Cleanups;
  size_t Left = Due.size() - Field.NeedsCleanup;
  SmallVector<step::Construct *> Parts;
  for (; Next != Running.end() && asPart(*Next, Owner) &&
         Parts.size() < Result.Limits.AwaitTemporaries;
       ++Next) {
    auto *Making = Next->as<step::Construct>();
    if (!Left && !Awaited.contains(Making->Into->Token))
      break;
    Left -= Making->Into->NeedsCleanup;
    Parts.push_back(Making);
  }
  if (Left)
    return;

  for (step::Construct *Each : reverse(Parts)) {
    Field.Await->Temporaries.push_back(Each->Into);
    moveInto(Field, *Each);
  }
  retype(Field);
  Field.Await->CleansUp = true;
  Field.NeedsCleanup = false;
  Begun.Guard = nullptr;
  Due.clear();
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
