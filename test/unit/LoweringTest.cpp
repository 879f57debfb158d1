//===- LoweringTest.cpp - The lowering's decisions and its ledger ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lowering/Ledger.h"
#include "Lowering/OperandChoice.h"
#include "Plans.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/Expr.h"

using namespace llvm;

namespace movenext::test {
namespace {

TEST(OperandChoice, FollowsTheTable) {
  using F = OperandFacts;
  using First = OperandChoice::First;
  using Then = OperandChoice::Then;
  struct Row {
    std::vector<bool F::*> Facts;
    OperandChoice Wanted;
  };
  const Row Table[] = {
      {{}, {First::Lower}},
      {{&F::Converted}, {First::Lower}},
      {{&F::Early}, {First::Lower}},
      {{&F::Early, &F::Temporary}, {First::Save}},
      {{&F::Early, &F::Converted}, {First::Lower, Then::Convert}},
      {{&F::Early, &F::Temporary, &F::Converted}, {First::Save, Then::Convert}},
      {{&F::Early, &F::Temporary, &F::MayBeVoid}, {First::SaveMaybeVoid}},
      {{&F::Early, &F::Temporary, &F::SometimesImmovable},
       {First::SaveIfMovable}},
      {{&F::Early, &F::Temporary, &F::List}, {First::SaveList, Then::Convert}},
      {{&F::Early, &F::Immovable}, {First::Lower}},
      {{&F::Spilled}, {First::Lower, Then::SaveValue}},
      {{&F::Spilled, &F::PlainValue}, {First::Save}},
      {{&F::Spilled, &F::PlainValue, &F::Immovable}, {First::SpillOperands}},
      {{&F::Spilled, &F::Temporary}, {First::Save}},
      {{&F::Spilled, &F::Temporary, &F::Consumed},
       {First::Save, Then::SaveValue}},
      {{&F::Spilled, &F::Arrows, &F::PlainValue},
       {First::Lower, Then::FollowArrows}},
  };
  for (auto [Number, Each] : enumerate(Table)) {
    OperandFacts Operand;
    for (bool F::*Fact : Each.Facts)
      Operand.*Fact = true;
    EXPECT_TRUE(chooseFor(Operand) == Each.Wanted) << "row " << Number;
  }
}

/// How many losses the ledger finds in a lowering that gave slots to the
/// temporaries in the roles `Kept`, and to no others.
size_t losses(StringRef Source, std::initializer_list<Temporary::Role> Kept) {
  size_t Count = 0;
  parseSource(Prelude + Source.str(), [&](const Parsed &Input) {
    Tokens Stream(Input.Unit);
    WrittenCoroutine Written = discoverCoroutines(Input.Unit.Context).back();
    Facts Known(*Written.Pattern, Written.Instantiations, Stream);
    Ledger Accounts(Known);
    for (SmallVector<const Node *> Open(Known.fullExpressions());
         !Open.empty();) {
      const Node &N = *Open.pop_back_val();
      for (Temporary::Role Is : Kept)
        Accounts.keep(N, Is);
      append_range(Open, make_pointer_range(N.Operands));
    }
    Count = Accounts.audit([](TokenRange) { return true; }).size();
  });
  return Count;
}

TEST(Ledger, RefusesEachHiddenTemporaryThatHasNoSlot) {
  using Role = Temporary::Role;
  const std::string Types = R"(
    struct Held { Held(int = 0); ~Held(); };
    const int &same(const int &);
    struct Converts { Converts(char, const Held & = {}); };
    struct Defaulted { const void *p = &same(1); };
    Park nested(const int & = same(1)), converted(Converts), member(Defaulted);
    Park bound(const Held &);
  )";
  auto Lost = [&](StringRef Operand, std::initializer_list<Role> Kept) {
    return losses(Types + "Job f() { co_await " + Operand.str() + "; }", Kept);
  };
  for (StringRef Each : {"nested()", "converted('c')", "member({})"}) {
    EXPECT_EQ(Lost(Each, {Role::Result, Role::Conversion}), 1U) << Each.str();
    EXPECT_EQ(Lost(Each, {Role::Result, Role::Unwritten}), 0U) << Each.str();
  }
  EXPECT_EQ(Lost("bound(1)", {Role::Result}), 1U);
  EXPECT_EQ(Lost("bound(1)", {Role::Result, Role::Conversion}), 0U);
  EXPECT_EQ(Lost("bound(Held())", {}), 1U);
  EXPECT_EQ(Lost("bound(Held())", {Role::Result}), 0U);
}

TEST(Lowering, SpillsOnlyWhatASuspensionCouldChange) {
  withPlan("int next(); void take(int, int, int);"
           "Job f(int fixed) { take(next(), fixed, co_await Park{}); }",
           [](Coroutine &Planned) {
             EXPECT_EQ(count_if(Planned.Slots,
                                [](const Slot &Each) {
                                  return Each.Is == Slot::Role::Temporary &&
                                         !Each.Within;
                                }),
                       1);
             EXPECT_TRUE(slotNamed(Planned, "temp_1").inFrame());
           });
}

TEST(Lowering, HoistsOnlyWhatLivesAcrossASuspension) {
  withPlan("void use(int);"
           "Job f() { int done = 1, kept = done; co_await Park{}; use(kept); }",
           [](Coroutine &Planned) {
             EXPECT_FALSE(slotNamed(Planned, "done").inFrame());
             EXPECT_TRUE(slotNamed(Planned, "kept").inFrame());
           });
}

} // namespace
} // namespace movenext::test
