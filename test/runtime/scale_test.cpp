// Sizes that overflow the stack, or never finish, unless stack use is constant and time is linear.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <fstream>

#include "support.h"

namespace test {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr int million = 50'000;  // The unsanitized builds run the full size.
#else
constexpr int million = 1'000'000;
#endif

mn::Task<int> one() { co_return 1; }

TEST(Scale, TenMillionAwaitsOfFinishedTasks) {
  auto add_up = []() -> mn::Task<int> {
    int sum = 0;
    for (int i = 0; i < 10 * million; ++i) sum += co_await one();
    co_return sum;
  };
  EXPECT_EQ(add_up().get(), 10 * million);
}

template <class Link>
mn::Task<int> chain(mn::Task<int> task, int length, Link link) {
  for (int i = 0; i < length; ++i) task = link(std::move(task));
  return task;
}

TEST(Scale, AChainOfAMillionTasks) {
  const mn::TaskCompletionSource<int> far_end;
  auto task = chain(far_end.task(), million, plus_one);
  far_end.set_result(0);
  EXPECT_EQ(task.get(), million);
}

TEST(Scale, LongChainsOfCombinators) {
  const mn::TaskCompletionSource<int> far_end;
  auto shared =
      chain(far_end.task(), million / 10, [](mn::Task<int> task) { return task.share(); });
  auto task = chain(std::move(shared), million / 10, [](mn::Task<int> previous) {
    return previous.then([](mn::Task<int> done) { return done.get() + 1; });
  });
  far_end.set_result(0);
  EXPECT_EQ(task.get(), million / 10);
}

TEST(Scale, ALongChainThatOutlivesItsLoop) {
  const UnobservedCount quiet;
  const mn::TaskCompletionSource<int> far_end;
  mn::Task<int> task;
  mn::EventLoop().run([&] {
    task = chain(plus_one(far_end.task()), million / 20, plus_one_anywhere);
    EXPECT_THROW(task.wait(), mn::DeadlockError);
    task = chain(std::move(task), million / 20, plus_one);
  });
  far_end.set_result(0);
  EXPECT_THROW(task.get(), mn::BrokenPromise);
}

TEST(Scale, WhenAllOverAMillionTasks) {
  const std::vector<mn::TaskCompletionSource<int>> sources(million);
  auto tasks = [&]() -> mn::Generator<mn::Task<int>> {
    for (const auto& source : sources) co_yield source.task();
  };
  auto all = mn::when_all(tasks());
  for (const auto& source : sources) source.set_result(1);
  EXPECT_EQ(all.get(), std::vector(million, 1));
}

TEST(Scale, ALongChainOfLinkedSourcesIsCanceledAndDestroyed) {
  for (const bool cancel : {false, true}) {
    const mn::CancellationSource root;
    mn::CancellationToken last = root.token();
    for (int i = 0; i < million / 5; ++i) last = mn::CancellationSource(last).token();
    if (cancel) root.cancel();
    EXPECT_EQ(last.is_canceled(), cancel);
  }
}

TEST(Scale, ManyRacesAgainstOneTask) {
  const mn::TaskCompletionSource<> stop;
  const auto stopped = stop.task().share();
  const std::vector<mn::TaskCompletionSource<>> requests(million / 4);
  std::vector<decltype(mn::when_any(stop.task(), stopped))> races;
  races.reserve(requests.size());
  for (const auto& request : requests) races.push_back(mn::when_any(request.task(), stopped));
  for (const auto& request : requests) request.set_result();
  for (auto& race : races) ASSERT_EQ(race.get().index, 0U);
}

TEST(Scale, ManyPermitsThatNobodyKeeps) {
  mn::Mutex mutex;
  auto held = mutex.lock().get();
  auto all = mn::with_task_group([&](mn::TaskGroup& group) {
    for (int i = 0; i < million / 5; ++i) group.add(mutex.lock());
  });
  held.release();
  EXPECT_TRUE(all.is_completed());
}

mn::AsyncGenerator<int> nest(int depth, Census::Token token) {
  if (depth == 0) {
    co_yield 0;
    co_yield 0;
    co_return;
  }
  auto inner = nest(depth - 1, token);
  while (const auto item = co_await inner.next()) co_yield *item + 1;
}

TEST(Scale, DeeplyNestedAsyncGenerators) {
  const Census census;
  {
    auto outermost = nest(million / 5, census.token());
    for (int i = 0; i < 2; ++i) {
      auto step = outermost.next();
      ASSERT_TRUE(step.is_completed());
      EXPECT_EQ(step.get(), million / 5);
    }
  }
  EXPECT_EQ(census.alive(), 0);
}

int thread_count() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "Threads:";) {
  }
  int count = 0;
  status >> count;
  return count;
}

TEST(Scale, AHundredThousandDelaysOnAFewThreads) {
  mn::shutdown();
  const int threads_before = thread_count();
  ASSERT_GT(threads_before, 0);
  auto sleep = [](int i) -> mn::Task<int> {
    co_await mn::delay((200 + i % 100) * moment);
    co_return 1;
  };
  std::vector<mn::Task<int>> tasks(million / 10);
  for (int i = 0; i < million / 10; ++i) tasks[i] = sleep(i);
  EXPECT_EQ(mn::when_all(tasks).get(), std::vector(million / 10, 1));
  // One for each core, the timers', the watchdog, and what it adds if the machine stalls.
  EXPECT_LE(thread_count() - threads_before,
            static_cast<int>(std::thread::hardware_concurrency()) + 16);
}

}  // namespace
}  // namespace test
