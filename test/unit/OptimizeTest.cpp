//===- OptimizeTest.cpp - What the optimiser decides ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Plans.h"
#include "Support.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/StringSet.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace movenext::test {
namespace {

using Strategy = Suspension::Strategy;

constexpr StringLiteral Library = R"(
struct Task {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;
  struct Last : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle h) noexcept { return h.promise().next; }
  };
  struct promise_type {
    Task get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    std::coroutine_handle<> next;
  };
  ~Task() { own.destroy(); }
  bool await_ready() { return false; }
  Handle await_suspend(std::coroutine_handle<> h) { own.promise().next = h; return own; }
  void await_resume() {}
  Handle own;
};
struct Items {
  struct promise_type {
    Items get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  struct Iterator {
    void operator++() { own.resume(); }
    int operator*() { return 0; }
    bool operator!=(int) { return !own.done(); }
    std::coroutine_handle<> own;
  };
  ~Items() { own.destroy(); }
  Iterator begin() { return {own}; }
  int end() { return 0; }
  std::coroutine_handle<> own;
};
)";

void optimizeSource(StringRef Source, function_ref<void(const Program &)> Check,
                    Optimizations Passes = {}) {
  parseSource(Prelude + Library.str() + Source.str(), [&](const Parsed &Input) {
    Tokens Stream(Input.Unit);
    Program Coroutines{&Stream};
    LoweringOptions Options;
    Options.Optimize = true;
    Options.Passes = Passes;
    ASSERT_TRUE(makePlans(Input.Unit, Options, Coroutines));
    Check(Coroutines);
  });
}

/// How the last coroutine of `Source` runs each of its awaits.
std::string awaitsIn(StringRef Source, Optimizations Passes = {}) {
  std::string Result;
  optimizeSource(
      Source,
      [&](const Program &All) {
        for (const Suspension &Point : All.Coroutines.back()->Suspensions) {
          Result += Result.empty() ? "" : ", ";
          Result += Point.Field && Point.Field->Await->Room ? "embedded " : "";
          Result += Point.Runs == Strategy::Standard ? "standard"
                    : Point.Runs == Strategy::Call   ? "call"
                                                     : "complete";
        }
      },
      Passes);
  return Result;
}

const Tuning &tuningOf(const Program &All, StringRef Name) {
  return *(*find_if(All.Coroutines, [&](const auto &Each) {
            return Each->QualifiedName == Name;
          }))->Tuned;
}

constexpr StringLiteral ThreeCallees = R"(
  Task quick() { co_return; }
  Task slow() { co_await Park(); }
  Task unseen();
  Task caller() { co_await quick(); co_await slow(); co_await unseen(); co_await caller(); })";

TEST(Optimize, RunsEachCalleeAsDirectlyAsItCan) {
  EXPECT_EQ(awaitsIn(ThreeCallees),
            "embedded complete, embedded call, call, call");
}

TEST(Optimize, LeavesOutWhatIsSkipped) {
  auto Without = [](Optimization Which) {
    return Optimizations{1U << static_cast<unsigned>(Which)};
  };
  EXPECT_EQ(awaitsIn(ThreeCallees, Without(Optimization::Embed)),
            "complete, call, call, call");
  EXPECT_EQ(awaitsIn(ThreeCallees, Without(Optimization::Direct)),
            "embedded standard, embedded standard, standard, standard");
}

TEST(Optimize, EmbedsNoCalleeThatMayBeInterposed) {
  StringRef Source = R"(
    Task plain() { co_return; }
    [[gnu::visibility("default")]] Task visible() { co_return; }
    [[gnu::visibility("hidden")]] Task hidden() { co_return; }
    inline Task shared() { co_return; }
    Task caller() { co_await plain(); co_await visible(); co_await hidden(); co_await shared(); })";
  EXPECT_EQ(awaitsIn(Source, {0, Interposable::AllButHidden}),
            "call, call, embedded complete, embedded complete");
  EXPECT_EQ(awaitsIn(Source, {0, Interposable::MarkedVisible}),
            "embedded complete, call, embedded complete, embedded complete");
}

TEST(Optimize, FollowsTheFlagsForInterposition) {
  CompilerProfile Compiler;
  Compiler.Macros = {{"__ELF__", " 1"}, {"__PIC__", " 2"}};
  auto With = [&](const std::vector<std::string> &Flags) {
    return interposableSymbols(Compiler, Flags);
  };
  EXPECT_EQ(With({}), Interposable::AllButHidden);
  EXPECT_EQ(With({"-fvisibility=hidden"}), Interposable::MarkedVisible);
  EXPECT_EQ(With({"-fvisibility=hidden", "-fvisibility=default"}),
            Interposable::AllButHidden);
  EXPECT_EQ(With({"-fno-semantic-interposition"}), Interposable::None);
  Compiler.Macros["__PIE__"] = " 2";
  EXPECT_EQ(With({}), Interposable::None);
}

TEST(Optimize, MakesNoCallOverALargeStackFrame) {
  EXPECT_EQ(awaitsIn(R"(
    void fill(char *);
    Task quick() { co_return; }
    Task caller() { { char buffer[9000]; fill(buffer); } co_await quick(); })"),
            "embedded standard");
}

TEST(Optimize, MakesNoOfferInTextThatOtherUnitsShare) {
  Optimizations Shared;
  Shared.Shares = SharedText::All;
  EXPECT_EQ(awaitsIn(ThreeCallees, Shared), "call, call, call, call");
  EXPECT_EQ(awaitsIn(R"(
    auto quick = []() -> Task { co_return; };
    template <class F> Task caller(F f) { co_await f(); }
    auto use = caller(quick);)",
                     Shared),
            "standard");
}

TEST(Optimize, InlinesByWhatABodyDoesAndNotByItsWords) {
  optimizeSource(R"(
    extern "C" int _setjmp(void *) __attribute__((returns_twice));
    // GCC target
    Task wordy(int setjmp_count) { co_return; }
    Task jumps() { _setjmp(nullptr); co_return; }
    __attribute__((optimize("O0"))) Task attributed() { co_return; }
    #pragma GCC push_options
    #pragma GCC optimize("O0")
    Task inside() { co_return; }
    #pragma GCC pop_options
    [[nodiscard, gnu::hot]] Task after([[maybe_unused]] int x) { co_return; })",
                 [](const Program &All) {
                   for (StringRef Name : {"wordy", "after"})
                     EXPECT_TRUE(tuningOf(All, Name).InlinesMoveNext)
                         << Name.str();
                   for (StringRef Name : {"jumps", "attributed", "inside"})
                     EXPECT_FALSE(tuningOf(All, Name).InlinesMoveNext)
                         << Name.str();
                 });
}

TEST(Optimize, NamesTheBodyThatALoopIsLikelyToRun) {
  optimizeSource(R"(
    Items called() { co_yield 1; }
    Items passed() { co_yield 1; }
    void drain(Items all) { for (int each : all) {} }
    void use() { for (int each : called()) {} drain(passed()); })",
                 [](const Program &All) {
                   EXPECT_TRUE(tuningOf(All, "called").Iterated);
                   EXPECT_NE(tuningOf(All, "called").GuessedAs, "");
                   EXPECT_NE(tuningOf(All, "passed").GuessedAs, "");
                 });
}

TEST(Optimize, ForcesNoFunctionThatASpecialOneCalls) {
  auto IsForced = [](const std::string &Attribute) {
    bool Forced = false;
    optimizeSource("Items items() { co_yield 1; }"
                   "void loop() { for (int each : items()) {} }" +
                       Attribute + " Items other() { return items(); }",
                   [&](const Program &All) {
                     Forced = tuningOf(All, "items").TakesOffers;
                   });
    return Forced;
  };
  EXPECT_FALSE(IsForced("[[gnu::optimize(0)]]"));
  EXPECT_TRUE(IsForced(""));
}

TEST(Optimize, StartsAtOnceOnlyWhatDoesNotWait) {
  optimizeSource(
      "Job eager() { co_await Park(); } Task lazy() { co_return; }",
      [](const Program &All) {
        EXPECT_EQ(tuningOf(All, "eager").Starts, Tuning::Start::Eager);
        EXPECT_EQ(tuningOf(All, "lazy").Starts, Tuning::Start::Usual);
      });
}

} // namespace
} // namespace movenext::test
