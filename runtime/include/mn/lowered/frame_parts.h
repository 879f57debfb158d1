// Where the parts of a frame lie. Those that need no room of their own get none.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FRAME_PARTS_H
#define MN_LOWERED_FRAME_PARTS_H
#pragma GCC system_header

#include <mn/lowered/awaiter.h>
#include <mn/lowered/entries.h>

namespace mnx {

// `Calls` is what the implied calls are made on: a reference to the promise, or a class in the
// user's function that takes one, where default arguments could tell who calls.
template <class Promise, class Machine>
typename Machine::mn_calls calls_in(rank<1>);
template <class Promise, class Machine>
Promise& calls_in(rank<0>);

template <class Calls>
using initial_awaiter_of = awaiting<decltype(std::declval<Calls>().initial_suspend())>;
template <class Calls>
using final_awaiter_of = awaiting<decltype(std::declval<Calls>().final_suspend())>;

// The last of these words holds `advance`, for a frame that may transfer.
template <std::size_t Words>
struct lead_words {
  MN_INLINE void lead_with(advance_function advance) noexcept { before[Words - 1] = advance; }

  advance_function before[Words];
};
template <>
struct lead_words<0> {
  MN_INLINE void lead_with(advance_function) noexcept {}
};

// What a coroutine_handle sees.
template <class Promise>
struct visible_part {
  entries abi;
  slot<Promise> promise;
};
template <class Promise>
struct head_part {
  visible_part<Promise> head;
};

template <class Machine>
struct machine_part {
  Machine machine;
};

// Either of these has the address of a move_next that can be called.
template <class MoveNext>
struct kept_closure {
  MN_INLINE void keep(const void* closure) noexcept {
    ::new (move_next) MoveNext(*static_cast<const MoveNext*>(closure));
  }
  // That of a function that is no lambda captures nothing but `this`, perhaps several times.
  MN_INLINE void capture(const volatile void* object) noexcept {
    for (std::size_t at = 0; at + sizeof object <= sizeof(MoveNext); at += sizeof object) {
      __builtin_memcpy(move_next.bytes + at, &object, sizeof object);
    }
  }

  slot<MoveNext> move_next;
};
struct empty_closure {
  MN_INLINE void keep(const void*) noexcept {}
  MN_INLINE void capture(const volatile void*) noexcept {}
};
template <class MoveNext>
using closure_part =
    std::conditional_t<__is_empty(MoveNext), empty_closure, kept_closure<MoveNext>>;

template <class Calls>
struct implied_awaiters {
  union {
    slot<initial_awaiter_of<Calls>> initial;
    slot<final_awaiter_of<Calls>> final;
  };
};

// The state is a machine's last field. The two awaiters are usually empty, and fit in behind it.
template <class Machine>
constexpr std::size_t end_of_state = __builtin_offsetof(Machine, state) + sizeof(Machine::state);
struct awaiters_in_padding {};
template <class Calls, class Machine>
using awaiter_part =
    std::conditional_t<alignof(implied_awaiters<Calls>) == 1 &&
                           end_of_state<Machine> + sizeof(implied_awaiters<Calls>) <=
                               sizeof(Machine),
                       awaiters_in_padding, implied_awaiters<Calls>>;

}  // namespace mnx

#endif  // MN_LOWERED_FRAME_PARTS_H
