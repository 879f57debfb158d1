// AsyncLocal.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <functional>

#include "support.h"

namespace test {
namespace {

class AsyncLocal : public OnManualContext {
 protected:
  mn::Task<std::string> change(std::string value, mn::Task<> pause) {
    const std::string inherited = name.get();
    name.set(value);
    co_await pause;
    co_return inherited + ">" + name.get();
  }

  mn::AsyncLocal<std::string> name;
};

TEST_F(AsyncLocal, FlowsDownAndAcrossButNeverBack) {
  EXPECT_EQ(name.get(), "");
  name.set("main");
  const mn::TaskCompletionSource<> source;
  const auto pause = source.task().share();
  auto outer = [&]() -> mn::Task<std::string> {
    std::string log = co_await change("ready", mn::completed_task());
    log += " " + name.get();
    name.set("outer");
    log += " " + co_await change("late", pause);
    co_return log + " " + name.get();
  };
  auto first = outer();
  auto second = change("other", pause);
  EXPECT_EQ(name.get(), "main");
  name.set("changed");
  source.set_result();
  context->drain();
  EXPECT_EQ(first.get(), "main>ready main outer>late outer");
  EXPECT_EQ(second.get(), "main>other");
  EXPECT_EQ(name.get(), "changed");
}

TEST_F(AsyncLocal, ACallThatThrowsChangesNothing) {
  auto fail = [&]() -> mn::Task<> {
    name.set("lost");
    throw Failure("early");
    co_return;
  };
  EXPECT_THROW(fail().get(), Failure);
  mn::completed_task().then([&](mn::Task<>) { name.set("lost"); }).get();
  EXPECT_EQ(name.get(), "");
}

TEST_F(AsyncLocal, FlowsIntoCallbacks) {
  std::string log;
  const auto note = [&] { log += name.get(); };
  const mn::CancellationSource source;
  name.set("a");
  const auto registration = source.token().on_cancel(note);
  auto later = mn::delay(for_ever, source.token()).then([&](mn::Task<>) { note(); });
  mn::run(note).get();
  name.set("b");
  source.cancel();
  context->drain();
  later.get();
  EXPECT_EQ(log, "aaa");
}

struct Turnstile {
  Latch& operator co_await() { return latch; }
  Latch latch;
};

TEST_F(AsyncLocal, FlowsAcrossAnyAwaiterAndInAnyCoroutine) {
  Latch latch;
  Turnstile turnstile;
  std::string log;
  auto ours = [&]() -> mn::Task<> {
    name.set("ours ");
    co_await latch;
    log += name.get();
    co_await turnstile;
    log += name.get();
  };
  auto theirs = [&](mn::Task<> task) -> Foreign {
    co_await task;
    log += name.get();
  };
  name.set("theirs");
  const Foreign running = theirs(ours());
  name.set("resumer");
  latch.waiter.resume();
  turnstile.latch.waiter.resume();
  context->drain();
  EXPECT_EQ(log, "ours ours theirs");
  EXPECT_EQ(name.get(), "resumer");
}

namespace elsewhere {

struct AtLatch {
  bool await_ready() const { return latch.open; }
  void await_suspend(std::coroutine_handle<> handle) const { latch.waiter = handle; }
  void await_resume() const {}
  Latch& latch;
};
AtLatch operator co_await(std::reference_wrapper<Latch> latch) { return {latch}; }

mn::Task<int> keep_across(Latch& latch, const mn::AsyncLocal<int>& number) {
  number.set(1);
  co_await std::ref(latch);
  number.set(number.get() + 1);
  co_return number.get();
}

}  // namespace elsewhere

TEST_F(AsyncLocal, FlowsAcrossAnOperatorThatOnlyTheAwaitCanSee) {
  const mn::AsyncLocal<int> number(10);
  Latch latch;
  auto task = elsewhere::keep_across(latch, number);
  latch.waiter.resume();
  EXPECT_EQ(task.get(), 2);
  latch.open = true;
  EXPECT_EQ(elsewhere::keep_across(latch, number).get(), 2);
  EXPECT_EQ(number.get(), 10);
}

TEST_F(AsyncLocal, AValueEndsWithTheLastCodeThatSeesIt) {
  const Census census;
  const mn::AsyncLocal<Census::Token> held;
  auto hold = [&]() -> mn::Task<> {
    held.set(census.token());
    held.set(census.token());
    co_await mn::yield_now();
  };
  const auto task = hold();
  EXPECT_EQ(census.alive(), 1);
  context->drain();
  EXPECT_TRUE(task.is_completed());
  EXPECT_EQ(census.alive(), 0);
}

}  // namespace
}  // namespace test
