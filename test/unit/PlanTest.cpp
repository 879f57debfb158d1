//===- PlanTest.cpp - The plan, its verifier and its layout ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Plans.h"
#include "movenext/Layout/Layout.h"
#include "movenext/Plan/Forms.h"
#include "movenext/Plan/Invariants.h"
#include "movenext/Plan/Print.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext::test {
namespace {

constexpr StringRef TwoScopes = R"(
  struct Held { ~Held(); int n; };
  void use(int);
  Job f() {
    Held outer, second;
    { Held early; co_await Park{}; use(early.n); }
    { Held late; co_await Park{}; use(late.n); }
    use(outer.n);
  })";

/// What the verifier says of the plan once `Plant` has damaged it.
std::string planted(function_ref<void(Coroutine &)> Plant) {
  std::vector<std::string> Messages;
  withPlan(TwoScopes, [&](Coroutine &Planned) {
    Plant(Planned);
    for (const Violation &Each : checkInvariants(Planned))
      Messages.push_back(Each.Message);
  });
  return join(Messages, "\n");
}

Segment &guardOf(Coroutine &Planned, StringRef First) {
  return *find_if(Planned.Segments, [&](const Segment &Each) {
    return !Each.Cleanups.empty() && Each.Cleanups[0].Slots[0]->Name == First;
  });
}

#define EXPECT_MENTIONS(Text, Part)                                            \
  EXPECT_PRED2([](StringRef A, StringRef B) { return A.contains(B); }, Text,   \
               Part)

TEST(Invariants, HoldOfALoweredAndLaidOutPlan) {
  EXPECT_EQ(planted([](Coroutine &Planned) { layOut(Planned); }), "");
}

TEST(Invariants, CatchALiveRangeThatEndsEarly) {
  EXPECT_MENTIONS(planted([](Coroutine &Planned) {
                    slotNamed(Planned, "outer").Live.End =
                        slotNamed(Planned, "late").Live.Begin;
                  }),
                  "'late' may share storage with 'outer'");
}

TEST(Invariants, CatchASlotThatMissesAState) {
  EXPECT_EQ(planted([](Coroutine &Planned) {
              slotNamed(Planned, "outer").Spans.Last = 1;
            }),
            "'outer' is not kept in every state that it must survive");
  EXPECT_EQ(planted([](Coroutine &Planned) {
              slotNamed(Planned, "early").OnStack = true;
            }),
            "'early' is not kept in every state that it must survive");
}

TEST(Invariants, CatchCleanupsInTheWrongOrder) {
  EXPECT_MENTIONS(planted([](Coroutine &Planned) {
                    auto &Cleanups = guardOf(Planned, "outer").Cleanups;
                    std::swap(Cleanups[0], Cleanups[1]);
                  }),
                  "'outer' is not cleaned up in the reverse order");
}

TEST(Invariants, CatchAMissingOrMistimedCleanup) {
  EXPECT_MENTIONS(planted([](Coroutine &Planned) {
                    guardOf(Planned, "outer").Cleanups.pop_back();
                  }),
                  "'second' has no cleanup in its guard");
  EXPECT_EQ(planted([](Coroutine &Planned) {
              guardOf(Planned, "late").Cleanups[0].AfterState = 0;
            }),
            "'late' is cleaned up in other states than it is alive in");
}

TEST(Invariants, CatchAUseOutsideTheLifeOfASlot) {
  auto UseAwaiter = [](Coroutine &Planned) {
    return Step{
        step::Evaluate{{Piece::Value, slotNamed(Planned, "awaiter_1")}}};
  };
  EXPECT_MENTIONS(planted([&](Coroutine &Planned) {
                    Planned.Plan.insert(Planned.Plan.begin(),
                                        UseAwaiter(Planned));
                  }),
                  "'awaiter_1' is used before it is constructed");
  EXPECT_MENTIONS(planted([&](Coroutine &Planned) {
                    Planned.Plan.push_back(UseAwaiter(Planned));
                  }),
                  "'awaiter_1' is used after the end of its scope");
}

TEST(Invariants, CatchAStepBeforeAnAwaitThatHasNoGuard) {
  std::vector<Violation> Found;
  withPlan("Job f() { co_await Park{}; }", [&](Coroutine &Planned) {
    auto Await = find_if(Planned.Plan, std::mem_fn(&Step::is<step::Await>));
    Planned.Plan.insert(std::next(Await), Step{step::Evaluate{"g()"}});
    Found = checkInvariants(Planned);
  });
  ASSERT_EQ(Found.size(), 1U);
  EXPECT_EQ(Found[0].Message,
            "'awaiter_1' has no guard, and is not resumed at once");
}

TEST(Invariants, CatchAWrongLayout) {
  EXPECT_MENTIONS(planted([](Coroutine &Planned) {
                    Planned.Laid = {{{{&slotNamed(Planned, "outer"),
                                       &slotNamed(Planned, "early")}}}};
                  }),
                  "'early' may share storage with 'outer'");
  EXPECT_MENTIONS(planted([](Coroutine &Planned) { Planned.Laid.emplace(); }),
                  "'outer' does not have exactly one field");
}

std::string fieldsUnder(Packing Wanted) {
  std::vector<std::string> Fields;
  withPlan(TwoScopes, [&](Coroutine &Planned) {
    for (const Field &Each : fieldsOf(Planned, Wanted).Fields)
      Fields.push_back(join(
          map_range(Each.Slots, [](const Slot *S) { return S->Name; }), " "));
  });
  return join(Fields, ", ");
}

TEST(Layout, SharesStorageOnlyBetweenSlotsThatNeverMeet) {
  EXPECT_EQ(fieldsUnder(Packing::Compact),
            "outer, second, early late, awaiter_1 awaiter_2");
}

TEST(Layout, SharesOnlyBetweenAwaitsForAReader) {
  EXPECT_EQ(fieldsUnder(Packing::Readable),
            "outer, second, early, late, awaiter_1 awaiter_2");
}

TEST(Layout, ChoosesAGuardByTheThresholds) {
  withPlan(TwoScopes, [](Coroutine &Planned) {
    auto IsIndexedUnder = [&](unsigned Cleanups) {
      Planned.Limits.ListedCleanups = Cleanups;
      layOut(Planned);
      return guardOf(Planned, "outer").IsIndexed;
    };
    EXPECT_FALSE(IsIndexedUnder(2));
    EXPECT_TRUE(IsIndexedUnder(1));
  });
}

TEST(Code, FindsAndReplacesTokensInsideAForm) {
  Code Whole = form::AsBool(form::Paren(TokenRange{10, 14}));
  EXPECT_TRUE(Whole.holds({11, 12}));
  Code Changed = Whole.replaced({11, 12}, "other");
  EXPECT_FALSE(Changed.holds({11, 12}));
  EXPECT_TRUE(Changed.holds({12, 14}));
  EXPECT_TRUE(Whole.holds({11, 12}));
}

TEST(Names, AvoidTheUsersNamesAndMacros) {
  Names Used([](StringRef Name) { return Name == "temp_1"; });
  Used.noteWritten("step", 7);
  EXPECT_EQ(Used.fresh("step"), "step_2");
  EXPECT_EQ(Used.numbered("temp"), "temp_2");
  EXPECT_EQ(Used.member("step"), "step");
  EXPECT_TRUE(Used.occursIn("step", {7, 8}));
  EXPECT_FALSE(Used.occursIn("step", {8, 20}));
}

TEST(Print, ShowsSlotsAndSteps) {
  withPlan("Job f() { while (co_await Park{}) {} }", [](Coroutine &Planned) {
    std::string Text = printPlan(Planned, [](TokenRange) { return "_"; });
    EXPECT_MENTIONS(Text, "slot operand_1: temporary object `_`");
    EXPECT_MENTIONS(Text, "  for\n"
                          "    construct operand_1 typed `_`\n"
                          "    construct awaiter_1 await\n"
                          "    await 1 standard %awaiter_1\n");
  });
}

} // namespace
} // namespace movenext::test
