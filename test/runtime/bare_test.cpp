// The runtime for firmware, on the host.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <gtest/gtest.h>
#include <mn/bare.h>

#include <algorithm>
#include <array>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace {

using mn::bare::Arena;
using mn::bare::Status;
using mn::bare::Task;

class Bare : public testing::Test {
 protected:
  Task<int> after(Arena& /*arena*/, unsigned ticks, int value) {
    co_await scheduler.sleep(ticks);
    log += std::to_string(value);
    co_return value;
  }

  Task<int> depth(Arena& arena, int levels) {
    if (levels == 0) co_return 0;
    co_await scheduler.sleep(0);
    co_return 1 + co_await depth(arena, levels - 1);
  }

  void advance(unsigned ticks) {
    scheduler.tick(ticks);
    while (scheduler.poll()) {
    }
  }

  bool storage_is_free() {
    void* all = storage.allocate(capacity - 2 * alignof(std::max_align_t));
    if (all) Arena::deallocate(all);
    return all != nullptr;
  }

  static constexpr std::size_t capacity = 4096;
  mn::bare::Storage<capacity> storage;
  mn::bare::Scheduler scheduler;
  std::string log;
};

TEST_F(Bare, ATaskIsLazyAndSleepsAcrossTheWrapOfTheClock) {
  scheduler.tick(0xFFFFFFFE);
  auto task = after(storage, 5, 7);
  advance(1);
  EXPECT_EQ(task.status(), Status::not_started);
  EXPECT_EQ(task.start(), Status::running);
  advance(4);
  EXPECT_EQ(task.status(), Status::running);
  advance(1);
  ASSERT_EQ(task.status(), Status::done);
  EXPECT_EQ(task.result(), 7);
}

TEST_F(Bare, StartedTasksRunTogetherAndInOrder) {
  auto sum = [this](Arena& arena) -> Task<int> {
    auto slow = after(arena, 2, 1);
    auto also_slow = after(arena, 2, 2);
    slow.start();
    also_slow.start();
    const int quick = co_await after(arena, 1, 3);
    const int first = co_await slow;
    co_return quick + first + co_await also_slow;
  };
  auto task = sum(storage);
  task.start();
  advance(1);
  advance(1);
  EXPECT_EQ(log, "312");
  EXPECT_EQ(task.result(), 6);
}

TEST_F(Bare, UntilWaitsForACondition) {
  bool flag = false;
  auto wait = [&](Arena&) -> Task<> { co_await scheduler.until([&] { return flag; }); };
  auto task = wait(storage);
  task.start();
  EXPECT_FALSE(scheduler.poll());
  flag = true;
  EXPECT_TRUE(scheduler.poll());
  EXPECT_EQ(task.status(), Status::done);
  EXPECT_EQ(wait(storage).start(), Status::done);
}

TEST_F(Bare, DestroyingATaskStopsItAndFreesItsFrames) {
  auto outer = [this](Arena& arena) -> Task<> { co_await after(arena, 1, 1); };
  EXPECT_EQ(outer(storage).start(), Status::running);
  advance(1);
  EXPECT_EQ(log, "");
  EXPECT_TRUE(storage_is_free());
}

TEST_F(Bare, ATaskMayOutliveTheOneThatAwaitsIt) {
  auto inner = after(storage, 1, 1);
  auto outer = [](Arena&, Task<int>& task) -> Task<> { co_await task; };
  EXPECT_EQ(outer(storage, inner).start(), Status::running);
  advance(1);
  EXPECT_EQ(inner.result(), 1);
}

TEST_F(Bare, ExhaustedStorageReachesTheCaller) {
  mn::bare::Storage<16> tiny;
  EXPECT_FALSE(after(tiny, 0, 0));
  EXPECT_EQ(tiny.failures(), 1U);

  auto task = depth(storage, 1000);
  EXPECT_EQ(task.start(), Status::running);
  advance(0);
  EXPECT_EQ(task.status(), Status::out_of_storage);
  EXPECT_GT(storage.high_water(), capacity / 2);
  task = {};
  EXPECT_TRUE(storage_is_free());
}

Task<std::unique_ptr<int>> boxed(Arena& /*arena*/, int value) {
  co_return std::make_unique<int>(value);
}

TEST_F(Bare, ALongLoopOfAwaitsReusesItsStackAndStorage) {
  auto add_up = [](Arena& arena) -> Task<int> {
    int sum = 0;
    for (int i = 0; i < 200'000; ++i) sum += *co_await boxed(arena, 1);
    co_return sum;
  };
  auto task = add_up(storage);
  ASSERT_EQ(task.start(), Status::done);
  EXPECT_EQ(task.result(), 200'000);
}

mn::bare::Generator<char> letters(Arena& /*arena*/) {
  for (char letter = 'a'; letter <= 'c'; ++letter) co_yield letter;
}

TEST_F(Bare, AGeneratorYieldsOrHasNoRoom) {
  for (const char letter : letters(storage)) log += letter;
  Arena none(nullptr, 0);
  auto missing = letters(none);
  EXPECT_FALSE(missing);
  for (const char letter : missing) log += letter;
  EXPECT_EQ(log, "abc");
  EXPECT_TRUE(storage_is_free());
}

TEST(BareDeathTest, AShortageThatNobodyTestedIsNotAnEmptySequence) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Arena none(nullptr, 0);
  EXPECT_DEATH(letters(none).begin(), "no room for a generator's frame");
}

TEST_F(Bare, BlocksNeverOverlapAndHolesJoinUp) {
  std::array<std::pair<char*, std::size_t>, 24> held{};
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): every run is the same.
  for (int i = 0; i < 50'000; ++i) {
    const std::size_t index = random() % held.size();
    auto& [block, size] = held.at(index);
    if (block) {
      ASSERT_EQ(std::string(block, size), std::string(size, static_cast<char>(index)));
      Arena::deallocate(block);
    }
    size = random() % (i % 7 == 0 ? 1500 : 150);
    block = static_cast<char*>(storage.allocate(size));
    if (block) std::fill_n(block, size, static_cast<char>(index));
  }
  for (const auto& each : held)
    if (each.first) Arena::deallocate(each.first);
  EXPECT_GT(storage.failures(), 0U);
  EXPECT_TRUE(storage_is_free());
}

TEST_F(Bare, AFrameCostsTheSameAmongManyFramesAndHoles) {
  constexpr std::size_t count = 400'000;
  std::vector<char> memory(count * 160);
  Arena arena(memory.data(), memory.size());
  std::vector<void*> blocks(count);
  for (void*& block : blocks) block = arena.allocate(32);
  for (std::size_t i = 0; i < count; i += 2) Arena::deallocate(blocks[i]);
  for (std::size_t i = 0; i < count; i += 2) blocks[i] = arena.allocate(48);
  EXPECT_EQ(arena.failures(), 0U);
}

}  // namespace
