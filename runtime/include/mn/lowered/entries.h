// How a frame is entered, whatever its type.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_ENTRIES_H
#define MN_LOWERED_ENTRIES_H
#pragma GCC system_header

#include <mn/lowered/basics.h>

#include <cstdint>

namespace mnx {

using resume_function = void (*)(void*);

// What a coroutine_handle points at: the native ABI.
struct __attribute__((__may_alias__)) entries {
  void (*resume)(void*);
  void (*destroy)(void*);
};

// How a run of a frame ended.
struct outcome {
  void* next;  // The frame to transfer to, if any.
  bool finished;
};

// Runs a lowered frame to its next suspension. The word before the entries holds it. `caller` is
// `to_destroy`, or what step::stack should be.
using advance_function = outcome (*)(void* frame, std::uintptr_t caller);
constexpr std::uintptr_t to_destroy = 1;

// The address is a number here, since GCC would warn of the frames that never come this way.
MN_INLINE advance_function advance_of(void* frame) noexcept {
  return *reinterpret_cast<advance_function*>(reinterpret_cast<std::uintptr_t>(frame) -
                                              sizeof(advance_function));
}

// The `resume` of a lowered frame that may transfer. Transfers between such frames loop here, so
// they take constant stack at any optimisation level.
inline void drive(void* frame) {
  do {
    frame = advance_of(frame)(frame, 0).next;
    if (!frame) return;
  } while (static_cast<entries*>(frame)->resume == &drive);
  static_cast<entries*>(frame)->resume(frame);
}

// Runs the frame that a transfer went to, if any.
MN_INLINE void follow(void* next) {
  if (next) static_cast<entries*>(next)->resume(next);
}

// The same as a call of the entry, less one call if that is drive().
MN_INLINE void resume(void* frame) {
  const resume_function entry = static_cast<entries*>(frame)->resume;
  if (entry != &drive) return entry(frame);
  follow(advance_of(frame)(frame, 0).next);
}

}  // namespace mnx

#endif  // MN_LOWERED_ENTRIES_H
