// A frame holds a machine and its promise, and runs the part of the protocol that surrounds the
// function's body [dcl.fct.def.coroutine].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FRAME_H
#define MN_LOWERED_FRAME_H
#pragma GCC system_header

#include <mn/lowered/frame_parts.h>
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

// The body's own states count from 1. Both of these are done(); only the first has an awaiter.
constexpr unsigned finished = ~0u, failed = ~1u;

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

// A function with a pack gives move_next its parameters one by one.
template <class MoveNext>
struct unpacking {
  MN_INLINE unpacking(MoveNext& closure) noexcept : move_next(closure) {}

  template <class Machine, class Promise>
  MN_INLINE void operator()(Machine& machine, Promise& promise, step& run) const {
    machine.arguments.forward_to(move_next, machine, promise, run);
  }

  MoveNext& move_next;
};
template <class MoveNext, class Machine, class = typename decltype(Machine::arguments)::items>
unpacking<MoveNext> body_of(rank<1>);
template <class MoveNext, class Machine>
MoveNext& body_of(rank<0>);

// The steps that need only the promise, so that a compiler works on them once for each type.
template <class Promise>
struct protocol {
  using initial_slot = slot<initial_awaiter_of<Promise>>;
  using final_slot = slot<final_awaiter_of<Promise>>;

  static MN_INLINE step& before_body(step& run, initial_slot& initial) {
    struct ending {
      MN_INLINE ~ending() noexcept(noexcept(std::declval<initial_slot&>().end())) { awaiter.end(); }
      initial_slot& awaiter;
    };
    if (!std::is_same<initial_awaiter_of<Promise>, awaiting<std::suspend_always>>::value &&
        !run.at) {
      ending end{initial};
      static_cast<void>(initial->get().await_resume());
    }
    return run;
  }

  template <class P>
  static MN_INLINE void after_body(step& run, P& promise, flag<true>) {
    if (run.flowed_off) promise.return_void();
  }
  static MN_INLINE void after_body(step&, Promise&, flag<false>) noexcept {}

  template <class State>
  __attribute__((__noinline__)) static void fail(visible_part<Promise>& head, State& state) {
    MN_TRY { head.promise->unhandled_exception(); }
    MN_CATCH_ALL {
      head.abi.resume = nullptr;
      state = State(failed);
      MN_RETHROW;
    }
  }

  // On false, the final suspension did not suspend.
  template <class State>
  static MN_INLINE bool finish(step& run, visible_part<Promise>& head, final_slot& final,
                               State& state) {
    ::new (final) final_awaiter_of<Promise>{head.promise->final_suspend()};
    head.abi.resume = nullptr;
    state = State(finished);
    if (!final->get().await_ready() && run.suspend(final->get(), head.promise.get())) return true;
    static_cast<void>(final->get().await_resume());
    final.end();
    return false;
  }
};

template <class Promise, class Machine, class MoveNext>
struct frame : frame_parts<Promise, Machine, MoveNext> {
  using promise_type = Promise;
  using machine_type = Machine;
  using move_next_type = MoveNext;
  using state_type = decltype(Machine::state);
  using arguments = arguments_of<Machine>;

  using parts = frame_parts<Promise, Machine, MoveNext>;
  using parts::closure;
  using parts::final_slot;
  using parts::head;
  using parts::initial_slot;
  using parts::machine;

  template <class Self = frame>
  using memory = allocator<Promise, sizeof(Self),
                           default_memory<Promise, Machine, sizeof(Self), alignof(Self)>>;

  static MN_INLINE frame& of(void* address) noexcept {
    void* start = static_cast<advance_function*>(address) - lead_of<Promise, Machine>;
    return *static_cast<frame*>(start);
  }

  // Runs the body to its next suspension. This is written twice, for GCC optimises a body anew in
  // each function that it is inlined through.
#define MN_RUN(self, ...)                                                     \
  step run{__VA_ARGS__};                                                      \
  MN_TRY {                                                                    \
    self.body()(self.machine.get(), self.head.promise.get(),                  \
                steps::before_body(run, self.initial_slot()));                \
    steps::after_body(run, self.head.promise.get(), returns_void<Promise>()); \
  }                                                                           \
  MN_CATCH_ALL { steps::fail(self.head, self.machine->state); }               \
  return self.conclude(run)

  static outcome advance(void* address, std::uintptr_t caller) {
    frame& self = of(address);
    MN_RUN(self, self.machine->state, caller == to_destroy, false, false, nullptr, caller);
  }
  MN_INLINE outcome run_copy(state_type state, bool destroying, std::uintptr_t stack_limit) {
    MN_RUN((*this), state, destroying, false, false, nullptr, stack_limit);
  }
#undef MN_RUN

  // For a frame that makes no transfer.
  static void resume(void* address) { mnx::follow(advance(address, no_calls).next); }

  // Where a compiler learns that a call comes here, the body takes the call's place.
  static MN_INLINE void resume_inline(void* address) {
    frame& self = of(address);
    const state_type state = self.machine->state;
    mnx::follow(self.run_copy(__builtin_expect(state != 0, 1) ? state : 0, false, no_calls).next);
  }

  static void destroy(void* address) {
    of(address).end();
    memory<>::release(rank<2>(), &of(address));
  }

  // For a frame whose memory is part of something else.
  static void destroy_in_place(void* address) { of(address).end(); }

  static constexpr resume_function resume_entry() noexcept {
    return resume_entry(
        index<is_tuned<Machine, no_transfers>::value + is_tuned<Machine, iterated>::value>());
  }

  // Runs the body from its start: a copy, or the one that all share.
  MN_INLINE outcome start(flag<true>, std::uintptr_t stack_limit) {
    return run_copy(0, false, stack_limit);
  }
  MN_INLINE outcome start(flag<false>, std::uintptr_t stack_limit) {
    return advance(&head, stack_limit);
  }

  // Ends a suspended frame. The caller ends the memory.
  MN_INLINE void end() {
    if (__builtin_expect(machine->state == state_type(finished), 1)) {
      final_slot().end();
    } else {
      end_unfinished(flag<is_tuned<Machine, iterated>::value>());
    }
    head.promise.end();
    arguments::end(machine.get());
  }

 private:
  using steps = protocol<Promise>;

  MN_INLINE auto body() noexcept -> decltype(mnx::body_of<MoveNext, Machine>(rank<1>())) {
    return closure();
  }

  static constexpr resume_function resume_entry(index<0>) noexcept { return &drive; }
  static constexpr resume_function resume_entry(index<1>) noexcept { return &resume; }
  static constexpr resume_function resume_entry(index<2>) noexcept { return &resume_inline; }

  MN_INLINE outcome conclude(step& run) {
    if (run.suspended || run.destroying) return {run.next, false};
    if (steps::finish(run, head, final_slot(), machine->state)) return {run.next, true};
    head.promise.end();
    arguments::end(machine.get());
    memory<>::release(rank<2>(), this);
    return {nullptr, false};
  }

  // A loop that is left early must not make the frame's address escape.
  MN_INLINE void end_unfinished(flag<true>) {
    const state_type state = machine->state;
    if (state == 0) return initial_slot().end();
    if (state != state_type(failed)) run_copy(state, true, no_calls);
  }
  __attribute__((__noinline__)) void end_unfinished(flag<false>) {
    if (machine->state == 0) return initial_slot().end();
    if (machine->state != state_type(failed)) advance(&head, to_destroy);
  }
};

}  // namespace mnx

#endif  // MN_LOWERED_FRAME_H
