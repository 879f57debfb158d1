// What allocates, and what is freed. It replaces operator new, so builds with a sanitizer leave it
// out. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <cstdlib>
#include <new>

#include "support.h"

namespace {
thread_local long allocations = 0;
thread_local long live = 0;
}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  ++live;
  if (void* memory = std::malloc(size + 1)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (memory) --live;
  std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }

namespace test {
namespace {

/// How much `counter` grows over many calls of `f`, once it is warm.
template <class F>
long growth_of(const long& counter, F f) {
  f();
  const long before = counter;
  for (int i = 0; i < 1000; ++i) f();
  return counter - before;
}

TEST(Allocation, FinishedTasksNeedNone) {
  const auto use = [] {
    mn::completed_task().get();
    mn::from_result(1).then([](mn::Task<int> done) { return done.get(); }).get();
    mn::when_all(mn::from_result(1), mn::completed_task()).get();
  };
  EXPECT_EQ(growth_of(allocations, use), 0);
}

mn::Task<int> value_of(const mn::SharedTask<int>& done) { co_return co_await done; }

TEST(Allocation, AFunctionThatNeverSuspendsNeedsOnlyItsFrame) {
  const auto done = mn::from_result(1).share();
  EXPECT_LE(growth_of(allocations, [&] { value_of(done).get(); }), 1000);

  std::vector<mn::Task<int>> kept;
  kept.reserve(2000);
  EXPECT_EQ(growth_of(live, [&] { kept.push_back(value_of(done)); }), 0);
}

TEST(Allocation, CancellationFreesTimers) {
  const mn::CancellationSource parent;
  const auto cancel = [&] {
    const mn::CancellationSource source(parent.token());
    mn::delay(for_ever, source.token()).detach();
    source.cancel();
    mn::with_timeout(for_ever, [](const auto&) {}, parent.token()).get();
  };
  EXPECT_EQ(growth_of(live, cancel), 0);
}

TEST(Allocation, ATaskThatLosesRacesKeepsNothing) {
  const mn::TaskCompletionSource<> never;
  const auto loser = never.task().share();
  const auto race = [&] {
    const mn::TaskCompletionSource<> winner;
    auto any = mn::when_any(loser, winner.task());
    winner.set_result();
    any.get();
  };
  EXPECT_EQ(growth_of(live, race), 0);
}

TEST(Allocation, AGroupLetsGoOfTasksAsTheyEnd) {
  mn::with_task_group([](mn::TaskGroup& group) {
    const auto serve = [&] {
      const mn::TaskCompletionSource<> source;
      group.add(source.task());
      source.set_result();
    };
    EXPECT_EQ(growth_of(live, serve), 0);
  }).get();
}

}  // namespace
}  // namespace test
