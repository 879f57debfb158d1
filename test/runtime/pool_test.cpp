// The pool and shutdown.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <future>

#include "support.h"

namespace test {
namespace {

TEST(Run, CallsOnThePoolAndGivesTheResult) {
  EXPECT_NE(mn::run([] { return std::this_thread::get_id(); }).get(), std::this_thread::get_id());
  EXPECT_THROW(mn::run([] { throw Failure("on the pool"); }).get(), Failure);
}

TEST(Run, KeepsAnAsyncLambdaExactlyAsLongAsItsTask) {
  const Census census;
  auto task = mn::run([token = census.token()]() -> mn::Task<bool> {
    co_await mn::delay(moment);
    co_return token != nullptr;
  });
  EXPECT_TRUE(task.get());
  EXPECT_EQ(census.alive(), 0);
}

/// Starts more jobs than there are cores, each blocked until the last has started.
template <class Block, class Release>
void expect_no_starvation(const Block& block, const Release& release) {
  std::vector<mn::Task<>> jobs(std::thread::hardware_concurrency() + 20);
  for (auto& job : jobs) job = mn::run(block);
  jobs.push_back(mn::run(release));
  EXPECT_NO_THROW(mn::when_all(jobs).get());
}

TEST(Run, BlockingOnATaskCannotStarveThePool) {
  const mn::TaskCompletionSource<> source;
  expect_no_starvation([gate = source.task().share()] { gate.get(); },
                       [&] { source.set_result(); });
}

TEST(Run, BlockingOnAnythingElseCannotEither) {
  mn::shutdown();  // Ends the spare threads of earlier tests.
  std::promise<void> promise;
  expect_no_starvation([gate = promise.get_future().share()] { gate.get(); },
                       [&] { promise.set_value(); });
}

int fibonacci(int n) {
  if (n < 2) return n;
  auto first = mn::run([n] { return fibonacci(n - 1); });
  return fibonacci(n - 2) + first.get();
}

TEST(Run, RecursiveBlockingNeedsNoThreadForEachCall) { EXPECT_EQ(fibonacci(22), 17711); }

mn::Task<> keep_busy(const std::atomic<bool>& stop) {
  while (!stop) co_await mn::run([] {});
}

TEST(Run, ThreadsThatFeedThemselvesStarveNoOtherWork) {
  std::atomic<bool> stop{false};
  std::vector<mn::Task<>> busy(4 * std::size_t{std::thread::hardware_concurrency()});
  for (auto& task : busy) task = keep_busy(stop);
  mn::run([&] {
    mn::run([&] { stop = true; }).detach();
    return keep_busy(stop);
  }).get();
  EXPECT_NO_THROW(mn::when_all(busy).get());
}

TEST(Run, WorkIsStolenFromAThreadThatIsBusy) {
  for (int i = 0; i < 200; ++i) {
    const auto thief = mn::run([] {
                         auto stolen = mn::run([] { return std::this_thread::get_id(); });
                         while (!stolen.is_completed()) std::this_thread::yield();
                         return std::pair(stolen.get(), std::this_thread::get_id());
                       }).get();
    ASSERT_NE(thief.first, thief.second);
  }
}

mn::Task<> spin() {
  for (;;) co_await mn::yield_now();
}

void leave_work_pending() {
  spin().detach();
  mn::delay(for_ever).then([](mn::Task<>) { std::abort(); }).detach();
  const mn::TaskCompletionSource<> started;
  mn::run([started] {
    started.set_result();
    mn::delay(for_ever).get();
  }).detach();
  started.task().get();
}

TEST(Shutdown, DropsWhatIsPendingAndCanStartAgain) {
  leave_work_pending();
  auto timer = mn::delay(for_ever);
  mn::shutdown();
  EXPECT_FALSE(timer.is_completed());
  EXPECT_EQ(mn::run([] { return mn::delay(moment).then([](auto) { return 1; }); }).get(), 1);
}

TEST(ShutdownDeathTest, HappensAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  struct Flush {
    ~Flush() {
      std::fputs(mn::run([] { return "flushed"; }).get(), stderr);
    }
  };
  const auto leave = [] {
    static const Flush flush;
    leave_work_pending();
    std::exit(3);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(3), "^flushed$");
}

TEST(ShutdownDeathTest, ComesBeforeTheEndOfAnyStatic) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  struct Late {
    ~Late() { std::fputs("destroyed", stderr); }
  };
  const auto leave = [] {
    const mn::TaskCompletionSource<> started;
    mn::run([started] {
      static const Late late;
      started.set_result();
      std::this_thread::sleep_for(20 * moment);
      std::fputs("used, ", stderr);
    }).detach();
    started.task().get();
    std::exit(0);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(0), "^used, destroyed$");
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // They check threads at exit.
TEST(Shutdown, LetsAChildOfForkExit) {
  mn::delay(moment).then([](mn::Task<>) {}).get();
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) std::exit(0);
  int status = -1;
  EXPECT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}
#endif

TEST(ShutdownDeathTest, MayComeFromThePoolItself) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(mn::run([] { std::exit(4); }).get(), testing::ExitedWithCode(4), "^$");
}

TEST(Shutdown, ASecondCallerWaitsToo) {
  std::atomic<int> stage{0};
  mn::run([&] {
    stage = 1;
    EXPECT_THROW(mn::delay(for_ever).get(), mn::OperationCanceled);
    stage = 2;
    std::this_thread::sleep_for(50 * moment);
    stage = 3;
  }).detach();
  await_condition([&] { return stage == 1; });
  std::thread first(mn::shutdown);
  await_condition([&] { return stage >= 2; });
  mn::shutdown();
  EXPECT_EQ(stage, 3);
  first.join();
}

}  // namespace
}  // namespace test
