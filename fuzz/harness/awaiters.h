// One awaiter for each form that the protocol allows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <coroutine>

#include "objects.h"

inline void resume_later(std::coroutine_handle<> coroutine) noexcept {
  schedule([](void* frame) { std::coroutine_handle<>::from_address(frame).resume(); },
           coroutine.address());
}

// Suspends three times in four. Each of its steps may throw.
struct Wait : Logged {
  explicit Wait(unsigned value) : Logged("Wait", value) {}
  bool await_ready() const {
    step("await_ready", value);
    return flip() && flip();
  }
  void await_suspend(std::coroutine_handle<> coroutine) const {
    step("await_suspend", value);
    resume_later(coroutine);
  }
  unsigned await_resume() const { return get() + 1; }
};

struct WaitVoid : Wait {
  using Wait::Wait;
  void await_resume() const { get(); }
};

template <class T>
struct WaitNew : Wait {
  using Wait::Wait;
  T await_resume() const { return T(get()); }
};

template <class T>
struct WaitFor : Wait {
  explicit WaitFor(T& result) : Wait(0), result(result) {}
  T& await_resume() const { return get(), result; }
  T& result;
};

struct WaitMoved : WaitFor<Obj> {
  using WaitFor::WaitFor;
  Obj&& await_resume() const { return moved(WaitFor::await_resume()); }
};

struct WaitIf : Wait {
  using Wait::Wait;
  bool await_suspend(std::coroutine_handle<> coroutine) const {
    if (flip()) return false;
    Wait::await_suspend(coroutine);
    return true;
  }
};

struct Transfer : Wait {
  using Wait::Wait;
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> coroutine) const {
    if (flip()) return coroutine;
    Wait::await_suspend(coroutine);
    return std::noop_coroutine();
  }
};

struct Member : Logged {
  explicit Member(unsigned value) : Logged("Member", value) {}
  Wait operator co_await() const { return Wait(get()); }
};

struct Free {
  unsigned value;
};

inline Wait operator co_await(const Free& awaited) { return Wait(awaited.value); }

// For operands whose order is open: it always suspends, and logs nothing.
struct Silent : Quiet {
  using Quiet::Quiet;
  bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<> coroutine) const noexcept { resume_later(coroutine); }
  unsigned await_resume() const { return get() + 1; }
};
