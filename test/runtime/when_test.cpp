// when_all, when_any, with_timeout, with_task_group and with_cleanup.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "support.h"

namespace test {
namespace {

using WhenAll = OnManualContext;
using WhenAny = OnManualContext;
using TaskGroup = OnManualContext;

template <class T>
std::vector<mn::Task<T>> tasks_of(const std::vector<mn::TaskCompletionSource<T>>& sources) {
  std::vector<mn::Task<T>> tasks;
  tasks.reserve(sources.size());
  for (const auto& source : sources) tasks.push_back(source.task());
  return tasks;
}

TEST_F(WhenAll, GivesResultsInTheOrderOfTheRange) {
  const std::vector<mn::TaskCompletionSource<int>> sources(3);
  sources[1].set_result(1);
  auto all = mn::when_all(tasks_of(sources));
  sources[2].set_result(2);
  EXPECT_FALSE(all.is_completed());
  sources[0].set_result(0);
  EXPECT_EQ(all.get(), (std::vector{0, 1, 2}));
}

TEST_F(WhenAll, TakesEmptyNamedAndSharedRanges) {
  static_assert(std::is_same_v<decltype(mn::when_all(std::vector<mn::Task<>>())), mn::Task<>>);
  EXPECT_TRUE(mn::when_all(std::vector<mn::Task<>>()).is_completed());

  std::vector<mn::Task<bool>> named;
  named.push_back(mn::from_result(true));
  EXPECT_EQ(mn::when_all(named).get(), std::vector{true});
  EXPECT_FALSE(named[0].valid());

  const std::vector shared(2, mn::from_result(5).share());
  EXPECT_EQ(mn::when_all(shared).get(), (std::vector{5, 5}));
}

TEST_F(WhenAll, GivesATuple) {
  auto [number, nothing, pointer] =
      mn::when_all(mn::from_result(1), mn::delay(moment), mn::from_result(std::make_unique<int>(2)))
          .get();
  static_assert(std::is_same_v<decltype(nothing), std::monostate>);
  EXPECT_EQ(number, 1);
  EXPECT_EQ(*pointer, 2);
}

TEST_F(WhenAll, WaitsForEveryTaskThenThrowsTheFirstFailure) {
  const UnobservedCount unobserved;
  {
    const std::vector<mn::TaskCompletionSource<>> sources(4);
    auto all = mn::when_all(tasks_of(sources));
    sources[0].set_canceled();
    sources[2].set_exception(failure("second"));
    sources[1].set_exception(failure("first"));
    EXPECT_FALSE(all.is_completed());
    sources[3].set_result();
    EXPECT_EQ(message_of<Failure>([&] { all.get(); }), "first");
  }
  EXPECT_EQ(unobserved.get(), 0);
}

TEST_F(WhenAny, GivesTheWinnerAndEveryTask) {
  const std::vector<mn::TaskCompletionSource<int>> sources(3);
  auto any = mn::when_any(tasks_of(sources));
  EXPECT_FALSE(any.is_completed());
  sources[2].set_exception(failure());
  sources[0].set_result(5);
  auto [index, tasks] = any.get();
  EXPECT_EQ(index, 2U);
  EXPECT_THROW(tasks[2].get(), Failure);
  EXPECT_EQ(tasks[0].get(), 5);

  auto loser = plus_one(std::move(tasks[1]));
  sources[1].set_result(1);
  context->drain();
  EXPECT_EQ(loser.get(), 2);
}

TEST_F(WhenAny, TakesTasksOfAnyTypes) {
  const mn::TaskCompletionSource<> never;
  auto mixed = mn::when_any(never.task(), mn::from_result(7), mn::completed_task()).get();
  EXPECT_EQ(mixed.index, 1U);
  EXPECT_EQ(std::get<1>(mixed.tasks).get(), 7);

  auto same = mn::when_any(mn::from_result(1), mn::from_result(2)).get();
  EXPECT_EQ(same.tasks.at(same.index).get(), 1);
}

TEST_F(WhenAny, RefusesAnEmptyRange) {
  EXPECT_THROW(mn::when_any(std::vector<mn::Task<>>()).detach(), std::invalid_argument);
}

TEST(WithTimeout, GivesTheResultOrTheFailureInTime) {
  EXPECT_EQ(mn::with_timeout(for_ever, [](const auto&) { return mn::run([] { return 1; }); }).get(),
            1);
  EXPECT_THROW(
      mn::with_timeout(for_ever, [](const auto&) { return mn::from_exception(failure()); }).get(),
      Failure);
}

TEST(WithTimeout, CancelsWaitsAndThrows) {
  bool cleaned_up = false;
  auto task = mn::with_timeout(moment, [&](const mn::CancellationToken& token) -> mn::Task<> {
    co_await mn::delay(for_ever, token).then([](mn::Task<>) {});
    co_await mn::delay(5 * moment);
    cleaned_up = true;
    token.throw_if_canceled();
  });
  EXPECT_THROW(task.get(), mn::TimeoutError);
  EXPECT_TRUE(cleaned_up);
}

TEST(WithTimeout, KeepsAResultHoweverLate) {
  const auto late = [](const auto& token) {
    return mn::delay(for_ever, token).then([](mn::Task<>) { return 5; });
  };
  EXPECT_EQ(mn::with_timeout(moment, late).get(), 5);
}

TEST(WithTimeout, AParentsCancellationIsNotATimeout) {
  const mn::CancellationSource parent;
  auto task = mn::with_timeout(
      for_ever, [](const auto& token) { return mn::delay(for_ever, token); }, parent.token());
  parent.cancel();
  EXPECT_THROW(task.get(), mn::OperationCanceled);
}

TEST_F(TaskGroup, EndsAfterEveryTaskIncludingThoseAddedLater) {
  const std::vector<mn::TaskCompletionSource<int>> sources(2);
  auto task = mn::with_task_group([&](mn::TaskGroup& group) {
    group.add(sources[0].task().then([&](mn::Task<int>) { group.add(sources[1].task().share()); }));
    return 9;
  });
  sources[0].set_result(0);
  context->drain();
  EXPECT_FALSE(task.is_completed());
  sources[1].set_result(0);
  EXPECT_EQ(task.get(), 9);
}

TEST_F(TaskGroup, AFailureCancelsTheRestAndIsThrownAfterThem) {
  const std::vector<mn::TaskCompletionSource<>> sources(2);
  mn::CancellationToken token;
  auto task = mn::with_task_group([&](mn::TaskGroup& group) -> mn::Task<> {
    token = group.token();
    for (auto& child : tasks_of(sources)) group.add(child);
    co_await mn::delay(for_ever, token);
  });
  EXPECT_FALSE(token.is_canceled());
  sources[1].set_exception(failure("first"));
  EXPECT_TRUE(token.is_canceled());
  context->drain();
  EXPECT_FALSE(task.is_completed());
  sources[0].set_exception(failure("second"));
  EXPECT_EQ(message_of<Failure>([&] { task.get(); }), "first");
}

TEST_F(TaskGroup, AFailureOfTheFunctionCancelsToo) {
  auto task = mn::with_task_group([](mn::TaskGroup& group) {
    group.add(mn::delay(for_ever, group.token()));
    throw Failure("body");
  });
  EXPECT_THROW(task.get(), Failure);
}

TEST_F(TaskGroup, AFailureWithACallbackCancelsNothing) {
  const mn::TaskCompletionSource<int> source;
  std::string log;
  const auto note = [&](const std::exception_ptr& error) {
    log += message_of<Failure>([&] { std::rethrow_exception(error); });
  };
  mn::CancellationToken token;
  auto task = mn::with_task_group([&](mn::TaskGroup& group) {
    token = group.token();
    group.add(mn::from_exception(failure("early ")).share(), note);
    group.add(mn::completed_task(), note);
    group.add(source.task(), note);
  });
  source.set_exception(failure("late"));
  EXPECT_FALSE(task.is_completed());
  context->drain();
  EXPECT_NO_THROW(task.get());
  EXPECT_EQ(log, "early late");
  EXPECT_FALSE(token.is_canceled());

  const auto refuse = [&](mn::TaskGroup& group) {
    group.add(mn::from_exception(failure()), [](const auto&) { throw Failure("callback"); });
  };
  EXPECT_EQ(message_of<Failure>([&] { mn::with_task_group(refuse).get(); }), "callback");
}

TEST(WithCleanup, AwaitsTheCleanupOnItsContextHoweverTheWorkEnds) {
  mn::EventLoop loop;
  int cleaned = 0;
  const auto cleanup = [&]() -> mn::Task<> {
    EXPECT_EQ(mn::SynchronizationContext::current(), loop.context());
    co_await mn::delay(moment);
    ++cleaned;
  };
  const auto run = [&](auto f) { return loop.run([&] { return mn::with_cleanup(f, cleanup); }); };
  EXPECT_EQ(run([] { return mn::run([] { return 4; }); }), 4);
  EXPECT_THROW(run([] { return mn::run([] { throw Failure("late"); }); }), Failure);
  EXPECT_THROW(run([] { throw Failure("early"); }), Failure);
  EXPECT_EQ(cleaned, 3);
}

TEST(WithCleanup, LosesNeitherOfTwoFailures) {
  const UnobservedCount unobserved;
  const auto cleanup = [] { return mn::from_exception(failure("cleanup")); };
  const auto fail = [] { throw Failure("work"); };
  EXPECT_EQ(message_of<Failure>([&] { mn::with_cleanup([] {}, cleanup).get(); }), "cleanup");
  EXPECT_EQ(message_of<Failure>([&] { mn::with_cleanup(fail, cleanup).get(); }), "work");
  EXPECT_EQ(unobserved.get(), 1);
}

}  // namespace
}  // namespace test
