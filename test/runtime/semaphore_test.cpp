// Semaphore, Mutex and for_each_async.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <algorithm>
#include <numeric>

#include "support.h"

namespace test {
namespace {

using Semaphore = OnManualContext;

TEST_F(Semaphore, ServesInOrderAndSkipsWhoeverHasGone) {
  mn::Semaphore semaphore(1);
  auto held = semaphore.acquire().get();
  const mn::CancellationSource source;
  auto canceled = semaphore.acquire(source.token());
  semaphore.acquire().detach();
  auto first = semaphore.acquire();
  auto second = semaphore.acquire();
  source.cancel();
  EXPECT_THROW(static_cast<void>(canceled.get()), mn::OperationCanceled);

  held.release();
  EXPECT_FALSE(semaphore.try_acquire());
  ASSERT_TRUE(first.is_completed());
  EXPECT_FALSE(second.is_completed());
  first.detach();
  EXPECT_TRUE(second.get());
  EXPECT_EQ(semaphore.available(), 1);
  EXPECT_THROW(static_cast<void>(semaphore.acquire(source.token()).get()), mn::OperationCanceled);
  EXPECT_EQ(semaphore.available(), 1);
}

TEST_F(Semaphore, CanStartEmptyButNotNegative) {
  mn::Semaphore signal(0);
  auto waiting = signal.acquire();
  signal.release(3);
  EXPECT_TRUE(waiting.is_completed());
  EXPECT_EQ(signal.available(), 2);
  EXPECT_THROW(mn::Semaphore(-1), std::invalid_argument);
}

TEST_F(Semaphore, MayEndBeforeItsGuardsAndWaits) {
  auto mutex = std::make_unique<mn::Mutex>();
  const auto held = mutex->lock().get();
  auto waiting = mutex->lock();
  mutex.reset();
  EXPECT_THROW(static_cast<void>(waiting.get()), mn::BrokenPromise);
}

mn::Task<> count_under(mn::Mutex& mutex, int& count) {
  for (int i = 0; i < 300; ++i) {
    const auto guard = co_await mutex.lock();
    const int before = count;
    co_await mn::yield_now();
    count = before + 1;
  }
}

TEST(Mutex, ExcludesAcrossAwaitsAndThreads) {
  mn::Mutex mutex;
  int count = 0;
  std::vector<mn::Task<>> tasks(8);
  for (auto& task : tasks) task = mn::run([&] { return count_under(mutex, count); });
  mn::when_all(tasks).get();
  EXPECT_EQ(count, 2400);
}

mn::Generator<std::string> numbered(int count, int& made) {
  for (made = 0; made < count;) co_yield std::string(30, 'x') + std::to_string(made++);
}

TEST(ForEachAsync, KeepsToItsLimitAndTakesItemsOnlyAsNeeded) {
  mn::EventLoop loop(mn::virtual_time);
  const auto start = loop.now();
  int made = 0;
  int ended = 0;
  int most_ahead = 0;
  loop.run([&] {
    return mn::for_each_async(numbered(10, made), 3, [&](const std::string& item) -> mn::Task<> {
      most_ahead = std::max(most_ahead, made - ended);
      co_await mn::delay(for_ever);
      EXPECT_EQ(item.substr(30), std::to_string(ended++));
    });
  });
  EXPECT_EQ(ended, 10);
  EXPECT_EQ(most_ahead, 3);
  EXPECT_EQ(loop.now() - start, 4 * for_ever);
}

TEST(ForEachAsync, LendsTheItemsOfANamedRangeAndTakesPlainFunctions) {
  std::vector<int> numbers(100'000, 1);
  mn::for_each_async(numbers, 4, [](int& number) { return ++number; }).get();
  EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), 0), 200'000);
  EXPECT_THROW(mn::for_each_async(numbers, 0, [](int) {}).get(), std::invalid_argument);
}

TEST(ForEachAsync, AFailureOrACancellationStartsNoMoreAndWaitsForTheRest) {
  mn::EventLoop loop(mn::virtual_time);
  std::string log;
  const auto visit = [&](int item, mn::CancellationToken token) -> mn::Task<> {
    log += std::to_string(item);
    co_await mn::delay(item * for_ever, token).then([](mn::Task<>) {});
    if (!token.is_canceled()) throw Failure("item");
    co_await mn::delay(moment);
    log += "-stopped";
  };
  const auto visit_all = [&](const mn::CancellationToken& token) {
    return mn::for_each_async(std::vector{1, 2, 3}, 2, visit, token);
  };
  EXPECT_THROW(loop.run([&] { return visit_all({}); }), Failure);
  EXPECT_EQ(std::exchange(log, ""), "12-stopped");
  EXPECT_THROW(loop.run([&] { return mn::with_timeout(moment, visit_all); }), mn::TimeoutError);
  EXPECT_EQ(log, "12-stopped-stopped");
}

}  // namespace
}  // namespace test
