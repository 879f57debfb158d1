// A frame that starts on the stack, and is copied to the heap just before it first suspends. If it
// never does, nothing sees its address, and a compiler keeps it in registers.
//
// The optimiser has shown that nothing points into such a frame, and that it has no handler and
// nothing to destroy but one awaiter. The library vouches for the rest:
//  - An awaiter, or an awaited temporary, has a member type `moves_by_copy`.
//  - The promise may be moved likewise, and starts its function at once. Its `end_unsuspended()`
//    stands for the final suspension and the destructor of a function that never suspended.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_MOVING_H
#define MN_LOWERED_MOVING_H
#pragma GCC system_header

#include <mn/lowered/launch.h>

namespace mnx {

// The run on the stack. It puts off the call of await_suspend until the frame has moved.
struct first_step : step {
  static constexpr std::uintptr_t mark = 1;  // In stack_limit, which no real limit equals.

  MN_INLINE first_step() noexcept : step{0, false, false, false, nullptr, mark} {}

  // The awaiter, by its distance from the promise, and what can be done with it.
  std::ptrdiff_t awaiter = 0;
  bool (*suspend_on)(void* awaiter, void* promise) = nullptr;
  void (*end)(void* awaiter) = nullptr;
};

template <class Awaiter>
struct calling<Awaiter, first_step, void> {
  MN_INLINE decltype(auto) await_ready() const { return awaiter.await_ready(); }

  template <class Promise>
  MN_INLINE bool suspend(step& run, Promise& promise) const {
    if (run.stack_limit != first_step::mark) return run.suspend(awaiter, promise);
    auto& first = static_cast<first_step&>(run);
    first.awaiter = reinterpret_cast<char*>(&awaiter) - reinterpret_cast<char*>(&promise);
    first.suspend_on = [](void* moved, void* owner) {
      return step{}.suspend(*static_cast<Awaiter*>(moved), *static_cast<Promise*>(owner));
    };
    first.end = [](void* moved) { static_cast<Awaiter*>(moved)->~Awaiter(); };
    return run.suspended = true;
  }

  Awaiter& awaiter;
};

template <class Awaiter>
MN_INLINE calling<Awaiter, first_step, void> after_moving(Awaiter& awaiter) noexcept {
  return {awaiter};
}

template <class Result, class Promise, class Machine, class... Object>
struct moving_starter {
  template <class MoveNext, class... Arguments>
  static MN_INLINE Result start(const char* name, MoveNext& move_next, Object&...,
                                Arguments&&... arguments) {
    using Frame = frame<Promise, Machine, MoveNext>;
    Frame local;
    local.keep(move_next);
    Frame::arguments::make(local.machine.get(), MN_FORWARD(arguments)...);
    Promise& promise = *::new (local.head.promise) Promise;
    mnx::tell_name(rank<1>(), promise, name);
    Result result = promise.get_return_object();

    first_step run;
    MN_TRY {
      move_next(local.machine.get(), promise, run);
      protocol<Promise>::after_body(run, promise, returns_void<Promise>());
    }
    MN_CATCH_ALL { promise.unhandled_exception(); }
    if (__builtin_expect(run.suspended, 0)) {
      Frame copy;
      __builtin_memcpy(static_cast<void*>(&copy), &local, sizeof(Frame));
      move(copy, run.awaiter, run.suspend_on, run.end);
    } else {
      promise.end_unsuspended();
    }
    return result;
  }

 private:
  // If there is no memory, or await_suspend throws, the function ends as if its await had thrown.
  template <class Frame>
  __attribute__((__noinline__)) static void move(Frame& from, std::ptrdiff_t awaiter,
                                                 bool (*suspend_on)(void*, void*),
                                                 void (*end)(void*)) {
    using memory = typename Frame::template memory<>;
    Frame* current = &from;
    const auto awaiter_in = [awaiter](Frame& in) { return in.head.promise.bytes + awaiter; };
    MN_TRY {
      current = ::new (memory::allocate(rank<2>())) Frame;
      __builtin_memcpy(static_cast<void*>(current), &from, sizeof(Frame));
      current->head.abi = {Frame::resume_entry(), &Frame::destroy};
      if (suspend_on(awaiter_in(*current), current->head.promise)) return;
    }
    MN_CATCH_ALL {
      end(awaiter_in(*current));
      current->head.promise->unhandled_exception();
      current->head.promise->end_unsuspended();
      if (current != &from) memory::release(rank<2>(), current);
      return;
    }
    mnx::follow(&current->head);
  }
};

}  // namespace mnx

#endif  // MN_LOWERED_MOVING_H
