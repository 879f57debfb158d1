// Cancellation, and delays.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "support.h"

namespace test {
namespace {

TEST(Cancellation, ADefaultTokenIsNeverCanceled) {
  const mn::CancellationToken token;
  EXPECT_FALSE(token.can_be_canceled());
  EXPECT_NO_THROW(token.throw_if_canceled());
  const auto registration = token.on_cancel([] { FAIL(); });
}

TEST(Cancellation, CallsLiveCallbacksOnceNewestFirst) {
  const mn::CancellationSource source;
  std::string log;
  const auto first = source.token().on_cancel([&] { log += 'a'; });
  source.token().on_cancel([&] { log += 'x'; }).reset();
  const auto second = source.token().on_cancel([&, c = std::make_unique<char>('b')] { log += *c; });
  source.cancel();
  source.cancel();
  const auto late = source.token().on_cancel([&] { log += 'c'; });
  EXPECT_EQ(log, "bac");
  EXPECT_THROW(source.token().throw_if_canceled(), mn::OperationCanceled);
}

TEST(Cancellation, ACallbackMayThrowOrUnregisterItself) {
  const mn::CancellationSource source;
  mn::CancellationRegistration self;
  bool ran = false;
  self = source.token().on_cancel([&] {
    self.reset();
    ran = true;
  });
  const auto throwing = source.token().on_cancel([] { throw Failure("callback"); });
  EXPECT_THROW(source.cancel(), Failure);
  EXPECT_TRUE(ran);
}

TEST(Cancellation, GoesFromParentsToChildrenOnly) {
  const mn::CancellationSource first;
  const mn::CancellationSource second;
  const auto token = mn::CancellationSource(first.token(), second.token()).token();
  mn::CancellationSource(first.token()).cancel();
  EXPECT_FALSE(token.is_canceled());
  second.cancel();
  EXPECT_TRUE(token.is_canceled());
  EXPECT_FALSE(first.is_canceled());
  EXPECT_TRUE(mn::CancellationSource(second.token()).is_canceled());
}

TEST(Cancellation, ALaterCancelAfterReplacesAnEarlierOne) {
  const mn::CancellationSource source;
  source.cancel_after(for_ever);
  source.cancel_after(moment);
  EXPECT_THROW(mn::delay(for_ever, source.token()).get(), mn::OperationCanceled);
}

TEST(Delay, NeverEndsEarly) {
  const auto start = std::chrono::steady_clock::now();
  mn::delay(20 * moment).get();
  EXPECT_GE(std::chrono::steady_clock::now() - start, 20 * moment);
  EXPECT_TRUE(mn::delay(0 * moment).is_completed());
  EXPECT_TRUE(mn::delay(-moment).is_completed());
}

TEST(Delay, IsCanceledAtOnce) {
  const mn::CancellationSource source;
  auto task = mn::delay(std::chrono::hours::max(), source.token());
  mn::delay(moment).get();
  EXPECT_FALSE(task.is_completed());
  source.cancel();
  ASSERT_TRUE(task.is_completed());
  EXPECT_THROW(task.get(), mn::OperationCanceled);
  EXPECT_THROW(mn::delay(0 * moment, source.token()).get(), mn::OperationCanceled);
}

}  // namespace
}  // namespace test
