// Where the parts of a frame lie. Those that need no room of their own get none.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FRAME_PARTS_H
#define MN_LOWERED_FRAME_PARTS_H
#pragma GCC system_header

#include <mn/lowered/awaiter.h>
#include <mn/lowered/entries.h>

namespace mnx {

template <class Promise>
using initial_awaiter_of = awaiting<decltype(std::declval<Promise&>().initial_suspend())>;
template <class Promise>
using final_awaiter_of = awaiting<decltype(std::declval<Promise&>().final_suspend())>;

// What a coroutine_handle sees.
template <class Promise>
struct visible_part {
  entries abi;
  slot<Promise> promise;
};

// The last of these words holds `advance`, for a frame that may transfer.
template <class Promise, class Machine>
constexpr std::size_t lead_of = is_tuned<Machine, no_transfers>::value
                                    ? 0
                                    : alignof(visible_part<Promise>) / sizeof(advance_function);
template <std::size_t Words>
struct lead_words {
  advance_function before[Words];
};
template <>
struct lead_words<0> {};

template <class Promise>
struct head_part {
  visible_part<Promise> head;
};

template <class Machine>
struct machine_part {
  slot<Machine> machine;
};

template <class MoveNext, bool = std::is_empty<MoveNext>::value>
struct closure_part {
  MN_INLINE void keep(MoveNext& closure) { ::new (move_next) MoveNext(closure); }
  MN_INLINE MoveNext& closure() noexcept { return move_next.get(); }

  slot<MoveNext> move_next;
};
template <class MoveNext>
struct closure_part<MoveNext, true> {
  MN_INLINE void keep(MoveNext&) noexcept {}
  MN_INLINE MoveNext& closure() noexcept {
    return *static_cast<MoveNext*>(static_cast<void*>(this));
  }
};

template <class Promise>
struct implied_awaiters {
  union {
    slot<initial_awaiter_of<Promise>> initial;
    slot<final_awaiter_of<Promise>> final;
  };
};

// The state is a machine's last field. The two awaiters are usually empty, and fit in behind it.
template <class Machine>
constexpr std::size_t end_of_state = __builtin_offsetof(Machine, state) + sizeof(Machine::state);

template <class Promise, class Machine,
          bool = alignof(implied_awaiters<Promise>) == 1 &&
                 end_of_state<Machine> + sizeof(implied_awaiters<Promise>) <= sizeof(Machine)>
struct awaiter_part : implied_awaiters<Promise> {
  MN_INLINE implied_awaiters<Promise>& awaiters(slot<Machine>&) noexcept { return *this; }
};
template <class Promise, class Machine>
struct awaiter_part<Promise, Machine, true> {
  MN_INLINE implied_awaiters<Promise>& awaiters(slot<Machine>& machine) noexcept {
    void* padding = machine.bytes + end_of_state<Machine>;
    return *static_cast<implied_awaiters<Promise>*>(padding);
  }
};

template <class Promise, class Machine, class MoveNext>
struct frame_parts : lead_words<lead_of<Promise, Machine>>,
                     head_part<Promise>,
                     machine_part<Machine>,
                     closure_part<MoveNext>,
                     awaiter_part<Promise, Machine> {
  MN_INLINE auto& initial_slot() noexcept { return this->awaiters(this->machine).initial; }
  MN_INLINE auto& final_slot() noexcept { return this->awaiters(this->machine).final; }
};

}  // namespace mnx

#endif  // MN_LOWERED_FRAME_PARTS_H
