// The least generator, for tests of the tools. It compiles in a fraction of the runtime's time.
#ifndef SEQUENCE_H
#define SEQUENCE_H

#include <coroutine>
#include <mn/keywords.h>

struct Sequence {
  struct promise_type {
    int value;
    Sequence get_return_object() {
      return Sequence(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };

  explicit Sequence(std::coroutine_handle<promise_type> frame) : handle(frame) {}
  Sequence(Sequence&& other) : handle(other.handle) { other.handle = nullptr; }
  ~Sequence() {
    if (handle) handle.destroy();
  }

  int sum() {
    int total = 0;
    for (handle.resume(); !handle.done(); handle.resume()) total += handle.promise().value;
    return total;
  }

  std::coroutine_handle<promise_type> handle;
};

#endif
