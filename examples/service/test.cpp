// Tests of the queue's timeouts, in virtual time: an hour takes no time at all.
#include <gtest/gtest.h>

#include "queue.h"

using namespace std::chrono_literals;

TEST(JobQueue, ATakeGivesUpAfterAnHourAndLosesNoJob) {
  mn::EventLoop loop(mn::virtual_time);
  JobQueue queue(1);
  const auto start = loop.now();
  EXPECT_EQ(loop.run([&] { return queue.answer("take"); }), "timeout");
  EXPECT_EQ(loop.now() - start, 1h);
  EXPECT_EQ(loop.run([&] { return queue.answer("put paint"); }), "ok");
  EXPECT_EQ(loop.run([&] { return queue.answer("take"); }), "paint");
}

TEST(JobQueue, APutWaitsForRoomUntilTheLastSecond) {
  mn::EventLoop loop(mn::virtual_time);
  JobQueue queue(1);
  mn::Task<std::string> second;
  loop.run([&] {
    queue.answer("put paint").detach();
    second = queue.answer("put sand");
  });
  loop.advance(1h - 1s);
  EXPECT_FALSE(second.is_completed());
  EXPECT_EQ(loop.run([&] { return queue.answer("take"); }), "paint");
  EXPECT_EQ(loop.run([&] { return std::move(second); }), "ok");
}
