// An eager coroutine that nothing owns, and awaiters that suspend it until drain().
#ifndef PARK_H
#define PARK_H
#include <coroutine>

struct Job {
  struct promise_type {
    Job get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { __builtin_trap(); }
  };
};

inline std::coroutine_handle<> parked;

struct Park {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> handle) { parked = handle; }
  void await_resume() {}
};

struct Give : Park {
  explicit Give(int given) : given_(given) {}
  int await_resume() { return given_; }
  int given_;
};

inline void drain() {
  while (auto handle = parked) {
    parked = nullptr;
    handle.resume();
  }
}
#endif
