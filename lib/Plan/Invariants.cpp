//===- Invariants.cpp - The verifier of plans -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Invariants.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace movenext {
namespace {

/// A place in the plan: how many steps and suspensions come before it.
struct Moment {
  unsigned Step = 0;
  unsigned State = 0;
};

/// What the steps do with one slot.
struct Usage {
  Moment First, Last;
  bool Constructed = false;
  /// Its object was used before any step had constructed it.
  bool UsedEarly = false;
  bool Guarded = false;
};

class Verifier {
public:
  explicit Verifier(const Coroutine &Planned) : Planned(Planned) {}

  std::vector<Violation> run() {
    steps(Planned.Plan);
    for (const Segment &Each : Planned.Segments)
      for (const Cleanup &Unmatched : drop_begin(Each.Cleanups, Due[&Each]))
        report(*Unmatched.Slots[0], "has a cleanup, but no construction");
    std::vector<const Slot *> InFrame;
    for (const Slot &Each : Planned.Slots) {
      if (!Used.contains(&Each))
        continue;
      checkSlot(Each);
      if (Each.inFrame() && !Each.Within)
        InFrame.push_back(&Each);
    }
    checkLiveRanges(InFrame);
    if (Planned.Laid)
      checkLayout(InFrame);
    return std::move(Found);
  }

private:
  void report(const Slot &S, const Twine &Problem) {
    Found.push_back({S.Token, ("'" + S.Name + "' " + Problem).str()});
  }

  Usage *touch(const Slot &S) {
    if (S.Within)
      touch(*S.Within);
    if (S.Owner != &Planned || !S.hasStorage() || S.Is == Slot::Role::Parameter)
      return nullptr;
    Usage &Known = Used.try_emplace(&S, Usage{Now, Now}).first->second;
    Known.Last = Now;
    return &Known;
  }

  void use(const Piece &P) {
    if (P.Is == Piece::Source)
      for (auto Named = Planned.Mentions.lower_bound(P.Range.Begin);
           Named != Planned.Mentions.end() && Named->first < P.Range.End;
           ++Named)
        touch(*Named->second);
    if (!P.Of || P.Is == Piece::Type)
      return;
    if (Usage *Known = touch(*P.Of))
      Known->UsedEarly |= !Known->Constructed &&
                          P.Of->Stored == Slot::Storage::Object &&
                          P.Of->Is != Slot::Role::Local;
  }

  /// The next cleanup of `Guard` becomes due, and must be that of `First`.
  void match(const Segment &Guard, const Slot &First) {
    unsigned &Next = Due[&Guard];
    if (Next == Guard.Cleanups.size())
      return report(First, "has no cleanup in its guard");
    const Cleanup &Expected = Guard.Cleanups[Next++];
    if (Expected.Slots[0] != &First)
      return report(First, "is not cleaned up in the reverse order of "
                           "construction");
    if (Expected.AfterState != Now.State)
      report(First, "is cleaned up in other states than it is alive in");
    for (const Slot *Each : Expected.Slots)
      if (Usage *Known = touch(*Each))
        Known->Guarded = true;
  }

  /// A field that cleans up by itself does so in await_resume, so nothing may
  /// run between its suspension and that.
  void checkResumed(const Step &S) {
    if (Unresumed && !S.isSilent() && !S.is<step::Assume>()) {
      bool Resumes = false;
      S.forEachCode(
          [&](const Code &Text) { Resumes |= Text.uses(*Unresumed); });
      if (!Resumes)
        report(*Unresumed, "has no guard, and is not resumed at once");
      Unresumed = nullptr;
    }
    if (const auto *Waiting = S.as<step::Await>();
        Waiting && Waiting->Point->cleansUp())
      Unresumed = Waiting->Point->Field;
  }

  void visit(const Step &S) {
    ++Now.Step;
    auto UseAll = [&](const Code &Text) {
      Text.forEachPiece([&](const Piece &P) { use(P); });
    };
    S.forEachCode(UseAll);
    if (const auto *Made = S.as<step::Construct>()) {
      if (Made->Guard)
        match(*Made->Guard, *Made->Into);
      if (Usage *Known = touch(*Made->Into)) {
        Known->Constructed = true;
        Known->UsedEarly &= Made->From.Is != Initializer::Style::Built;
      }
    } else if (const auto *Early = S.as<step::Enlist>()) {
      if (Early->Cleanup < Early->Guard->Cleanups.size())
        match(*Early->Guard, *Early->Guard->Cleanups[Early->Cleanup].Slots[0]);
    } else if (const auto *Leaving = S.as<step::Leave>()) {
      ScopeEnds[Leaving->Scope] = Now;
    } else if (const auto *Waiting = S.as<step::Await>()) {
      if (Waiting->Point->State != ++Now.State)
        Found.push_back({Waiting->Point->Range.Begin,
                         "the states are not in the order of the steps"});
      Suspending.push_back(
          Suspending.back() +
          (Waiting->Point->Runs != Suspension::Strategy::Complete));
      S.forEachCode(UseAll);
    }
  }

  void steps(const Steps &List) {
    for (const Step &Each : List) {
      checkResumed(Each);
      visit(Each);
      Moment Head = Now;
      for (const Steps &Body : Each.Bodies)
        steps(Body);
      // A later element suspends after all of an earlier one's steps.
      if (const auto *Elements = Each.as<step::EachElement>())
        for (auto &[S, Known] : Used)
          if (S->Element == Elements->Pack && Known.First.Step > Head.Step)
            Known.First = Head;
    }
  }

  /// Until when something may look at the storage of `S`. A pointer to it may
  /// have been kept, unless the plan says that it is done with early.
  Moment endOf(const Slot &S) const {
    Moment Last = Used.lookup(&S).Last, End = ScopeEnds.lookup(S.Scope);
    bool IsDeadEarly = S.OnStack && S.Is == Slot::Role::Local &&
                       S.Stored == Slot::Storage::Plain;
    return IsDeadEarly || Last.Step > End.Step ? Last : End;
  }

  void checkSlot(const Slot &S) {
    Usage Known = Used.lookup(&S);
    if (Known.UsedEarly)
      report(S, "is used before it is constructed");
    if (S.NeedsCleanup && !Known.Guarded)
      report(S, "is constructed, but never cleaned up");
    auto End = ScopeEnds.find(S.Scope);
    if (End == ScopeEnds.end())
      return report(S, "belongs to no scope");
    // A condition is tested just after its full expression.
    if (Known.Last.Step > End->second.Step + (S.NeedsCleanup ? 0 : 1))
      report(S, "is used after the end of its scope");

    States Needed{Known.First.State + 1, endOf(S).State};
    if (Needed.empty() ||
        Suspending[Needed.Last] == Suspending[Needed.First - 1])
      return;
    if (!S.inFrame() || !S.Spans.contains(Needed.First) ||
        !S.Spans.contains(Needed.Last))
      report(S, "is not kept in every state that it must survive");
  }

  void checkApart(const Slot &Earlier, const Slot &Later) {
    if (endOf(Earlier).Step >= Used.lookup(&Later).First.Step)
      report(Later, "may share storage with '" + Earlier.Name +
                        "' while both are alive");
  }

  /// Layout may put together any two slots whose live ranges do not overlap.
  void checkLiveRanges(std::vector<const Slot *> ByBegin) {
    std::vector<const Slot *> ByEnd = ByBegin;
    stable_sort(ByBegin,
                [](auto *A, auto *B) { return A->Live.Begin < B->Live.Begin; });
    stable_sort(ByEnd,
                [](auto *A, auto *B) { return A->Live.End < B->Live.End; });
    const Slot *Latest = nullptr;
    auto Ended = ByEnd.begin();
    for (const Slot *Each : ByBegin) {
      for (; Ended != ByEnd.end() && (*Ended)->Live.End <= Each->Live.Begin;
           ++Ended)
        if (!Latest || endOf(**Ended).Step > endOf(*Latest).Step)
          Latest = *Ended;
      if (Latest)
        checkApart(*Latest, *Each);
    }
  }

  void checkLayout(ArrayRef<const Slot *> InFrame) {
    DenseMap<const Slot *, unsigned> Count;
    for (const Field &Each : Planned.Laid->Fields) {
      const Slot *Previous = nullptr;
      for (const Slot *Member : Each.Slots) {
        ++Count[Member];
        if (!Used.contains(Member))
          continue;
        if (Previous)
          checkApart(*Previous, *Member);
        Previous = Member;
      }
    }
    for (const Slot *Each : InFrame)
      if (Count[Each] != 1)
        report(*Each, "does not have exactly one field");
  }

  const Coroutine &Planned;
  Moment Now;
  const Slot *Unresumed = nullptr;
  DenseMap<const Slot *, Usage> Used;
  DenseMap<unsigned, Moment> ScopeEnds;
  /// How many of each guard's cleanups have become due.
  DenseMap<const Segment *, unsigned> Due;
  /// For each state, how many up to it can really suspend.
  std::vector<unsigned> Suspending = {0};
  std::vector<Violation> Found;
};

} // namespace

std::vector<Violation> checkInvariants(const Coroutine &Planned) {
  return Verifier(Planned).run();
}

} // namespace movenext
