// What the runtime's tests share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_TEST_SUPPORT_H
#define MN_TEST_SUPPORT_H

#include <gtest/gtest.h>
#include <mn/async.h>

#include <atomic>
#include <chrono>
#include <coroutine>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace test {

inline constexpr std::chrono::milliseconds moment(1);
inline constexpr std::chrono::hours for_ever(1);

/// An exception that only a test throws.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline std::exception_ptr failure(const char* message = "failure") {
  return std::make_exception_ptr(Failure(message));
}

/// The message of the `Error` that `f` throws.
template <class Error, class F>
std::string message_of(F f) {
  try {
    f();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// Returns once `condition` holds. If it never does, the test runner's timeout fails the test.
template <class Condition>
void await_condition(Condition condition) {
  while (!condition()) std::this_thread::sleep_for(moment);
}

/// Counts the live objects that hold a copy of `token()`.
class Census {
 public:
  using Token = std::shared_ptr<void>;
  Token token() const { return token_; }
  long alive() const { return token_.use_count() - 1; }

 private:
  Token token_ = std::make_shared<char>();
};

/// A user's context, which runs what was posted only when it is told to.
class ManualContext : public mn::SynchronizationContext {
 public:
  void post(std::function<void()> work) override {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(work));
  }

  bool is_single_threaded() const noexcept override { return true; }

  /// Returns how many items ran.
  int drain() {
    for (int count = 0;; ++count) {
      std::unique_lock lock(mutex_);
      if (queue_.empty()) return count;
      const auto work = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      work();
    }
  }

 private:
  std::mutex mutex_;
  std::deque<std::function<void()>> queue_;
};

/// A fixture whose thread has a `ManualContext`, so that every step is in a known order.
class OnManualContext : public testing::Test {
 protected:
  OnManualContext() { mn::SynchronizationContext::set_current(context); }
  ~OnManualContext() override { mn::SynchronizationContext::set_current(nullptr); }

  std::shared_ptr<ManualContext> context = std::make_shared<ManualContext>();
};

/// Counts the failures that nobody observes while it lives.
class UnobservedCount {
 public:
  UnobservedCount()
      : previous_(mn::set_unobserved_exception_handler([this](const auto&) { ++count_; })) {}
  UnobservedCount(const UnobservedCount&) = delete;
  UnobservedCount& operator=(const UnobservedCount&) = delete;
  ~UnobservedCount() { mn::set_unobserved_exception_handler(previous_); }

  int get() const { return count_; }

 private:
  std::atomic<int> count_{0};
  mn::UnobservedExceptionHandler previous_;
};

/// A user's awaiter, which its test resumes by hand.
struct Latch {
  bool await_ready() const { return open; }
  void await_suspend(std::coroutine_handle<> handle) { waiter = handle; }
  int await_resume() const { return 42; }

  bool open = false;
  std::coroutine_handle<> waiter;
};

/// Another library's coroutine, which starts at once and ends with this object.
class Foreign {
 public:
  struct promise_type {
    Foreign get_return_object() {
      return Foreign(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  Foreign(Foreign&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Foreign() {
    if (handle_) handle_.destroy();
  }

 private:
  explicit Foreign(std::coroutine_handle<> handle) : handle_(handle) {}
  std::coroutine_handle<> handle_;
};

inline mn::Task<int> plus_one(mn::Task<int> task) { co_return co_await task + 1; }

inline mn::Task<int> plus_one_anywhere(mn::Task<int> task) {
  co_return co_await task.configure_await(false) + 1;
}

}  // namespace test

#endif  // MN_TEST_SUPPORT_H
