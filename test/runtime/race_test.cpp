// Completion raced against awaiting, cancellation and destruction. Most of the checking is done by
// the sanitizers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <optional>

#include "support.h"

namespace test {
namespace {

constexpr int rounds = 5000;

/// Runs pairs of functions on two threads at as nearly the same moment as it can.
class Race : public testing::Test {
 protected:
  ~Race() override {
    hand_over(nullptr);
    rival_.join();
  }

  template <class Here>
  void race(const std::function<void()>& there, Here here) {
    hand_over(&there);
    // Varies which side is ahead.
    for (std::atomic<int> lag{0}; lag < turn_ % 400;) ++lag;
    here();
    while (turn_ % 2 == 1) std::this_thread::yield();
  }

 private:
  void hand_over(const std::function<void()>* work) {
    work_ = work;
    ++turn_;
  }

  void serve() {
    for (;; ++turn_) {
      while (turn_ % 2 == 0) std::this_thread::yield();
      if (!work_) return;
      (*work_)();
    }
  }

  const std::function<void()>* work_ = nullptr;
  std::atomic<int> turn_{0};  // Odd while the rival has work.
  std::thread rival_{&Race::serve, this};
};

TEST_F(Race, CompletionAgainstAwait) {
  for (int i = 0; i < rounds; ++i) {
    const mn::TaskCompletionSource<int> source;
    race([&] { source.set_result(i); },
         [&] { EXPECT_EQ(plus_one(plus_one(source.task())).get(), i + 2); });
  }
}

TEST_F(Race, CompletionAgainstDestroyingTheSource) {
  for (int i = 0; i < rounds; ++i) {
    auto source = std::make_unique<mn::TaskCompletionSource<int>>();
    auto task = source->task();
    race([i, raw = source.get()] { raw->set_result(i); },
         [&] {
           while (!task.is_completed()) std::this_thread::yield();
           source.reset();
           EXPECT_EQ(task.get(), i);
         });
  }
}

TEST_F(Race, CompletionAgainstDroppingTheTask) {
  const Census census;
  for (int i = 0; i < rounds; ++i) {
    const mn::TaskCompletionSource<Census::Token> source;
    race([&] { source.set_result(census.token()); }, [&] { source.task().detach(); });
  }
  EXPECT_EQ(census.alive(), 0);
}

TEST_F(Race, CompletionAgainstCompletion) {
  for (int i = 0; i < rounds; ++i) {
    const mn::TaskCompletionSource<int> source;
    bool there_won = false;
    bool here_won = false;
    race([&] { there_won = source.try_set_result(1); },
         [&] { here_won = source.try_set_result(2); });
    ASSERT_NE(there_won, here_won);
    ASSERT_EQ(source.task().get(), there_won ? 1 : 2);
  }
}

TEST_F(Race, CompletionAgainstCombinators) {
  for (int i = 0; i < rounds; ++i) {
    const mn::TaskCompletionSource<int> first;
    const mn::TaskCompletionSource<int> second;
    const auto shared = first.task().share();
    race([&] { first.set_result(1); },
         [&] {
           auto all = mn::when_all(shared, shared);
           auto any = mn::when_any(shared, second.task().share());
           second.set_result(2);
           const auto winner = any.get();
           EXPECT_TRUE(winner.tasks.at(winner.index).is_completed());
           EXPECT_EQ(all.get(), std::tuple(1, 1));
         });
  }
}

TEST_F(Race, ExpiryAgainstCancellation) {
  for (int i = 0; i < rounds; ++i) {
    const mn::CancellationSource source;
    mn::Task<> task;
    race([&] { source.cancel(); },
         [&] {
           task = mn::delay(std::chrono::microseconds(i % 2 * 3'600'000'000 + 1), source.token());
         });
    task.wait();
    ASSERT_TRUE(i % 2 == 0 || message_of<mn::OperationCanceled>([&] { task.get(); }) ==
                                  mn::OperationCanceled().what());
  }
}

TEST_F(Race, CancellationAgainstUnregistering) {
  for (int i = 0; i < rounds; ++i) {
    const mn::CancellationSource source;
    int calls = 0;
    int calls_when_unregistered = 0;
    auto child = std::make_unique<mn::CancellationSource>(source.token());
    auto registration = child->token().on_cancel([&] { ++calls; });
    race([&] { source.cancel(); },
         [&] {
           registration.reset();
           calls_when_unregistered = calls;
           child.reset();
         });
    ASSERT_EQ(calls, calls_when_unregistered);
  }
}

mn::AsyncGenerator<int> yield_result(mn::Task<int> task, Census::Token /*token*/) {
  co_yield co_await task;
}

TEST_F(Race, AStepAgainstDroppingItsGenerator) {
  const Census census;
  for (int i = 0; i < rounds; ++i) {
    const mn::TaskCompletionSource<int> source;
    auto numbers = yield_result(source.task(), census.token());
    auto step = numbers.next();
    race([&] { source.set_result(i); }, [&] { numbers = {}; });
    ASSERT_EQ(step.get(), i);
    ASSERT_EQ(census.alive(), 0);
  }
}

template <class T>
bool succeeded(mn::Task<T>& task) {
  return !mn::detail::catching([&] { static_cast<void>(task.get()); });
}

TEST_F(Race, APermitAgainstCancellationAndDestruction) {
  for (int i = 0; i < rounds; ++i) {
    auto semaphore = std::make_unique<mn::Semaphore>(1);
    const mn::CancellationSource source;
    auto held = semaphore->acquire().get();
    auto waiting = semaphore->acquire(source.token());
    if (i % 3 == 0) {
      race([&] { held.release(); }, [&] { semaphore.reset(); });
      succeeded(waiting);
      continue;
    }
    race([&] { held.release(); }, [&] { i % 3 == 1 ? source.cancel() : waiting.detach(); });
    if (waiting.valid()) succeeded(waiting);
    ASSERT_EQ(semaphore->available(), 1);
  }
}

TEST_F(Race, AnItemAgainstCancellation) {
  const mn::Channel<int> channel(1);
  for (int i = 0; i < rounds; ++i) {
    const mn::CancellationSource source;
    mn::Task<std::optional<int>> read;
    race([&] { source.cancel(); },
         [&] {
           read = channel.read(source.token());
           channel.try_write(i);
         });
    ASSERT_NE(succeeded(read), channel.try_read().has_value());

    const mn::CancellationSource other;
    channel.try_write(0);
    auto write = channel.write(i, other.token());
    race([&] { other.cancel(); }, [&] { channel.try_read(); });
    ASSERT_EQ(succeeded(write), channel.try_read().has_value());
  }
}

TEST_F(Race, AWaitAgainstTheEndOfItsChannel) {
  for (int i = 0; i < rounds; ++i) {
    std::optional<mn::Channel<int>> channel(std::in_place);
    const mn::CancellationSource source;
    auto read = channel->read(source.token());
    race([&] { source.cancel(); }, [&] { i % 2 ? channel.reset() : void(channel->close()); });
    ASSERT_TRUE(read.is_completed());
  }
}

Foreign count_result(mn::Task<int> task, int& sum) { sum += co_await task; }

TEST_F(Race, CompletionAgainstDestroyingAWaitingCoroutine) {
  mn::EventLoop loop;
  int sum = 0;
  for (int i = 0; i < rounds; ++i) {
    loop.run([&] {
      const mn::TaskCompletionSource<int> source;
      std::optional<Foreign> waiting(count_result(source.task(), sum));
      race([&] { source.set_result(1); }, [&] { waiting.reset(); });
    });
  }
  EXPECT_EQ(sum, 0);
}

TEST_F(Race, ForEachAgainstCancellation) {
  const mn::AsyncLocal<int> round;
  for (int i = 0; i < rounds / 10; ++i) {
    const mn::CancellationSource source;
    std::atomic<int> running{0};
    round.set(i);
    const auto visit = [&](int) -> mn::Task<> {
      EXPECT_LE(++running, 2);
      co_await mn::yield_now();
      EXPECT_EQ(round.get(), i);
      --running;
    };
    race([&] { source.cancel(); },
         [&] { mn::for_each_async(std::vector<int>(6), 2, visit, source.token()).wait(); });
    ASSERT_EQ(running, 0);
  }
}

TEST_F(Race, PostingAgainstThePoolFallingAsleep) {
  for (int i = 0; i < rounds / 5; ++i) {
    const auto post = [i] {
      std::this_thread::sleep_for(std::chrono::microseconds(i % 50));
      EXPECT_EQ(mn::run([i] { return mn::run([i] { return i; }); }).get(), i);
    };
    race(post, post);
  }
}

TEST_F(Race, DeadlockSearchAgainstProgress) {
  mn::EventLoop().run([this] {
    for (int i = 0; i < rounds; ++i) {
      const mn::TaskCompletionSource<int> source;
      auto task = plus_one_anywhere(plus_one_anywhere(source.task()));
      race([&] { source.set_result(i); }, [&] { EXPECT_EQ(task.get(), i + 2); });
    }
  });
}

}  // namespace
}  // namespace test
