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

#include <mn/lowered/awaited.h>
#include <mn/lowered/start.h>

namespace mnx {

// The step on the stack. It puts off the call of await_suspend until the frame has moved.
struct first_step : step {
  static constexpr std::uintptr_t mark = 2;  // In stack_limit, which no real limit equals.

  MN_INLINE first_step() noexcept : step{0, false, false, false, nullptr, mark} {}

  // The awaiter, by its distance from the promise, and what can be done with it.
  std::ptrdiff_t awaiter = 0;
  bool (*suspend_on)(void* awaiter, void* promise) = nullptr;
  void (*end)(void* awaiter) = nullptr;
};

template <class Awaiter>
MN_INLINE Awaiter& awaiter_in(Awaiter& awaiter) noexcept {
  return awaiter;
}
template <class... Parts>
MN_INLINE auto& awaiter_in(await_field<Parts...>& field) noexcept {
  return field.get();
}

template <class Awaiter>
void end_awaiter(Awaiter* awaiter) {
  awaiter->~Awaiter();
}
template <class... Ts>
void end_awaiter(await_field<Ts...>* field) {
  field->end();
}

// Stands for step::suspend in a machine that may be on the stack.
template <class Awaiter, class Promise>
MN_INLINE bool suspend_after_moving(step& current, Awaiter& awaiter, Promise& promise) {
  if (current.stack_limit != first_step::mark) return current.suspend(awaiter, promise);
  auto& first = static_cast<first_step&>(current);
  first.awaiter = reinterpret_cast<char*>(&awaiter) - reinterpret_cast<char*>(&promise);
  first.suspend_on = [](void* moved, void* owner) {
    // Not through an await's field, which would end itself a second time if this throws.
    return step{}.suspend(mnx::awaiter_in(*static_cast<Awaiter*>(moved)),
                          *static_cast<Promise*>(owner));
  };
  first.end = [](void* moved) { mnx::end_awaiter(static_cast<Awaiter*>(moved)); };
  return current.suspended = true;
}

// If there is no memory, or await_suspend throws, the function ends as if its await had thrown.
template <class Frame>
__attribute__((__noinline__)) void move_to_heap(Frame& from, std::ptrdiff_t awaiter,
                                                bool (*suspend_on)(void*, void*),
                                                void (*end)(void*)) {
  using Memory = typename Frame::template memory<>;
  Frame* current = &from;
  struct unwinding {
    ~unwinding() {
      if (end) end(frame->head.promise.bytes + awaiter);
    }
    Frame*& frame;
    std::ptrdiff_t awaiter;
    void (*end)(void*);
  };
  MN_TRY {
    unwinding guard{current, awaiter, end};
    current = static_cast<Frame*>(Memory::allocate(rank<2>(), sizeof(Frame)));
    __builtin_memcpy(static_cast<void*>(current), &from, sizeof(Frame));
    current->head.abi = mnx::entries_of(resume_entry<Frame>, destroy_entry<Frame, Memory>);
    const bool waits = suspend_on(current->head.promise.bytes + awaiter, current->head.promise);
    guard.end = nullptr;
    if (waits) return;
  }
  MN_CATCH_ALL {
    current->head.promise->unhandled_exception();
    current->head.promise->end_unsuspended();
    if (current != &from) Memory::release(current, sizeof(Frame));
    return;
  }
  mnx::follow(&current->head);
}

template <class Machine, class Result>
using if_moving = std::enable_if_t<(tuning_of<Machine> & moving) != 0, Result>;

template <class Result, class Promise, class Machine, class MoveNext, class... Arguments>
MN_INLINE if_moving<Machine, Result> start(const char* name, MoveNext& move_next,
                                           Arguments&&... arguments) {
  using Frame = frame<Promise, Machine, MoveNext>;
  slot<Frame> local;
  local->keep(&move_next);
  ::new (static_cast<void*>(&local->machine)) typename Frame::copies{MN_FORWARD(arguments)...};
  Promise& promise = *::new (local->head.promise) Promise;
  mnx::tell_name(rank<1>(), promise, name);
  Result result = promise.get_return_object();
  static_cast<void>(promise.initial_suspend());

  first_step current;
  MN_TRY {
    move_next(local->machine, promise, current);
    Frame::steps::after_body(current, promise, returns_void<Promise>());
  }
  MN_CATCH_ALL { promise.unhandled_exception(); }
  if (__builtin_expect(current.suspended, 0)) {
    slot<Frame> copy;
    __builtin_memcpy(&copy, &local, sizeof copy);
    mnx::move_to_heap(copy.get(), current.awaiter, current.suspend_on, current.end);
  } else {
    promise.end_unsuspended();
  }
  return result;
}

template <class Result, class Promise, class Machine, class MoveNext, class Object,
          class... Arguments>
MN_INLINE if_moving<Machine, Result> start_member(const char* name, MoveNext& move_next, Object&,
                                                  Arguments&&... arguments) {
  return mnx::start<Result, Promise, Machine>(name, move_next, MN_FORWARD(arguments)...);
}

}  // namespace mnx

#endif  // MN_LOWERED_MOVING_H
