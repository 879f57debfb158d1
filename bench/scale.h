// What the programs of scale.py are made of.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

class Job {
 public:
  struct promise_type {
    Job get_return_object() noexcept {
      return Job(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };

  Job(Job&& other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
  ~Job() {
    if (handle_) handle_.destroy();
  }

  // Gives the number of resumptions.
  [[gnu::noinline]] int run() const {
    int count = 0;
    for (; !handle_.done(); ++count) handle_.resume();
    return count;
  }

 private:
  explicit Job(std::coroutine_handle<> handle) noexcept : handle_(handle) {}
  std::coroutine_handle<> handle_;
};

// Always suspends.
struct Next {
  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<> /*coroutine*/) const noexcept {}
  int await_resume() const noexcept { return value; }
  int value;
};

// Its constructor and destructor are calls, as those of most classes are.
class Held {
 public:
  [[gnu::noinline]] Held(int value, int& total) : value_(value), total_(total) {}
  [[gnu::noinline]] ~Held() { total_ ^= value_; }

 private:
  int value_;
  int& total_;
};

[[gnu::noinline]] inline const int& keep(const int& value) { return value; }

// Prints the nanoseconds of processor time for a resumption, in the best of
// several rounds, and a checksum of the work.
inline void measure(std::initializer_list<Job (*)(int&)> functions) {
  double best = 1e9;
  unsigned checksum = 0;
  for (int round = 0; round < 9; ++round) {
    const std::clock_t start = std::clock();
    int resumptions = 0;
    while (resumptions < 200000) {
      for (auto* function : functions) {
        int total = 0;
        resumptions += function(total).run();
        checksum = checksum * 31 + unsigned(total);
      }
    }
    const double each = 1e9 * double(std::clock() - start) / CLOCKS_PER_SEC / resumptions;
    if (each < best) best = each;
  }
  std::printf("%.2f %u\n", best, checksum);
}
