// The least task, whose every await suspends, for tests that show the lowered text.
#ifndef JOB_H
#define JOB_H

#include <coroutine>
#include <exception>

struct Job {
  struct promise_type {
    int result = 0;
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(int value) { result = value; }
    void unhandled_exception() { std::terminate(); }
  };

  int run() {
    while (!frame.done()) frame.resume();
    const int result = frame.promise().result;
    frame.destroy();
    return result;
  }

  std::coroutine_handle<promise_type> frame;
};

// `co_await Next{n}` suspends, and gives n.
struct Next {
  bool await_ready() const { return false; }
  void await_suspend(std::coroutine_handle<>) const {}
  int await_resume() const { return value; }

  int value;
};

// Neither copied nor moved, and counted while it lives.
struct Held {
  explicit Held(int number) : value(number) { ++alive; }
  Held(const Held&) = delete;
  ~Held() { --alive; }

  static inline int alive = 0;
  int value;
};

#endif
