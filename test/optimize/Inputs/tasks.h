// One task type whose policy changes a single step of the protocol at a time.
#pragma once
#include <coroutine>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

using Handle = std::coroutine_handle<>;

struct Usual {
  struct Memory {};
  struct Extra {};
  template <class H> static void drop(H h) { h.destroy(); }
  template <class H> static H lend(H &h) { return h; }
  template <class H> static void collected(H) {}
  static Handle start(Handle child) { return child; }
  static void returned(Handle &, int) {}
  static Handle finish(Handle next) { return next; }
  static void fail(std::exception_ptr &error) { error = std::current_exception(); }
};

template <class Policy = Usual> struct Task {
  struct promise_type : Policy::Memory {
    struct Last {
      bool await_ready() noexcept { return false; }
      Handle await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return Policy::finish(self.promise().next);
      }
      void await_resume() noexcept {}
    };
    Task get_return_object() {
      return Task{std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_value(int result) { Policy::returned(next, value = result); }
    void unhandled_exception() { Policy::fail(error); }

    Handle next = std::noop_coroutine();
    int value = 0;
    std::exception_ptr error;
  };
  using Own = std::coroutine_handle<promise_type>;

  struct Awaiter {
    bool await_ready() { return !child || child.done(); }
    Handle await_suspend(Handle parent) {
      child.promise().next = parent;
      return Policy::start(child);
    }
    int await_resume() {
      std::exception_ptr error = child.promise().error;
      int value = child.promise().value;
      Policy::collected(child);
      if (error) std::rethrow_exception(error);
      return value;
    }
    Own child;
    typename Policy::Extra extra = {};
  };

  explicit Task(Own frame) : own(frame) {}
  Task(Task &&other) noexcept : own(std::exchange(other.own, nullptr)) {}
  ~Task() {
    if (own != nullptr) Policy::drop(own);
  }
  Awaiter operator co_await() && { return {Policy::lend(own)}; }

  Own own;
};

inline Handle paused;
struct Pause : std::suspend_always {
  void await_suspend(Handle waiting) { paused = waiting; }
};

template <class Policy> int run(Task<Policy> task) {
  task.own.resume();
  while (paused) std::exchange(paused, nullptr).resume();
  if (!task.own.done()) std::abort();
  return task.own.promise().value;
}

struct Noisy {
  explicit Noisy(const char *text) : name(text) {}
  Noisy(Noisy &&other) : name(std::exchange(other.name, nullptr)) { std::printf("move %s, ", name); }
  ~Noisy() {
    if (name) std::printf("end %s, ", name);
  }
  const char *name;
};
