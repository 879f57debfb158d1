// Lets a caller keep its callee's frame, and run it by a call in place of two transfers. The
// optimiser writes these only where it has proved that nothing can tell the difference.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_CHILDREN_H
#define MN_LOWERED_CHILDREN_H
#pragma GCC system_header

#include <mn/lowered/launch.h>

namespace mnx {

// A machine is local to its function, so code that comes later finds it through a friend that the
// function defines. An id means something in one file only, and is in no symbol's name.
namespace {

template <unsigned long long Id>
struct function_id {
  friend auto published(function_id);
};

template <unsigned long long Id, class Callee>
struct publisher {
  friend auto published(function_id<Id>) { return type<Callee>(); }
};

}  // namespace

template <unsigned long long Id>
using callee_of = typename decltype(published(function_id<Id>()))::is;

// A move_next of a function that is no lambda captures nothing but `this`, perhaps several times.
template <class MoveNext>
MN_INLINE void capture(slot<MoveNext>& closure, const volatile void* object) noexcept {
  for (std::size_t at = 0; at + sizeof object <= sizeof(MoveNext); at += sizeof object) {
    __builtin_memcpy(closure.bytes + at, &object, sizeof object);
  }
}
template <class MoveNext>
MN_INLINE void capture(slot<MoveNext>&) noexcept {}

// `Object` is empty, or the type of *this.
template <class Frame, class Signature, class... Object>
struct callee;
template <class Frame, class Result, class... Parameters, class... Object>
struct callee<Frame, Result(Parameters...), Object...> {
  using frame_type = Frame;
  using result_type = Result;

  static MN_INLINE Result start(void* room, const char* name, Object&... object,
                                Parameters&&... arguments) {
    slot<typename Frame::move_next_type> move_next;
    mnx::capture(move_next, __builtin_addressof(object)...);
    launch<Frame, true> call(room);
    call.copy(move_next.get(), MN_FORWARD(arguments)...);
    call.make_promise(name, object...);
    return call.template finish<Result>();
  }

  // What stands for the function in a call. It converts the arguments as the function would.
  template <class Make>
  static MN_INLINE auto function(Make make, const char* name, Object&... object) noexcept {
    return [make, name, &object...](Parameters... arguments)
               MN_INLINE_LAMBDA { return make(name, object..., MN_FORWARD(arguments)...); };
  }
};

template <unsigned long long Id, class Promise, class Machine, class MoveNext, class Signature,
          class... Object>
using publish = publisher<Id, callee<frame<Promise, Machine, MoveNext>, Signature, Object...>>;

// Room for a callee's frame. `child.function("f")(a, b)` is `f(a, b)` with its frame here.
template <class Callee>
class child_room {
 public:
  template <class... Object>
  MN_INLINE auto function(const char* name, Object&... object) noexcept {
    return Callee::function(starter{this}, name, object...);
  }

  // Stands for the destructor of a result that would only destroy the frame.
  void end() noexcept { room->end(); }

  // For a loop.
  template <class Iterator>
  MN_INLINE void* frame_of(Iterator&) noexcept {
    return &room->head;
  }
  static MN_INLINE resume_function resume() noexcept { return Callee::frame_type::resume_entry(); }

  slot<typename Callee::frame_type> room;

 private:
  struct starter {
    template <class... Arguments>
    MN_INLINE typename Callee::result_type operator()(Arguments&&... arguments) const {
      return Callee::start(self->room, MN_FORWARD(arguments)...);
    }

    child_room* self;
  };
};

template <unsigned long long Id>
using child = child_room<callee_of<Id>>;

// Starts a child that is in its caller's frame, with a copy of its body or without.
template <class Room, bool Copy>
struct embedded_run {
  MN_INLINE outcome operator()(void*, std::uintptr_t stack_limit) const noexcept {
    return child.room->start(flag<Copy>(), stack_limit);
  }

  Room& child;
};

// Starts a child that has a frame of its own.
struct separate_run {
  MN_INLINE outcome operator()(void* child, std::uintptr_t stack_limit) const noexcept {
    // The linker may have chosen a native copy of an inline function.
    const bool calls =
        stack_position() > stack_limit && static_cast<entries*>(child)->resume == &drive;
    return __builtin_expect(calls, 1) ? mnx::advance_of(child)(child, stack_limit)
                                      : outcome{child, false};
  }
};

template <class Awaiter, class Promise>
inline void* hand_over(Awaiter& awaiter, Promise& promise) {
  return awaiter.await_suspend(mnx::handle(promise)).address();
}

// An awaiter whose await_suspend returns a child that has not started. The caller cannot leave
// its statement while the child runs, since that would destroy the child, and the child's final
// awaiter calls nothing. So if that hands back the caller's handle, it is still this machine's.
template <class Awaiter, class Run, class State>
struct calling {
  MN_INLINE decltype(auto) await_ready() const { return awaiter.await_ready(); }

  template <class Promise>
  MN_INLINE bool suspend(step& run, Promise& promise) const {
    const State waiting = state;
    void* const self = mnx::handle(promise).address();
    const outcome ran = start(mnx::hand_over(awaiter, promise), run.stack_limit);
    if (ran.finished && ran.next == self && state == waiting) return false;
    run.next = ran.next;
    return run.suspended = true;
  }

  Awaiter& awaiter;
  Run start;
  const State& state;
};

template <class Awaiter, class State>
MN_INLINE auto call(Awaiter& awaiter, const State& state) noexcept {
  return calling<Awaiter, separate_run, State>{awaiter, {}, state};
}
template <bool Copy, class Awaiter, class Room, class State>
MN_INLINE auto call(Awaiter& awaiter, Room& child, const State& state) noexcept {
  return calling<Awaiter, embedded_run<Room, Copy>, State>{awaiter, {child}, state};
}

// An await whose child is sure to transfer straight back.
template <bool Copy, class Awaiter, class Room, class Promise>
MN_INLINE void complete(Awaiter& awaiter, Room& child, step& run, Promise& promise) {
  if (awaiter.await_ready()) return;
  const embedded_run<Room, Copy> start{child};
  start(mnx::hand_over(awaiter, promise), run.stack_limit);
}

}  // namespace mnx

#endif  // MN_LOWERED_CHILDREN_H
