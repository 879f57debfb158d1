// A frame holds a machine and its promise, and runs the machine's body.
//
// All that is here is compiled anew for each machine, and each function that a body is inlined
// through costs GCC as much as the body. So there are few, and they do not call each other.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FRAME_H
#define MN_LOWERED_FRAME_H
#pragma GCC system_header

#include <mn/lowered/packs.h>
#include <mn/lowered/pool.h>
#include <mn/lowered/protocol.h>

// The standard trait instantiates several classes for each type.
#ifdef __clang__
#define MN_ENDS_TRIVIALLY __is_trivially_destructible
#else
#define MN_ENDS_TRIVIALLY __has_trivial_destructor
#endif

#ifdef __clang__
#define MN_APART MN_INLINE
#else
#define MN_APART __attribute__((__noinline__))
#endif

namespace mnx {

// The copies of the parameters are a machine's first field, if it has any.
template <class Machine>
decltype(Machine::arguments) copies_in(Machine*);
pack<> copies_in(void*);

template <class Copies>
MN_INLINE void end_copies(void* machine) {
  static_cast<Copies*>(machine)->~Copies();
}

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

template <class Promise, class Machine>
constexpr std::size_t lead_of = (tuning_of<Machine> & (no_transfers | takes_offers)) == no_transfers
                                    ? 0
                                    : alignof(visible_part<Promise>) / sizeof(void*);

// Which of a frame's functions resumes it. Only those that are used are compiled.
template <class Frame,
          unsigned = Frame::tuning & (no_transfers | iterated | (can_jump ? jumps : 0))>
constexpr resume_function resume_entry = &drive;
template <class Frame>
constexpr resume_function resume_entry<Frame, jumps> = &Frame::resume_jumping;
template <class Frame>
constexpr resume_function resume_entry<Frame, no_transfers> = &Frame::resume;
template <class Frame>
constexpr resume_function resume_entry<Frame, no_transfers | iterated> = &Frame::resume_copy;

// A frame is never constructed or destroyed as a whole.
template <class Promise, class Machine, class MoveNext>
struct frame : lead_words<lead_of<Promise, Machine>>,
               head_part<Promise>,
               machine_part<Machine>,
               closure_part<MoveNext>,
               awaiter_part<decltype(mnx::calls_in<Promise, Machine>(rank<1>())), Machine> {
  using promise_type = Promise;
  using calls = decltype(mnx::calls_in<Promise, Machine>(rank<1>()));
  using steps = protocol<Promise, calls, decltype(Machine::state)>;
  static constexpr unsigned tuning = tuning_of<Machine>;
  static constexpr std::size_t lead = lead_of<Promise, Machine>;

  using copies = decltype(mnx::copies_in(static_cast<Machine*>(nullptr)));
  using copies_to_end = std::conditional_t<MN_ENDS_TRIVIALLY(copies), nothing, copies>;

  template <class Self = frame>
  using memory = memory_for<Promise, calls, (tuning & pooled) != 0, sizeof(Self), alignof(Self)>;

  MN_INLINE implied_awaiters<calls>& awaiters() noexcept {
    void* room = static_cast<awaiter_part<calls, Machine>*>(this);
    if (__is_empty(awaiter_part<calls, Machine>)) {
      room = reinterpret_cast<char*>(&this->machine) + end_of_state<Machine>;
    }
    return *static_cast<implied_awaiters<calls>*>(room);
  }

#define MN_SELF frame& self = *reinterpret_cast<frame*>(static_cast<void**>(address) - lead)

  // Runs the body to its next suspension.
#define MN_RUN(at, destroying, stack_limit)                                                        \
  step run{at, destroying, false, false, nullptr, stack_limit};                                    \
  Promise& promise = self.head.promise.get();                                                      \
  MN_TRY {                                                                                         \
    void* closure = static_cast<closure_part<MoveNext>*>(&self);                                   \
    decltype(mnx::body_of<MoveNext, Machine>(rank<1>())) body(*static_cast<MoveNext*>(closure));   \
    body(self.machine, promise, steps::before_body(run, self.awaiters()));                         \
    steps::after_body(run, promise, flows_off<Promise, calls>());                                  \
  }                                                                                                \
  MN_CATCH_ALL { steps::fail(flag<(tuning & iterated) != 0>(), self.head, self.machine.state); }   \
  if (run.suspended || destroying) return {run.next, false};                                       \
  if (steps::finish(run, self.head, self.awaiters(), self.machine.state)) return {run.next, true}; \
  self.head.promise.end();                                                                         \
  mnx::end_copies<copies_to_end>(&self.machine);                                                   \
  memory<>::release(&self, sizeof self);                                                           \
  return { nullptr, false }

  static outcome advance(void* address, std::uintptr_t caller) {
    MN_SELF;
    if (!(tuning & (quiet_end | no_transfers)) && (caller & if_quiet)) return {address, false};
    MN_RUN(self.machine.state, caller == to_destroy, caller & ~if_quiet);
  }
  static MN_INLINE outcome run_copy(frame& self, unsigned state, bool destroying) {
    MN_RUN(state, destroying, no_calls);
  }

  // What an await starts the frame by, in place of a transfer to it or of its entry. Whoever knows
  // a member of the promise may have found the frame from that, and started it already.
  static MN_INLINE outcome start_copy(void* address, std::uintptr_t stack_limit) {
    MN_SELF;
    if (__builtin_expect(self.machine.state != 0, 0)) return {address, false};
    MN_RUN(0, false, stack_limit);
  }
  static MN_INLINE void start_resuming(void* address) {
    MN_SELF;
    self.head.abi.resume = mnx::entry_of(resume_entry<frame>);
    mnx::follow(__builtin_expect(self.machine.state != 0, 0) ? address
                                                             : run_copy(self, 0, false).next);
  }

  // The entries of a frame that makes no transfer.
  static void resume(void* address) { mnx::follow(advance(address, no_calls).next); }
  // Where a compiler learns that a call comes here, the body takes the call's place.
  static MN_INLINE void resume_copy(void* address) {
    MN_SELF;
    const unsigned state = self.machine.state;
    mnx::follow(run_copy(self, __builtin_expect(state != 0, 1) ? state : 0, false).next);
  }

  // GCC makes no jump from a function whose variables may have escaped, so the body stands apart.
  MN_MAKES_TAIL_CALLS static void resume_jumping(void* address) {
    void* const next = next_after(address);
    if (next) MN_TAIL_CALL return static_cast<entries*>(next)->resume(next);
  }
  static MN_APART void* next_after(void* address) {
    MN_SELF;
    return run_copy(self, self.machine.state, false).next;
  }

  // Ends a suspended frame, and gives its memory back.
  template <class Memory>
  static void destroy(void* address) {
    MN_SELF;
    steps::end(self.head, self.awaiters(), self.machine.state, &advance);
    mnx::end_copies<copies_to_end>(&self.machine);
    Memory::release(&self, sizeof self);
  }
  // The same for a loop: one that is left early must not make the frame's address escape.
  template <class Memory>
  static MN_INLINE void destroy_copy(void* address) {
    MN_SELF;
    using State = decltype(Machine::state);
    const State state = self.machine.state;
    if (__builtin_expect(state == State(finished), 1)) {
      self.awaiters().final.end();
    } else if (state == 0) {
      self.awaiters().initial.end();
    } else if (state != State(failed)) {
      run_copy(self, state, true);
    }
    self.head.promise.end();
    mnx::end_copies<copies_to_end>(&self.machine);
    Memory::release(&self, sizeof self);
  }

#undef MN_RUN
#undef MN_SELF
};

template <class Frame, class Memory, unsigned = Frame::tuning & iterated>
constexpr resume_function destroy_entry = &Frame::template destroy<Memory>;
template <class Frame, class Memory>
constexpr resume_function destroy_entry<Frame, Memory, iterated> =
    &Frame::template destroy_copy<Memory>;

template <class Frame, bool = (Frame::tuning & iterated) && is_lazy<typename Frame::calls>>
constexpr advance_function advance_entry = &Frame::advance;
template <class Frame>
constexpr advance_function advance_entry<Frame, true> = nullptr;

}  // namespace mnx

#endif  // MN_LOWERED_FRAME_H
