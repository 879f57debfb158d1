// Lets a caller keep its callee's frame, and learn which body that has, without naming its type.
//
// `(mnx::offer(room), f(x))` leaves an offer in a thread-local variable, and f takes it from there.
// f is inlined, so a compiler sees both ends and the variable goes away. The optimiser has proved
// that nothing else runs in between, and that the frame ends before the room does.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_OFFERS_H
#define MN_LOWERED_OFFERS_H
#pragma GCC system_header

#include <mn/lowered/start.h>

// All that touches the variable is inlined even without -O, since each file has its own.
#define MN_FORCED inline __attribute__((__always_inline__)) MN_CORO_WRAPPER

namespace mnx {

template <class Result, class = void>
struct usual_promise : type<nothing> {};
template <class Result>
struct usual_promise<Result, decltype(void(static_cast<typename Result::promise_type*>(nullptr)))>
    : type<typename Result::promise_type> {};

// Clang has measured the frame. If it turns out larger, it is allocated as usual.
template <std::size_t Size, std::size_t Alignment>
struct room {
  // Stands for the destructor of a call's result, which would only destroy the frame. On false, it
  // has done nothing.
  template <class Result>
  MN_INLINE bool end_for() noexcept {
    using head_type = visible_part<typename usual_promise<Result>::is>;
    auto* head = reinterpret_cast<head_type*>(bytes + alignof(head_type));
    if (__builtin_expect(!is_plain || head->abi.resume, 0)) return false;
    head->promise.end();
    return true;
  }

  alignas(Alignment) unsigned char bytes[Size];
  // It holds a frame that has only its result's usual promise to end, once it has finished.
  bool is_plain;
};

// For the guard of a variable.
template <class Room, class T>
struct room_owner {
  MN_INLINE void end() noexcept(noexcept(std::declval<slot<T>&>().end())) {
    if (!room.template end_for<T>()) variable.end();
  }

  Room& room;
  slot<T>& variable;
};
template <class Room, class T>
MN_INLINE room_owner<Room, T> owner_in(Room& room, slot<T>& variable) noexcept {
  return {room, variable};
}

inline outcome start_any(void* frame, std::uintptr_t stack_limit) {
  if (static_cast<entries*>(frame)->resume != &drive) return {frame, false};
  return mnx::advance_of(frame)(frame, stack_limit);
}

// How to start a frame. A caller that has suspended since it asked has forgotten.
struct answered {
  advance_function start = &start_any;
  resume_function resume = nullptr;
};

struct offer;
#if MN_HOSTED
static __thread offer* standing_offer __attribute__((__unused__));
#else
static offer* standing_offer __attribute__((__unused__));  // The optimiser makes none here.
#endif

struct offer {
  template <std::size_t Size, std::size_t Alignment>
  MN_FORCED explicit offer(room<Size, Alignment>& place, answered* asking = nullptr,
                           bool copy = false) noexcept
      : bytes(place.bytes),
        size(Size),
        alignment(Alignment),
        is_plain(&place.is_plain),
        answer(asking),
        takes_copy(copy) {
    place.is_plain = false;
    standing_offer = this;
  }
  MN_FORCED offer(answered* asking, bool copy) noexcept : answer(asking), takes_copy(copy) {
    standing_offer = this;
  }

  // That of a call whose argument this one makes.
  offer* outer = standing_offer;
  void* bytes = nullptr;
  std::size_t size = 0, alignment = 0;
  bool* is_plain = nullptr;
  answered* answer;
  bool takes_copy;
};

// `aside().over(argument)` hides the offer from whatever the argument calls.
struct aside {
  MN_FORCED aside() noexcept : hidden(standing_offer) { standing_offer = nullptr; }
  template <class T>
  MN_FORCED T&& over(T&& argument) const noexcept {
    standing_offer = hidden;
    return MN_FORWARD(argument);
  }

  offer* hidden;
};

// What a frame answers. Only the functions that are named are compiled.
template <class Frame, unsigned = Frame::tuning & no_transfers>
constexpr answered plain_answer = {&Frame::advance, nullptr};
template <class Frame>
constexpr answered plain_answer<Frame, no_transfers> = {&start_any, resume_entry<Frame>};
template <class Frame, unsigned = Frame::tuning & (no_transfers | copied)>
constexpr answered copy_answer = plain_answer<Frame>;
template <class Frame>
constexpr answered copy_answer<Frame, copied> = {&Frame::start_copy, nullptr};
template <class Frame>
constexpr answered copy_answer<Frame, no_transfers | copied> = {&start_any, &Frame::start_resuming};

// The offer that a function has found, if any, and where its frame therefore is.
template <class Frame>
struct lodging : allocated<Frame> {
  using final_awaiter = final_awaiter_of<typename Frame::calls>;

  MN_FORCED lodging() noexcept {
    const offer* const found = standing_offer;
    if (!found) return;
    is_offered = true;
    standing_offer = nullptr;
    outer = found->outer;
    answer = found->answer;
    takes_copy = found->takes_copy;
    if (sizeof(Frame) > found->size || alignof(Frame) > found->alignment) return;
    is_plain = found->is_plain;
    block = found->bytes;
  }

  template <class Result, class... Arguments>
  MN_INLINE Frame* allocate(Arguments&... arguments) const {
    if (!is_plain) {
      return static_cast<Frame*>(lodging::memory::allocate(rank<2>(), sizeof(Frame), arguments...));
    }
    *is_plain =
        std::is_same<typename Frame::copies_to_end, nothing>::value &&
        std::is_trivially_destructible<final_awaiter>::value &&
        std::is_same<typename Frame::promise_type, typename usual_promise<Result>::is>::value;
    return static_cast<Frame*>(block);
  }
  MN_INLINE resume_function destroyer() const noexcept {
    return is_plain ? destroy_entry<Frame, no_heap> : allocated<Frame>::destroyer();
  }
  MN_INLINE void release(void* frame) const {
    if (!is_plain) allocated<Frame>::release(frame);
  }
  // This comes last, so that no call hides it from the compiler.
  MN_FORCED void launched() const noexcept {
    if (is_offered) standing_offer = outer;
    if (!answer) return;
    constexpr answered plain = plain_answer<Frame>, copy = copy_answer<Frame>;
    answer->start = takes_copy ? copy.start : plain.start;
    answer->resume = takes_copy ? copy.resume : plain.resume;
  }

  offer* outer = nullptr;
  answered* answer = nullptr;
  bool is_offered = false, takes_copy = false;
  // Null unless the frame is in the room.
  bool* is_plain = nullptr;
  void* block = nullptr;
};

template <class Machine, class Result>
using if_offered = std::enable_if_t<(tuning_of<Machine> & takes_offers) != 0, Result>;

template <class Result, class Promise, class Machine, class MoveNext, class... Arguments>
MN_FORCED if_offered<Machine, Result> start(const char* name, MoveNext& move_next,
                                            Arguments&&... arguments) {
  const lodging<frame<Promise, Machine, MoveNext>> memory;
  auto* self = memory.template allocate<Result>(arguments...);
  if (may_fail<Promise>::value && !self) {
    return mnx::allocation_failure<Result, Promise>(may_fail<Promise>());
  }
  self->keep(&move_next);
  return mnx::start_in<Result>(*self, memory, name, MN_FORWARD(arguments)...);
}

template <class Result, class Promise, class Machine, class MoveNext, class Object,
          class... Arguments>
MN_FORCED if_offered<Machine, Result> start_member(const char* name, MoveNext& move_next,
                                                   Object& object, Arguments&&... arguments) {
  const lodging<frame<Promise, Machine, MoveNext>> memory;
  auto* self = memory.template allocate<Result>(object, arguments...);
  if (may_fail<Promise>::value && !self) {
    return mnx::allocation_failure<Result, Promise>(may_fail<Promise>());
  }
  self->keep(&move_next);
  return mnx::start_in<Result, Object>(*self, memory, name, object, MN_FORWARD(arguments)...);
}

}  // namespace mnx

#endif  // MN_LOWERED_OFFERS_H
