// Task, SharedTask and TaskCompletionSource.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "support.h"

namespace test {
namespace {

using Task = OnManualContext;
using SharedTask = OnManualContext;
using CompletionSource = OnManualContext;

mn::Task<> log_around(mn::Task<> task, std::string& log) {
  log += "before ";
  co_await task;
  log += "after";
}

mn::Task<int> fail_at_once() {
  throw Failure("early");
  co_return 0;
}

template <class T>
mn::Task<T> relay(mn::Task<T> task) {
  co_return co_await task;
}

TEST_F(Task, RunsOnTheCallerUntilItSuspends) {
  const mn::TaskCompletionSource<> source;
  std::string log;
  auto task = log_around(source.task(), log);
  EXPECT_EQ(log, "before ");
  EXPECT_FALSE(task.is_completed());
  source.set_result();
  EXPECT_EQ(context->drain(), 1);
  EXPECT_EQ(log, "before after");
  EXPECT_TRUE(task.is_completed());
}

TEST_F(Task, AwaitingAFinishedTaskNeitherSuspendsNorPosts) {
  const mn::TaskCompletionSource<int> source;
  source.set_result(1);
  auto task = plus_one(plus_one(source.task()));
  ASSERT_TRUE(task.is_completed());
  EXPECT_EQ(task.get(), 3);
  EXPECT_EQ(context->drain(), 0);
}

TEST_F(Task, StoresAnExceptionThrownBeforeTheFirstAwait) {
  auto task = plus_one(fail_at_once());
  EXPECT_NO_THROW(task.wait());
  EXPECT_EQ(message_of<Failure>([&] { task.get(); }), "early");
}

TEST_F(Task, CarriesAnExceptionThroughASuspension) {
  const mn::TaskCompletionSource<int> source;
  auto task = plus_one(plus_one(source.task()));
  source.set_exception(failure("late"));
  context->drain();
  EXPECT_EQ(message_of<Failure>([&] { task.get(); }), "late");
}

TEST_F(Task, GivesMoveOnlyValuesAndReferences) {
  const mn::TaskCompletionSource<std::unique_ptr<int>> pointer;
  const mn::TaskCompletionSource<int&> reference;
  auto first = relay(pointer.task());
  auto second = relay(reference.task());
  int target = 0;
  pointer.set_result(std::make_unique<int>(7));
  reference.set_result(target);
  context->drain();
  EXPECT_EQ(*first.get(), 7);
  EXPECT_EQ(&second.get(), &target);
  EXPECT_EQ(*relay(mn::from_result(std::make_unique<int>(8))).get(), 8);
  EXPECT_EQ(&relay(mn::from_result<int&>(target)).get(), &target);
}

TEST_F(Task, ReturnsBracedListsAndConversions) {
  auto list = []() -> mn::Task<std::vector<int>> { co_return {1, 2}; };
  EXPECT_EQ(list().get(), (std::vector{1, 2}));
  EXPECT_EQ([]() -> mn::Task<std::string> { co_return "text"; }().get(), "text");
  EXPECT_EQ(mn::from_result<std::string>("text").get(), "text");
}

TEST_F(Task, UsingAnEmptyOrConsumedTaskIsAnError) {
  auto task = mn::from_result(1);
  auto await_twice = [&]() -> mn::Task<> {
    co_await task;
    co_await task;  // mn-allow(async-consumed-task)
  };
  EXPECT_THROW(await_twice().get(), std::logic_error);
  EXPECT_FALSE(task.valid());
  EXPECT_THROW(task.get(), std::logic_error);
  EXPECT_THROW(task.detach(), std::logic_error);
  EXPECT_THROW(task.share(), std::logic_error);
  EXPECT_THROW(mn::Task<>().is_completed(), std::logic_error);
  EXPECT_THROW(mn::SharedTask<>().get(), std::logic_error);
  EXPECT_THROW(mn::from_exception(nullptr).get(), std::logic_error);
}

TEST_F(Task, WorkOutlivesADroppedTask) {
  const mn::TaskCompletionSource<> source;
  std::string log;
  log_around(source.task(), log).detach();
  source.set_result();
  context->drain();
  EXPECT_EQ(log, "before after");
}

mn::Task<> hold(Census::Token /*token*/, mn::Task<> task) { co_await task; }

TEST_F(Task, ParametersEndBeforeTheTaskDoes) {
  const Census census;
  auto at_once = hold(census.token(), mn::completed_task());
  EXPECT_EQ(census.alive(), 0);

  const mn::TaskCompletionSource<> source;
  auto later = hold(census.token(), source.task());
  auto alive = later.then([&](mn::Task<>) { return census.alive(); });
  source.set_result();
  context->drain();
  EXPECT_EQ(alive.get(), 0);
}

TEST_F(Task, OnlyAFailureThatNobodyObservesIsReported) {
  const UnobservedCount unobserved;
  EXPECT_THROW(fail_at_once().get(), Failure);
  mn::from_exception(std::make_exception_ptr(mn::OperationCanceled())).detach();
  EXPECT_EQ(unobserved.get(), 0);
  fail_at_once().detach();
  EXPECT_EQ(unobserved.get(), 1);

  const mn::TaskCompletionSource<int> source;
  plus_one(source.task()).detach();
  source.set_exception(failure());
  context->drain();
  EXPECT_EQ(unobserved.get(), 2);
}

TEST_F(Task, TheDefaultHandlerPrints) {
  testing::internal::CaptureStderr();
  fail_at_once().detach();
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "movenext: unobserved exception in a task: early\n");
}

TEST_F(Task, ThenRunsWhereAnAwaitWould) {
  const auto twice = [](mn::Task<int> done) { return 2 * done.get(); };
  EXPECT_TRUE(mn::from_result(1).then(twice).is_completed());

  const mn::TaskCompletionSource<int> source;
  auto task = source.task().then(twice);
  source.set_result(4);
  EXPECT_FALSE(task.is_completed());
  context->drain();
  EXPECT_EQ(task.get(), 8);
  EXPECT_THROW(fail_at_once().then(twice).get(), Failure);
}

TEST_F(Task, ThenUnwrapsATaskAndKeepsItsClosure) {
  const mn::TaskCompletionSource<int> source;
  auto task = mn::from_result(1).then(
      [&source, extra = std::make_unique<int>(100)](mn::Task<int> done) -> mn::Task<int> {
        const int value = co_await source.task();
        co_return value + done.get() + *extra;
      });
  source.set_result(10);
  context->drain();
  EXPECT_EQ(task.get(), 111);
}

mn::Task<int> read(const mn::SharedTask<int>& shared) { co_return co_await shared; }

TEST_F(SharedTask, ResumesEveryAwaiterInOrder) {
  const mn::TaskCompletionSource<int> source;
  const auto shared = plus_one(source.task()).share();
  std::string order;
  auto log = [&](char name) -> mn::Task<> {
    const int value = co_await shared;
    order += name + std::to_string(value);
  };
  auto all = mn::when_all(std::array{log('a'), log('b'), log('c')});
  source.set_result(1);
  context->drain();
  EXPECT_TRUE(all.is_completed());
  EXPECT_EQ(order, "a2b2c2");
  EXPECT_EQ(read(shared).get(), 2);
  EXPECT_EQ(shared.get(), 2);
}

TEST_F(SharedTask, MayBeReplacedWhileItIsAwaited) {
  const mn::TaskCompletionSource<int> source;
  auto cache = source.task().share();
  auto reader = read(cache);
  cache = mn::from_result(0).share();
  source.set_result(5);
  context->drain();
  EXPECT_EQ(reader.get(), 5);
}

TEST_F(SharedTask, ConvertsToATask) {
  const mn::TaskCompletionSource<std::string> source;
  const auto shared = source.task().share();
  mn::Task<std::string> before = shared;
  source.set_result("value");
  mn::Task<std::string> after = shared;
  EXPECT_EQ(before.get(), "value");
  EXPECT_EQ(after.get(), "value");
  EXPECT_EQ(shared.then([](const auto& done) { return done.get().size(); }).get(), 5U);
}

TEST_F(SharedTask, RethrowsForEveryConsumer) {
  const UnobservedCount unobserved;
  {
    const auto shared = fail_at_once().share();
    EXPECT_THROW(shared.get(), Failure);
    EXPECT_THROW(read(shared).get(), Failure);
    EXPECT_THROW(mn::Task<int>(shared).get(), Failure);
  }
  EXPECT_EQ(unobserved.get(), 0);
}

TEST_F(CompletionSource, OnlyTheFirstResultCounts) {
  const mn::TaskCompletionSource<int> source;
  EXPECT_TRUE(source.try_set_result(1));
  EXPECT_FALSE(source.try_set_result(2));
  EXPECT_FALSE(source.try_set_exception(failure()));
  EXPECT_FALSE(source.try_set_canceled());
  EXPECT_THROW(source.set_result(3), std::logic_error);
  EXPECT_EQ(source.task().get(), 1);
  EXPECT_THROW(source.task().detach(), std::logic_error);
}

TEST_F(CompletionSource, Cancels) {
  const mn::TaskCompletionSource<> source;
  source.set_canceled();
  EXPECT_THROW(source.task().get(), mn::OperationCanceled);
}

TEST_F(CompletionSource, FailsItsTaskWhenTheLastCopyIsDropped) {
  auto first = std::make_unique<mn::TaskCompletionSource<int>>();
  auto second = std::make_unique<mn::TaskCompletionSource<int>>(*first);
  auto task = first->task();
  first.reset();
  EXPECT_FALSE(task.is_completed());
  second.reset();
  EXPECT_THROW(task.get(), mn::BrokenPromise);
}

TEST(CompletionSourceWithNoContext, NeverRunsAContinuationInsideTheCall) {
  const mn::TaskCompletionSource<> source;
  auto where = mn::when_all(source.task(), mn::completed_task()).then([](auto) {
    return std::this_thread::get_id();
  });
  source.set_result();
  EXPECT_NE(where.get(), std::this_thread::get_id());
}

}  // namespace
}  // namespace test
