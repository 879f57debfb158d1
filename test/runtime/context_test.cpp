// Contexts, the event loop, deadlocks, async void, progress, and other people's awaiters.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <array>
#include <coroutine>

#include "support.h"

namespace test {
namespace {

using Context = OnManualContext;
using Deadlock = OnManualContext;
using AsyncVoid = OnManualContext;

mn::Task<bool> has_context_after(mn::Task<> task, bool on_this_context) {
  co_await task.configure_await(on_this_context);
  co_return mn::SynchronizationContext::current() != nullptr;
}

TEST_F(Context, AnAwaitResumesOnItsContext) {
  const mn::TaskCompletionSource<> source;
  auto task = has_context_after(source.task(), true);
  mn::SynchronizationContext::set_current(nullptr);
  std::thread([&] { source.set_result(); }).join();
  EXPECT_FALSE(task.is_completed());
  EXPECT_EQ(context->drain(), 1);
  EXPECT_TRUE(task.get());
  EXPECT_EQ(mn::SynchronizationContext::current(), nullptr);
}

TEST_F(Context, ConfigureAwaitFalseLeavesIt) {
  const mn::TaskCompletionSource<> source;
  auto task = has_context_after(source.task(), false);
  source.set_result();
  EXPECT_FALSE(task.get());
  EXPECT_TRUE(has_context_after(mn::completed_task(), false).get());
}

TEST_F(Context, YieldNowTakesTurns) {
  std::string log;
  auto count = [&](char name) -> mn::Task<> {
    for (int i = 0; i < 3; ++i) {
      log += name;
      co_await mn::yield_now();
    }
  };
  count('a').detach();
  count('b').detach();
  EXPECT_EQ(context->drain(), 6);
  EXPECT_EQ(log, "ababab");
}

TEST_F(Context, ProgressCallsBackWhereItWasMade) {
  std::vector<int> seen;
  const mn::Progress<int> progress([&](int value) { seen.push_back(value); });
  mn::run([progress] {
    progress.report(1);
    progress.report(2);
  }).get();
  EXPECT_TRUE(seen.empty());
  context->drain();
  EXPECT_EQ(seen, (std::vector{1, 2}));
}

mn::Task<int> pass(Latch& latch) { co_return co_await latch; }

TEST_F(Context, AUsersAwaiterDecidesWhereToResume) {
  Latch latch;
  auto task = pass(latch);
  latch.waiter.resume();
  EXPECT_EQ(task.get(), 42);
  latch.open = true;
  EXPECT_EQ(pass(latch).get(), 42);
}

TEST_F(Context, AUsersAwaiterMayDestroyTheFunction) {
  Latch latch;
  auto task = pass(latch);
  latch.waiter.destroy();
  EXPECT_THROW(task.get(), mn::BrokenPromise);
}

struct Door {
  struct Awaiter : std::suspend_always {
    void await_suspend(std::coroutine_handle<> handle) const { *waiter = handle; }
    std::coroutine_handle<>* waiter;
  };
  Awaiter operator co_await() { return {{}, &waiter}; }
  std::coroutine_handle<> waiter;
};

TEST_F(Context, AnAwaitableMayHaveAnOperator) {
  Door door;
  auto enter = [&]() -> mn::Task<> { co_await door; };
  auto task = enter();
  EXPECT_FALSE(task.is_completed());
  door.waiter.resume();
  EXPECT_TRUE(task.is_completed());
}

struct Direct : std::suspend_never {
  static const char* await_resume() { return "direct"; }
};
struct Through : std::suspend_never {
  static const char* await_resume() { return "operator"; }
};
struct WithMember : Direct {
  Through operator co_await() const { return {}; }
};
struct WithFriend : Direct {
  friend Through operator co_await(WithFriend) { return {}; }
};
struct ForRvalues : Direct {
  Through operator co_await() && { return {}; }
};

namespace unrelated {

Through operator co_await(const std::suspend_always&) { return {}; }
mn::Task<> operator co_await(std::chrono::milliseconds time) { return mn::delay(time); }

mn::Task<std::string> find_operators() {
  co_await moment;
  co_return co_await std::suspend_always();
}

}  // namespace unrelated

TEST(Await, AnOperatorComesBeforeTheOperandsOwnMembers) {
  auto find = []() -> mn::Task<std::string> {
    ForRvalues named;
    std::string log = co_await WithMember();
    log += co_await WithFriend();
    log += co_await named;
    co_return log + co_await ForRvalues();
  };
  EXPECT_EQ(find().get(), "operatoroperatordirectoperator");
  EXPECT_EQ(unrelated::find_operators().get(), "operator");
}

Foreign add_up(mn::Task<int> task, mn::SharedTask<int> shared, int& sum) {
  sum += co_await task;
  co_await mn::yield_now();
  sum += co_await shared;
}

TEST_F(Context, AnotherLibrarysCoroutineCanAwait) {
  const mn::TaskCompletionSource<int> first;
  const mn::TaskCompletionSource<int> second;
  int sum = 0;
  const Foreign running = add_up(first.task(), second.task().share(), sum);
  first.set_result(1);
  EXPECT_EQ(context->drain(), 2);
  second.set_result(2);
  EXPECT_EQ(context->drain(), 1);
  EXPECT_EQ(sum, 3);
}

template <class Awaitable>
Foreign count_after(Awaitable& awaitable, int& count) {
  co_await awaitable;
  ++count;
}

TEST_F(Context, AnotherLibrarysCoroutineMayBeDestroyedWhileItWaits) {
  int count = 0;
  for (const bool is_queued : {false, true}) {
    const std::vector<mn::TaskCompletionSource<int>> sources(2);
    auto task = sources[0].task();
    const auto shared = sources[1].task().share();
    auto pause = [&]() -> Foreign {
      co_await mn::yield_now();
      ++count;
    };
    {
      const std::array waiting{count_after(task, count), count_after(shared, count), pause()};
      for (const auto& source : sources)
        if (is_queued) source.set_result(1);
    }
    for (const auto& source : sources) source.try_set_result(1);
    context->drain();
    EXPECT_EQ(task.get() + shared.get(), 2);
  }
  EXPECT_EQ(count, 0);
}

TEST_F(Context, OurOwnMayBeToo) {
  for (const bool is_queued : {false, true}) {
    const mn::TaskCompletionSource<> source;
    Latch latch;
    auto wait = [&]() -> mn::Task<> {
      co_await latch;
      co_await source.task();
      ADD_FAILURE();
    };
    auto task = wait();
    latch.waiter.resume();
    if (is_queued) source.set_result();
    latch.waiter.destroy();
    source.try_set_result();
    context->drain();
    EXPECT_THROW(task.get(), mn::BrokenPromise);
  }
}

TEST(ContextThatThrows, FailsTheTaskThatWasToResumeOnIt) {
  struct Closed : mn::SynchronizationContext {
    void post(std::function<void()>) override { throw Failure("closed"); }
  };
  const UnobservedCount unobserved;
  const mn::TaskCompletionSource<int> source;
  mn::SynchronizationContext::set_current(std::make_shared<Closed>());
  auto task = plus_one(source.task());
  mn::SynchronizationContext::set_current(nullptr);
  source.set_result(1);
  EXPECT_THROW(task.get(), mn::BrokenPromise);
  EXPECT_EQ(unobserved.get(), 1);
}

mn::detail::AsyncVoid fail_after(mn::Task<> task) {
  co_await task.configure_await(false);
  throw Failure("from async void");
}

TEST_F(AsyncVoid, RethrowsOnTheContextWhereItStarted) {
  fail_after(mn::delay(moment));
  EXPECT_THROW(await_condition([&] { return context->drain() > 0; }), Failure);
}

TEST(AsyncVoidDeathTest, EndsTheProgramIfThereWasNoContext) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(fail_after(mn::completed_task()), "from async void");
}

TEST(EventLoop, RunsAFunctionAndItsContinuationsOnThisThread) {
  mn::EventLoop loop;
  const auto thread = loop.run([]() -> mn::Task<std::thread::id> {
    co_await mn::delay(moment);
    co_await mn::run([] {});
    co_return std::this_thread::get_id();
  });
  EXPECT_EQ(thread, std::this_thread::get_id());
  EXPECT_EQ(mn::SynchronizationContext::current(), nullptr);
  EXPECT_EQ(loop.run([] { return 3; }), 3);
  EXPECT_THROW(loop.run([] { return mn::from_exception(failure()); }), Failure);
}

TEST(EventLoop, CanRunAgainAfterPostedWorkThrows) {
  mn::EventLoop loop;
  EXPECT_THROW(loop.run([] { fail_after(mn::completed_task()); }), Failure);
  EXPECT_EQ(loop.run([] { return plus_one(mn::run([] { return 1; })); }), 2);
}

TEST(EventLoop, FailsTheTasksThatOutliveIt) {
  const mn::TaskCompletionSource<int> source;
  mn::Task<int> task;
  mn::EventLoop().run([&] { task = plus_one(plus_one(source.task())); });
  source.set_result(1);
  EXPECT_THROW(task.get(), mn::BrokenPromise);
}

/// Makes tasks that can resume only on the current context.
class Stuck {
 public:
  explicit Stuck(ManualContext& context) : context_(context) {}
  Stuck(const Stuck&) = delete;
  Stuck& operator=(const Stuck&) = delete;
  ~Stuck() {
    source_.set_result(0);
    context_.drain();
  }

  mn::Task<int> task() const { return plus_one(shared_); }

 private:
  ManualContext& context_;
  mn::TaskCompletionSource<int> source_;
  mn::SharedTask<int> shared_ = source_.task().share();
};

TEST_F(Deadlock, NamesTheFunctionItsLineAndTheCure) {
  const Stuck stuck(*context);
  auto task = stuck.task();
  const std::string message = message_of<mn::DeadlockError>([&] { task.get(); });
  for (const char* part : {"plus_one", "support.h:", "configure_await(false)"})
    EXPECT_NE(message.find(part), std::string::npos) << message;
  EXPECT_TRUE(task.valid());
}

TEST_F(Deadlock, IsFoundAtAnyDepthAndThroughCombinators) {
  const Stuck stuck(*context);
  EXPECT_THROW(plus_one_anywhere(plus_one_anywhere(stuck.task())).wait(), mn::DeadlockError);
  EXPECT_THROW(stuck.task().share().wait(), mn::DeadlockError);
  EXPECT_THROW(mn::when_all(stuck.task(), mn::delay(moment)).wait(), mn::DeadlockError);
  const mn::TaskCompletionSource<> never;
  EXPECT_THROW(mn::when_all(stuck.task(), never.task()).wait(), mn::DeadlockError);
  never.set_result();
  EXPECT_THROW(mn::when_any(stuck.task(), stuck.task()).wait(), mn::DeadlockError);
  EXPECT_THROW(mn::with_task_group([&](auto& group) { group.add(stuck.task()); }).wait(),
               mn::DeadlockError);
  EXPECT_THROW(mn::with_timeout(for_ever, [&](const auto&) { return stuck.task(); }).wait(),
               mn::DeadlockError);
}

TEST_F(Deadlock, IsFoundWhenTheContinuationIsAlreadyQueued) {
  auto pause = []() -> mn::Task<> { co_await mn::yield_now(); };
  auto task = pause();
  EXPECT_THROW(task.wait(), mn::DeadlockError);
  context->drain();
  EXPECT_NO_THROW(task.get());
}

TEST_F(Deadlock, IsFoundWhenItArisesAfterTheWaitBegan) {
  const Stuck stuck(*context);
  auto late = [](mn::Task<int> task) -> mn::Task<int> {
    co_await mn::delay(20 * moment).configure_await(false);
    co_return co_await task;
  };
  EXPECT_THROW(late(stuck.task()).wait(), mn::DeadlockError);
}

TEST_F(Deadlock, IsFoundThroughABlockedPoolThread) {
  mn::Task<int> job;
  {
    const Stuck stuck(*context);
    job = mn::run([task = stuck.task()]() mutable { return task.get(); });
    EXPECT_THROW(job.wait(), mn::DeadlockError);
  }
  EXPECT_EQ(job.get(), 1);
}

TEST_F(Deadlock, OtherWaitsJustBlock) {
  const Stuck stuck(*context);
  const auto slow = [] { return mn::run([] { return plus_one(mn::run([] { return 0; })); }); };
  EXPECT_EQ(plus_one_anywhere(slow()).get(), 2);
  EXPECT_EQ(mn::when_any(stuck.task(), mn::delay(5 * moment)).get().index, 1U);
}

}  // namespace
}  // namespace test
