// A coroutine that starts at once, an awaiter that parks it, and a log to check.
#ifndef PARK_H
#define PARK_H

#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

struct Promise {
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() { std::abort(); }
};
struct Job {
  struct promise_type : Promise {
    Job get_return_object() { return {}; }
  };
};

inline std::coroutine_handle<> parked;
struct Park {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> handle) { parked = handle; }
  int await_resume() { return 1; }
};

// `co_await later(read)` parks, and then gives read().
template <class Read>
struct Later : Park {
  auto await_resume() { return read(); }
  Read read;
};
template <class Read>
Later<Read> later(Read read) { return {{}, read}; }

// Overwrites the dead part of the stack, where a temporary that was not kept would be.
__attribute__((noinline)) inline void wipe() {
  volatile char bytes[2048];
  for (auto& byte : bytes) byte = 0x55;
}

inline std::string logged;
inline void say(const std::string& text) { logged += (logged.empty() ? "" : " ") + text; }
inline void say(const char* text) { say(std::string(text)); }
inline void say(long long number) { say(std::to_string(number)); }

// Says its name when it ends.
struct Noisy {
  Noisy(const char* called = "end", int number = 4) : name(called), value(number) {}
  Noisy(const Noisy& other) : name(other.name), value(other.value) { say("copy"); }
  ~Noisy() { say(name); value = -1; }
  const char* name;
  volatile int value;
};

inline int failures;
inline void expect_log(const char* wanted, int line) {
  while (auto handle = std::exchange(parked, nullptr)) {
    wipe();
    handle.resume();
  }
  if (logged != wanted) {
    std::printf("line %d: '%s', and not '%s'\n", line, logged.c_str(), wanted);
    ++failures;
  }
  logged.clear();
}
#define EXPECT(call, wanted) (static_cast<void>(call), expect_log(wanted, __LINE__))

#endif
