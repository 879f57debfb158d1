// One run of a machine's move_next.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_STEP_H
#define MN_LOWERED_STEP_H
#pragma GCC system_header

#include <mn/lowered/basics.h>

#include <coroutine>

namespace mnx {

template <class Promise>
inline std::coroutine_handle<Promise> handle(Promise& promise) noexcept {
  return std::coroutine_handle<Promise>::from_promise(promise);
}

template <class Promise, class = void>
struct returns_void : flag<false> {};
template <class Promise>
struct returns_void<Promise, decltype(void(std::declval<Promise&>().return_void()))> : flag<true> {
};

// It lives on the stack because, once await_suspend has been called, the machine may be gone or
// running on another thread.
struct step {
  unsigned at;      // The state whose label is being sought, or 0 while running.
  bool destroying;  // destroy() is a resumption that leaves at once, ending what is in scope.
  bool suspended;
  bool flowed_off;
  void* next;                  // The frame that a symmetric transfer goes to.
  std::uintptr_t stack_limit;  // Below this address, children are reached by transfers.

  MN_INLINE void suspend() noexcept { suspended = true; }

  template <class Promise>
  MN_INLINE void transfer(std::coroutine_handle<Promise> target) noexcept {
    suspended = true;
    next = target.address();
  }

  // Stands at the end of the body. return_void() is called once the locals are gone.
  MN_INLINE void flow_off() noexcept { flowed_off = true; }

  // Stands at a resume label. On false, return.
  MN_INLINE bool resume() noexcept {
    at = 0;
    return !destroying;
  }

  // Calls whichever form of await_suspend the awaiter has. On true, return.
  template <class Awaiter, class Promise>
  MN_INLINE bool suspend(Awaiter& awaiter, Promise& promise) {
    return call(awaiter, promise, type<decltype(awaiter.await_suspend(mnx::handle(promise)))>());
  }
  // The same for a long machine. Inlined a thousand times, it would double GCC's time.
  template <class Awaiter, class Promise>
  __attribute__((__noinline__)) bool far_suspend(Awaiter& awaiter, Promise& promise) {
    return suspend(awaiter, promise);
  }

 private:
  template <class Awaiter, class Promise>
  MN_INLINE bool call(Awaiter& awaiter, Promise& promise, type<void>) {
    awaiter.await_suspend(mnx::handle(promise));
    return suspended = true;
  }
  template <class Awaiter, class Promise>
  MN_INLINE bool call(Awaiter& awaiter, Promise& promise, type<bool>) {
    return suspended = awaiter.await_suspend(mnx::handle(promise));
  }
  template <class Awaiter, class Promise, class Handle>
  MN_INLINE bool call(Awaiter& awaiter, Promise& promise, type<Handle>) {
    next = awaiter.await_suspend(mnx::handle(promise)).address();
    return suspended = true;
  }
};

}  // namespace mnx

#endif  // MN_LOWERED_STEP_H
