// A generator that can be moved, and a task whose await_suspend resumes it. A policy changes a
// single step of each.
#pragma once
#include "tasks.h"

struct Plainly {
  template <class Own> static Own moved(Own &from) { return std::exchange(from, nullptr); }
  template <class Own> static void begun(Own &) {}
  template <class Own> static void advance(Own &frame) { frame.resume(); }
  struct Base {};
};

template <class Policy = Plainly> struct Items {
  struct promise_type : Policy::Base {
    using Policy::Base::Base;
    Items get_return_object() { return Items(Own::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { return value = next, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() { throw; }
    int value = 0;
  };
  using Own = std::coroutine_handle<promise_type>;
  struct End {};
  struct Iterator {
    int operator*() const { return frame.promise().value; }
    bool operator!=(End) const { return !frame.done(); }
    void operator++() { Policy::advance(frame); }
    Own frame;
  };

  explicit Items(Own frame) : own(frame) {}
  Items(Items &&other) noexcept : own(Policy::moved(other.own)) {}
  ~Items() {
    if (own) own.destroy();
  }
  Iterator begin() {
    Policy::begun(own);
    own.resume();
    return {own};
  }
  End end() { return {}; }

  Own own;
};

template <class Policy = Plainly> Items<Policy> count(int end) {
  for (int i = 0; i < end; ++i) co_yield i;
}

template <class Policy = Plainly> struct ResumedBy {
  struct promise_type {
    struct Last : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        if (Handle waiter = self.promise().next) waiter.resume();
      }
    };
    ResumedBy get_return_object() { return ResumedBy(Own::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { error = std::current_exception(); }
    auto await_transform(ResumedBy &&task) { return Awaiter{std::move(task)}; }
    Pause await_transform(Pause pause) { return pause; }

    Handle next;
    int value = 0;
    std::exception_ptr error;
  };
  using Own = std::coroutine_handle<promise_type>;
  struct Awaiter;

  explicit ResumedBy(Own frame) : own(frame) {}
  ResumedBy(ResumedBy &&other) noexcept : own(Policy::moved(other.own)) {}
  ~ResumedBy() {
    if (own) own.destroy();
  }

  Own own;
};
template <class Policy> struct ResumedBy<Policy>::Awaiter {
  bool await_ready() { return false; }
  bool await_suspend(Handle parent) {
    Policy::advance(task.own);
    if (task.own.done()) return false;
    task.own.promise().next = parent;
    return true;
  }
  int await_resume() {
    if (task.own.promise().error) std::rethrow_exception(task.own.promise().error);
    return task.own.promise().value;
  }
  ResumedBy task;
};
using Resumed = ResumedBy<>;

template <class Policy> int run(ResumedBy<Policy> task) {
  task.own.resume();
  while (paused) std::exchange(paused, nullptr).resume();
  return task.own.promise().value;
}
