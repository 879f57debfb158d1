// The steps around a function's body [dcl.fct.def.coroutine] that need only its promise. They know
// no machine, so that a compiler works on them once for each promise type.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_PROTOCOL_H
#define MN_LOWERED_PROTOCOL_H
#pragma GCC system_header

#include <mn/lowered/frame_parts.h>
#include <mn/lowered/step.h>

// nvcc reads each file again for the GPU, which has no exceptions, and runs no frame.
#if defined(__cpp_exceptions) && !defined(__CUDA_ARCH__)
#define MN_TRY try
#define MN_CATCH_ALL catch (...)
#define MN_RETHROW throw
#else
#define MN_TRY if (true)
#define MN_CATCH_ALL else
#define MN_RETHROW
#endif

namespace mnx {

// The body's own states count from 1. Both of these are done(); only the first has an awaiter.
constexpr unsigned finished = ~0u, failed = ~1u;

// The usual initial awaiter leaves nothing to do, and a compiler need not find that out.
template <class Calls>
constexpr bool is_lazy =
    std::is_same<initial_awaiter_of<Calls>, awaiting<std::suspend_always>>::value;

template <class Promise, class Calls>
using flows_off = flag<returns_void<Promise>::value || returns_void<Calls>::value>;

template <class Promise, class Calls, class State>
struct protocol {
  using head_type = visible_part<Promise>;
  using awaiters_type = implied_awaiters<Calls>;

  static MN_INLINE step& before_body(step& run, awaiters_type& awaiters) {
    using initial_slot = decltype(awaiters.initial);
    struct ending {
      MN_INLINE ~ending() noexcept(noexcept(std::declval<initial_slot&>().end())) { awaiter.end(); }
      initial_slot& awaiter;
    };
    if (!is_lazy<Calls> && !run.at) {
      ending end{awaiters.initial};
      static_cast<void>(awaiters.initial->get().await_resume());
    }
    return run;
  }

  template <class P>
  static MN_INLINE void after_body(step& run, P& promise, flag<true>) {
    if (run.flowed_off)
      std::conditional_t<returns_void<Calls>::value, Calls, P&>(promise).return_void();
  }
  static MN_INLINE void after_body(step&, Promise&, flag<false>) noexcept {}

  // Stands in the handler. A call would keep a frame that is copied into a loop in memory.
  __attribute__((__noinline__)) static void fail(
      flag<false>, head_type& head,
      State& state) noexcept(noexcept(std::declval<Calls>().unhandled_exception())) {
    fail(flag<true>(), head, state);
  }
  static MN_INLINE void fail(flag<true>, head_type& head, State& state) {
    MN_TRY { Calls(head.promise.get()).unhandled_exception(); }
    MN_CATCH_ALL {
      head.abi.resume = nullptr;
      state = State(failed);
      MN_RETHROW;
    }
  }

  // On false, the final suspension did not suspend.
  static MN_INLINE bool finish(step& run, head_type& head, awaiters_type& awaiters, State& state) {
    auto& final = awaiters.final;
    ::new (final) final_awaiter_of<Calls>{Calls(head.promise.get()).final_suspend()};
    head.abi.resume = nullptr;
    state = State(finished);
    if (!MN_IS_READY(final->get()) && run.suspend(final->get(), head.promise.get())) return true;
    static_cast<void>(final->get().await_resume());
    final.end();
    return false;
  }

  // Ends all of a suspended frame but the parameters.
  static MN_INLINE void end(head_type& head, awaiters_type& awaiters, State state,
                            advance_function advance) {
    if (__builtin_expect(state == State(finished), 1)) {
      awaiters.final.end();
    } else {
      end_unfinished(head, awaiters, state, advance);
    }
    head.promise.end();
  }

 private:
  __attribute__((__noinline__)) static void end_unfinished(head_type& head, awaiters_type& awaiters,
                                                           State state, advance_function advance) {
    if (state == 0) return awaiters.initial.end();
    if (state != State(failed)) advance(&head, to_destroy);
  }
};

}  // namespace mnx

#endif  // MN_LOWERED_PROTOCOL_H
