// What allocates, what is freed, and what happens when there is no memory. It replaces operator
// new, so builds with a sanitizer leave it out.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <array>
#include <cstdlib>
#include <new>

#include "support.h"

namespace {
thread_local long allocations = 0;
thread_local long live = 0;
// How many more allocations succeed before one fails, or before all do.
std::atomic<long> allowed{-1};
std::atomic<bool> keeps_failing{false};
}  // namespace

void* operator new(std::size_t size) {
  if (allowed == 0 && keeps_failing) throw std::bad_alloc();
  if (allowed >= 0 && allowed.fetch_sub(1) == 0) throw std::bad_alloc();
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

TEST(Allocation, AWaitThatIsNotContendedNeedsNone) {
  mn::Mutex mutex;
  const mn::Channel<int> channel(4);
  const mn::CancellationSource source;
  const auto use = [&] {
    const auto guard = mutex.lock(source.token()).get();
    channel.write(1, source.token()).get();
    channel.read(source.token()).get();
  };
  EXPECT_EQ(growth_of(allocations, use), 0);
}

TEST(Allocation, DroppedReadsDoNotPileUp) {
  const mn::Channel<int> channel;
  const auto patient = channel.read();
  EXPECT_LT(growth_of(live, [&] { channel.read().detach(); }), 20);
}

/// Fails each allocation of `f` in turn, first alone and then with all that follow. Each try has a
/// new thread and a new pool, since blocks that they have kept would hide allocations.
template <class F, class Check>
void fail_each_allocation(F f, Check check) {
  const UnobservedCount quiet;
  for (const bool lasting : {false, true}) {
    bool failed = true;
    for (long count = 0; std::exchange(failed, false); ++count) {
      mn::shutdown();
      std::thread([&] {
        keeps_failing = lasting;
        allowed = count;
        const auto error = mn::detail::catching(f);
        failed = allowed.exchange(-1) <= 0;
        if (error) message_of<std::bad_alloc>([&] { std::rethrow_exception(error); });
        EXPECT_TRUE(failed || !error);
        check();
      }).join();
    }
  }
}

struct Running {
  explicit Running(std::atomic<int>& total) : count(total) { ++count; }
  ~Running() { --count; }
  std::atomic<int>& count;
};

mn::Task<> child(std::atomic<int>& running) {
  const Running mark(running);
  co_await mn::delay(2 * moment);
}

mn::Task<> parent(std::atomic<int>& running) {
  co_await mn::with_task_group([&](mn::TaskGroup& group) -> mn::Task<> {
    group.add(child(running));
    group.add(child(running), [](const auto&) {});
    co_await mn::when_all(
        std::array{mn::with_timeout(for_ever, [&](const auto&) { return child(running); })});
    co_await mn::for_each_async(std::array{1, 2}, 1, [&](int) { return child(running); });
  });
}

/// Its frame starts on the stack if it is optimised.
mn::Task<> relay_parent(std::atomic<int>& running) { co_await parent(running); }

TEST(NoMemory, TasksNeverOutliveWhatAwaitsThem) {
  std::atomic<int> running{0};
  const auto none_running = [&] { ASSERT_EQ(running, 0); };
  fail_each_allocation([&] { relay_parent(running).get(); }, none_running);
  fail_each_allocation([&] { mn::EventLoop().run([&] { return parent(running); }); }, none_running);
}

TEST(NoMemory, ACleanupFollowsWorkThatHasStarted) {
  int open = 0;
  const auto work = [&] { return ++open, mn::delay(moment); };
  fail_each_allocation([&] { mn::with_cleanup(work, [&] { --open; }).get(); },
                       [&] { ASSERT_EQ(open, 0); });
}

TEST(NoMemory, NoItemOrPermitIsLost) {
  mn::Semaphore semaphore(1);
  const mn::Channel<int> channel(1);
  const auto use = [&] {
    const mn::CancellationSource source;
    const auto held = semaphore.acquire().get();
    auto any = mn::when_any(semaphore.acquire(source.token()), channel.read(source.token()));
    source.cancel();
    any.wait();
  };
  fail_each_allocation(use, [&] {
    ASSERT_EQ(semaphore.available(), 1);
    channel.try_write(1);
    ASSERT_EQ(channel.try_read(), 1);
  });
}

}  // namespace
}  // namespace test
