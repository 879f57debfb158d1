// Event loops in virtual time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <algorithm>
#include <random>

#include "support.h"

namespace test {
namespace {

using std::chrono::milliseconds;

class VirtualTime : public testing::Test {
 protected:
  mn::TimePoint::duration elapsed() const { return loop.now() - start; }

  mn::EventLoop loop{mn::virtual_time};
  mn::TimePoint start = loop.now();
};

TEST_F(VirtualTime, JumpsExactlyToEachDeadline) {
  loop.run([this]() -> mn::Task<> {
    for (int i = 0; i < 10; ++i) co_await mn::delay(milliseconds(100));
    EXPECT_EQ(mn::now() - start, milliseconds(1000));
    co_await mn::delay(24 * 365 * for_ever);
    mn::delay(for_ever).detach();
  });
  EXPECT_EQ(elapsed(), milliseconds(1000) + 24 * 365 * for_ever);
}

TEST_F(VirtualTime, TimersExpireByDeadlineAndThenByAge) {
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): every run is the same.
  std::vector<std::pair<long, int>> expected;
  std::vector<std::pair<long, int>> seen;
  const auto sleep = [&](std::pair<long, int> timer, mn::CancellationToken token) -> mn::Task<> {
    co_await mn::delay(milliseconds(timer.first), token);
    seen.push_back(timer);
  };
  const std::vector<mn::CancellationSource> sources(3000);
  loop.run([&] {
    for (int i = 0; i < 3000; ++i) {
      const std::pair<long, int> timer(1 + (i % 500 < 250 ? i / 9 : random() % 400), i);
      sleep(timer, sources[i].token()).detach();
      if (i % 3 != 0) expected.push_back(timer);
      if (i % 6 == 5) sources[i - 5].cancel();
    }
    for (int i = 3; i < 3000; i += 6) sources[i].cancel();
  });
  loop.advance(for_ever);
  std::sort(expected.begin(), expected.end());
  EXPECT_EQ(seen, expected);
}

TEST_F(VirtualTime, StandsStillWhileWorkIsElsewhere) {
  const auto slow = [](const mn::CancellationToken& token) -> mn::Task<bool> {
    co_await mn::run([] { return mn::delay(20 * moment); });
    for (int i = 0; i < 300; ++i) co_await mn::run([] {});
    co_await mn::read_all_text("/proc/self/status");
    co_return token.is_canceled();
  };
  EXPECT_FALSE(loop.run([&] { return mn::with_timeout(moment, slow); }));
  EXPECT_EQ(elapsed().count(), 0);
}

TEST_F(VirtualTime, IsMovedByHand) {
  mn::Task<> timeout;
  mn::Task<int> job;
  loop.run([&] {
    timeout = mn::with_timeout(for_ever,
                               [](const auto& token) { return mn::delay(2 * for_ever, token); });
    job = plus_one(mn::run([] { return mn::delay(5 * moment).then([](auto) { return 1; }); }));
  });
  loop.run_until_idle();
  ASSERT_TRUE(job.is_completed());
  loop.advance(for_ever - moment);
  EXPECT_FALSE(timeout.is_completed());
  loop.advance(moment);
  ASSERT_TRUE(timeout.is_completed());
  EXPECT_THROW(timeout.get(), mn::TimeoutError);
  EXPECT_EQ(elapsed(), for_ever);
  EXPECT_THROW(mn::EventLoop().advance(moment), std::logic_error);
}

TEST_F(VirtualTime, ATimerThatCouldNeverExpireSaysSo) {
  mn::Task<> orphan;
  mn::EventLoop(mn::virtual_time).run([&] {
    orphan = mn::delay(moment);
    EXPECT_THROW(orphan.wait(), mn::DeadlockError);
  });
  EXPECT_THROW(orphan.get(), mn::BrokenPromise);
}

}  // namespace
}  // namespace test
