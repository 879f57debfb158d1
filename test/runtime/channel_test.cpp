// Channel.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "support.h"

namespace test {
namespace {

using Channel = OnManualContext;

TEST_F(Channel, AFullOneMakesWritersWaitInOrder) {
  const mn::Channel<std::unique_ptr<int>> channel(1);
  EXPECT_TRUE(channel.write(std::make_unique<int>(1)).is_completed());
  auto refused = std::make_unique<int>(0);
  EXPECT_FALSE(channel.try_write(std::move(refused)));
  EXPECT_NE(refused, nullptr);  // NOLINT(bugprone-use-after-move)

  const mn::CancellationSource source;
  auto canceled = channel.write(std::make_unique<int>(0), source.token());
  channel.write(std::make_unique<int>(2)).detach();
  auto last = channel.write(std::make_unique<int>(3));
  source.cancel();
  EXPECT_THROW(canceled.get(), mn::OperationCanceled);
  EXPECT_EQ(*channel.read().get().value(), 1);
  EXPECT_FALSE(last.is_completed());
  EXPECT_EQ(*channel.try_read().value(), 2);
  EXPECT_TRUE(last.is_completed());
  EXPECT_EQ(*channel.try_read().value(), 3);
  EXPECT_FALSE(channel.try_read());
}

TEST_F(Channel, AnUnboundedOneGrowsAndACapacityOfZeroIsRefused) {
  const mn::Channel<int> channel;
  int next = 0;
  for (int i = 0; i < 10'000; ++i) {
    ASSERT_TRUE(channel.try_write(i));
    if (i % 3 != 0) continue;
    ASSERT_EQ(channel.try_read(), next++);
  }
  while (const auto item = channel.try_read()) ASSERT_EQ(item, next++);
  EXPECT_EQ(next, 10'000);
  EXPECT_THROW(mn::Channel<int>(0), std::invalid_argument);
}

TEST_F(Channel, AReadThatIsCanceledOrDroppedTakesNothing) {
  const mn::Channel<int> channel(1);
  const mn::CancellationSource source;
  auto canceled = channel.read(source.token());
  EXPECT_EQ(mn::when_any(channel.read(), mn::delay(moment)).get().index, 1U);
  source.cancel();
  EXPECT_THROW(canceled.get(), mn::OperationCanceled);
  EXPECT_TRUE(channel.try_write(7));
  EXPECT_THROW(channel.read(source.token()).get(), mn::OperationCanceled);
  EXPECT_EQ(channel.read().get(), 7);
}

TEST_F(Channel, ClosingKeepsWhatWasWritten) {
  const mn::Channel<int> channel(1);
  channel.write(1).get();
  auto waiting = channel.write(2);
  EXPECT_TRUE(channel.close());
  EXPECT_FALSE(channel.close(failure()));
  EXPECT_THROW(waiting.get(), mn::ChannelClosed);
  EXPECT_THROW(channel.write(3).get(), mn::ChannelClosed);
  EXPECT_FALSE(channel.try_write(4));
  EXPECT_EQ(channel.read().get(), 1);
  EXPECT_EQ(channel.read().get(), std::nullopt);
}

TEST_F(Channel, ReadersHearWhyItEnded) {
  const mn::Channel<int> channel;
  auto waiting = channel.read();
  channel.close(failure());
  EXPECT_THROW(waiting.get(), Failure);
  EXPECT_THROW(channel.read().get(), Failure);
  auto orphan = mn::Channel<int>().read();
  EXPECT_THROW(orphan.get(), mn::BrokenPromise);
}

mn::Task<> produce(mn::Channel<int> channel) {
  for (int i = 1; i <= 2000; ++i) co_await channel.write(i);
}

/// Gives up on each read very soon, so that timeouts race with writes.
mn::Task<long> consume(mn::Channel<int> channel) {
  const auto read = [&](const mn::CancellationToken& token) { return channel.read(token); };
  for (long sum = 0;;) {
    try {
      const auto item = co_await mn::with_timeout(std::chrono::microseconds(20), read);
      if (!item) co_return sum;
      sum += *item;
    } catch (const mn::TimeoutError&) {
      continue;
    }
  }
}

TEST(ChannelOnThePool, LosesNothingToTimeouts) {
  const mn::Channel<int> channel(2);
  const auto reader = [&] { return consume(channel); };
  const auto writer = [&] { return produce(channel); };
  auto sums = mn::when_all(mn::run(reader), mn::run(reader));
  mn::when_all(mn::run(writer), mn::run(writer)).get();
  channel.close();
  const auto [first, second] = sums.get();
  EXPECT_EQ(first + second, 2000 * 2001);
}

}  // namespace
}  // namespace test
