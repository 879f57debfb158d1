// What the optimiser tells the support about a machine: `struct machine : mnx::tuned<...>`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_TUNING_H
#define MN_LOWERED_TUNING_H
#pragma GCC system_header

#include <mn/lowered/basics.h>

// For a move_next, so that its step and guards stay in registers.
#ifdef __OPTIMIZE__
#define MN_INLINE_LAMBDA __attribute__((__always_inline__))
#else
#define MN_INLINE_LAMBDA
#endif

// Only a system with an operating system has thread-local storage and stack to spare.
#if defined(__unix__) || defined(__APPLE__)
#define MN_HOSTED 1
#else
#define MN_HOSTED 0
#endif

namespace mnx {

enum tuning : unsigned {
  // Frames are kept for reuse.
  pooled = 1,
  // No await_suspend returns a handle, so a resumption needs no loop.
  no_transfers = 2,
  // The body is copied into the loops over it.
  iterated = 4,
  // The initial suspension never suspends, and the body is copied into the call.
  eager = 8,
  // The same, and the frame is on the stack until it first suspends.
  moving = 16,
  // The body is copied into the awaits that start it.
  copied = 32,
  // The function is inlined, and makes its frame where its caller offers.
  takes_offers = 64,
  // No exception leaves a resumption, and the final awaiter calls nothing. So any caller may run
  // the body by a call.
  quiet_end = 128,
  // A generator, which seldom transfers. It has an entry of its own, which ends in a jump if it
  // does.
  jumps = 256,
};

template <unsigned Tuning>
struct tuned {};

template <unsigned Tuning>
std::integral_constant<unsigned, Tuning> tuning_at(tuned<Tuning>*);
std::integral_constant<unsigned, 0> tuning_at(void*);

template <class Machine>
constexpr unsigned tuning_of = decltype(mnx::tuning_at(static_cast<Machine*>(nullptr)))::value;

}  // namespace mnx

#endif  // MN_LOWERED_TUNING_H
