// A frame holds a machine and its promise, and runs the part of the protocol that surrounds the
// function's body [dcl.fct.def.coroutine].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FRAME_H
#define MN_LOWERED_FRAME_H
#pragma GCC system_header

#include <mn/lowered/awaiter.h>
#include <mn/lowered/entries.h>
#include <mn/lowered/packs.h>
#include <mn/lowered/pool.h>
#include <mn/lowered/step.h>

#ifdef __cpp_exceptions
#define MN_TRY try
#define MN_CATCH_ALL catch (...)
#define MN_RETHROW throw
#else
#define MN_TRY if (true)
#define MN_CATCH_ALL else
#define MN_RETHROW
#endif

namespace mnx {

template <std::size_t Words>
struct lead_words {
  advance_function before[Words];
};
template <>
struct lead_words<0> {};

template <class Promise>
struct visible_part {
  entries abi;
  slot<Promise> promise;
};

template <class Promise, class Machine>
constexpr std::size_t lead_of = is_tuned<Machine, no_transfers>::value
                                    ? 0
                                    : alignof(visible_part<Promise>) / sizeof(advance_function);

// The copies of the parameters, for a machine that has any.
template <class Machine, class = void>
struct arguments_of {
  static MN_INLINE void make(Machine&) noexcept {}
  static MN_INLINE void end(Machine&) noexcept {}
  static MN_INLINE pack<> all(Machine&, rank<0>) noexcept { return {}; }
};
template <class Machine>
struct arguments_of<Machine, decltype(void(&Machine::arguments))> {
  using copies = decltype(Machine::arguments);

  template <class... Arguments>
  static MN_INLINE void make(Machine& machine, Arguments&&... arguments) {
    ::new (mnx::address(machine.arguments)) copies{MN_FORWARD(arguments)...};
  }
  static MN_INLINE void end(Machine& machine) { machine.arguments.~copies(); }

  // A machine lists them only if its promise might take them.
  template <class M>
  static MN_INLINE auto all(M& machine, rank<1>) noexcept -> decltype(machine.arguments.all()) {
    return machine.arguments.all();
  }
  static MN_INLINE nothing all(Machine&, rank<0>) noexcept { return {}; }
};

template <class Promise, class Machine, class MoveNext>
struct frame : lead_words<lead_of<Promise, Machine>> {
  using promise_type = Promise;
  using machine_type = Machine;
  using move_next_type = MoveNext;
  using state_type = decltype(Machine::state);
  using arguments = arguments_of<Machine>;
  using initial_awaiter = awaiting<decltype(std::declval<Promise&>().initial_suspend())>;
  using final_awaiter = awaiting<decltype(std::declval<Promise&>().final_suspend())>;

  // The body's own states count from 1. Both of these are done(); only the first has an awaiter.
  static constexpr state_type finished = state_type(-1), failed = state_type(-2);

  visible_part<Promise> head;
  slot<Machine> machine;
  slot<MoveNext> move_next;
  union {
    slot<initial_awaiter> initial;
    slot<final_awaiter> final;
  };

  template <class Self = frame>
  using memory = allocator<Promise, sizeof(Self),
                           default_memory<Promise, Machine, sizeof(Self), alignof(Self)>>;

  static MN_INLINE frame& of(void* address) noexcept {
    void* start = static_cast<advance_function*>(address) - lead_of<Promise, Machine>;
    return *static_cast<frame*>(start);
  }

  // The ways in.

  static outcome advance(void* address, std::uintptr_t caller) {
    frame& self = of(address);
    return self.run(self.machine->state, caller == to_destroy, caller);
  }

  // For a frame that makes no transfer.
  static void resume(void* address) { mnx::follow(advance(address, no_calls).next); }

  // Where a compiler learns that a call comes here, the body takes the call's place.
  static MN_INLINE void resume_inline(void* address) {
    frame& self = of(address);
    const state_type state = self.machine->state;
    mnx::follow(self.run(__builtin_expect(state != 0, 1) ? state : 0, false, no_calls).next);
  }

  static void destroy(void* address) { of(address).release(); }

  // For a frame whose memory is part of something else.
  static void destroy_in_place(void* address) { of(address).end(); }

  static MN_INLINE resume_function resume_entry() noexcept {
    return resume_entry(
        index<is_tuned<Machine, no_transfers>::value + is_tuned<Machine, iterated>::value>());
  }

  // Runs a copy of the body here, or else the one that all share.
  MN_INLINE outcome run_from(state_type state, flag<true>, std::uintptr_t stack_limit) {
    return run(state, false, stack_limit);
  }
  MN_INLINE outcome run_from(state_type, flag<false>, std::uintptr_t stack_limit) {
    return advance(&head, stack_limit);
  }

  // Ends a suspended frame. The caller ends the memory.
  MN_INLINE void end() {
    if (__builtin_expect(machine->state == finished, 1)) {
      final.end();
    } else {
      end_unfinished(flag<is_tuned<Machine, iterated>::value>());
    }
    end_copies();
  }

  MN_INLINE void end_copies() {
    head.promise.end();
    arguments::end(machine.get());
  }

 private:
  static MN_INLINE resume_function resume_entry(index<0>) noexcept { return &drive; }
  static MN_INLINE resume_function resume_entry(index<1>) noexcept { return &resume; }
  static MN_INLINE resume_function resume_entry(index<2>) noexcept { return &resume_inline; }

  MN_INLINE outcome run(state_type state, bool destroying, std::uintptr_t stack_limit) {
    Promise& promise = head.promise.get();
    step run{state, destroying, false, false, nullptr, stack_limit};
    run_guarded(run);
    if (run.suspended || destroying) return {run.next, false};
    ::new (final) final_awaiter{promise.final_suspend()};
    head.abi.resume = nullptr;
    machine->state = finished;
    if (!final->get().await_ready() && run.suspend(final->get(), promise)) return {run.next, true};
    static_cast<void>(final->get().await_resume());
    final.end();
    end_copies();
    memory<>::release(rank<2>(), this);
    return {nullptr, false};
  }

  MN_INLINE void run_guarded(step& run) {
    MN_TRY {
      if (!run.at) leave_initial_suspend();
      run_body(rank<1>(), machine.get(), run);
      if (run.flowed_off) return_void(returns_void<Promise>());
    }
    MN_CATCH_ALL { fail(); }
  }

  // A loop that is left early must not make the frame's address escape.
  MN_INLINE void end_unfinished(flag<true>) {
    step run{machine->state, true, false, false, nullptr, 0};
    if (run.at == 0) return initial.end();
    if (run.at != failed) run_guarded(run);
  }
  __attribute__((__noinline__)) void end_unfinished(flag<false>) {
    if (machine->state == 0) return initial.end();
    if (machine->state != failed) advance(&head, to_destroy);
  }

  MN_INLINE void leave_initial_suspend() {
    struct ending {
      MN_INLINE ~ending() noexcept(std::is_nothrow_destructible<initial_awaiter>::value) {
        awaiter.end();
      }
      slot<initial_awaiter>& awaiter;
    } end{initial};
    static_cast<void>(initial->get().await_resume());
  }

  template <class M>
  MN_INLINE auto run_body(rank<1>, M& m, step& run)
      -> decltype(void(&M::arguments),
                  void(static_cast<typename decltype(M::arguments)::items*>(nullptr))) {
    m.arguments.forward_to(move_next.get(), m, head.promise.get(), run);
  }
  MN_INLINE void run_body(rank<0>, Machine& m, step& run) {
    move_next.get()(m, head.promise.get(), run);
  }

  template <class P = Promise>
  MN_INLINE void return_void(flag<true>) {
    static_cast<P&>(head.promise.get()).return_void();
  }
  MN_INLINE void return_void(flag<false>) noexcept {}

  __attribute__((__noinline__)) void fail() {
    MN_TRY { head.promise->unhandled_exception(); }
    MN_CATCH_ALL {
      head.abi.resume = nullptr;
      machine->state = failed;
      MN_RETHROW;
    }
  }

  MN_INLINE void release() {
    end();
    memory<>::release(rank<2>(), this);
  }
};

}  // namespace mnx

#endif  // MN_LOWERED_FRAME_H
