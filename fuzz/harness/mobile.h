// A job whose frame may start on the stack and move, as <mn/lowered/moving.h> describes. Nothing
// here has a canary, which would notice the move.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <coroutine>
#include <utility>

#include "awaiters.h"

// The frame frees itself, unless it is still suspended when the job ends.
struct MobileJob {
  struct promise_type {
    ~promise_type() { note_end("promise", result); }
    MobileJob get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return note("initial_suspend", 0), never(); }
    std::suspend_never final_suspend() noexcept { return note("final_suspend", 0), never(); }
    void end_unsuspended() noexcept {
      final_suspend();
      this->~promise_type();
    }
    void return_value(unsigned value) { step("return_value", result = value); }
    void unhandled_exception() { note("unhandled_exception", 0); }
    static std::suspend_never never() noexcept { return {}; }
    unsigned result = 0;
  };
};

// Plays a job that has been started, and destroys it if it has not finished.
inline void play_mobile() {
  play();
  if (void* frame = unschedule()) std::coroutine_handle<>::from_address(frame).destroy();
}

struct Hop {
  using moves_by_copy = void;
  explicit Hop(unsigned value) : value(value) { step("Hop", value); }
  Hop(const Hop&) = delete;
  ~Hop() { note_end("Hop", value); }
  bool await_ready() const { return step("await_ready", value), flip(); }
  bool await_suspend(std::coroutine_handle<> coroutine) const {
    step("await_suspend", value);
    if (flip() && flip()) return false;
    resume_later(coroutine);
    return true;
  }
  unsigned await_resume() const { return use(value) + 1; }
  unsigned value;
};

// Reads what it was lent only when it resumes, so that must not have moved.
struct HopWith : Hop {
  using moves_by_copy = void;
  explicit HopWith(const unsigned& lent) : Hop(0), lent(lent) {}
  unsigned await_resume() const { return use(lent); }
  const unsigned& lent;
};
