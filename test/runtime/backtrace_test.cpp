// async_backtrace.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <sstream>

#include "support.h"

namespace test {
namespace {

using Backtrace = OnManualContext;
using Frames = std::vector<mn::AsyncFrame>;

constexpr int first_line = __LINE__;
mn::Task<Frames> leaf(mn::Task<> task) {
  co_await task;
  co_return mn::async_backtrace();
}
mn::Task<Frames> middle(mn::Task<> task) {
  auto both = co_await mn::when_all(leaf(std::move(task)), mn::completed_task());
  co_return std::get<0>(both);
}
mn::Task<Frames> top(mn::Task<> task) { co_return co_await middle(std::move(task)); }

void expect_frame(const mn::AsyncFrame& frame, const std::string& function, int line) {
  std::ostringstream text;
  text << frame;
  const std::string ending = function + " at " __FILE__ ":" + std::to_string(first_line + line);
  EXPECT_NE(text.str().find(ending), std::string::npos) << text.str();
}

TEST_F(Backtrace, ListsTheAwaitingFunctionsThroughCombinators) {
  const mn::TaskCompletionSource<> source;
  auto task = top(source.task());
  source.set_result();
  context->drain();
  const Frames frames = task.get();
  ASSERT_EQ(frames.size(), 3U);
  expect_frame(frames[0], "leaf", 2);
  expect_frame(frames[1], "middle", 6);
  expect_frame(frames[2], "top", 9);
  EXPECT_TRUE(mn::async_backtrace().empty());
}

TEST_F(Backtrace, LeavesOutFunctionsThatHaveYetToSuspend) {
  EXPECT_TRUE(top(mn::completed_task()).get().empty());
}

}  // namespace
}  // namespace test
