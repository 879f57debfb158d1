// How a frame is entered, whatever its type.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_ENTRIES_H
#define MN_LOWERED_ENTRIES_H
#pragma GCC system_header

#include <mn/lowered/tuning.h>

namespace mnx {

using resume_function = void (*)(void*);

// What a coroutine_handle points at: the native ABI.
struct __attribute__((__may_alias__)) entries {
  void (*resume)(void*);
  void (*destroy)(void*);
};

// Clang's builtins call the entries by a convention of their own. It passes the frame alike, but a
// call that Clang sees to reach an ordinary function is undefined, so it must not see that.
MN_INLINE resume_function entry_of(resume_function function) noexcept {
#if defined(__clang__) && !defined(__builtin_coro_resume)
  __asm__("" : "+r"(function));
#endif
  return function;
}
MN_INLINE entries entries_of(resume_function resume, resume_function destroy) noexcept {
  return {entry_of(resume), entry_of(destroy)};
}

// The frame of an object that is one handle and nothing else.
template <class T>
MN_INLINE entries* frame_in(T& object) noexcept {
  static_assert(sizeof(T) == sizeof(void*), "lower this file again");
  using handle __attribute__((__may_alias__)) = void*;
  return static_cast<entries*>(*static_cast<handle*>(mnx::address(object)));
}

// An entry that does what a frame's own does. If it were passed bare, GCC at -O1 would find a call
// of a forced function too late to inline it, which is an error.
struct shown_entry {
  resume_function resume;
};

// Makes a library's load of the entry no longer a mystery. Unlike `entries`, the type that is
// stored to cannot be the handle that the library loads first.
MN_INLINE void show(entries* frame, shown_entry entry) noexcept {
  reinterpret_cast<shown_entry*>(frame)->resume = entry.resume;
}

// For a function that shows an entry to a library. GCC inlines an indirect call only if it finds
// early on that the target is a parameter, so it must have the library's code at hand by then. It
// is sure to have only what this function calls itself, and not through a forced function. A clone
// would take in the target, and be too large to inline.
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define MN_SHOWING inline __attribute__((__flatten__, __noclone__))
#else
#define MN_SHOWING MN_INLINE
#endif

// How a resumption ended.
struct outcome {
  void* next;  // The frame to transfer to, if any.
  bool finished;
};

// Runs a lowered frame to its next suspension. The word before the entries holds it. `caller` is
// `to_destroy`, or what step::stack_limit should be. With `if_quiet` added, a frame that does not
// end quietly runs nothing, and asks for a transfer to itself.
using advance_function = outcome (*)(void* frame, std::uintptr_t caller);
constexpr std::uintptr_t to_destroy = 0, if_quiet = 1, no_calls = ~if_quiet;

// Machines that run their children by calls can recurse, so they give way to transfers once they
// have used this much stack.
constexpr std::uintptr_t stack_for_calls = 4 * 1024;

MN_INLINE std::uintptr_t stack_position() noexcept {
#if MN_HOSTED && !defined(__clang__)
  return reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());  // This needs no frame pointer.
#else
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#endif
}

// The address is a number here, since GCC would warn of the frames that never come this way.
MN_INLINE advance_function advance_of(void* frame) noexcept {
  return *reinterpret_cast<advance_function*>(reinterpret_cast<std::uintptr_t>(frame) -
                                              sizeof(advance_function));
}

// Each shared library may have a drive() of its own, which takes the others' frames for native
// ones. So its last call has to be a jump, at any optimisation level.
#if defined(__clang__) && __clang_major__ >= 13 && (defined(__x86_64__) || defined(__aarch64__))
#define MN_TAIL_CALL __attribute__((__musttail__))
#else
#define MN_TAIL_CALL
#endif
#if MN_HOSTED && !defined(__clang__)
#define MN_MAKES_TAIL_CALLS __attribute__((__optimize__("O2", "optimize-sibling-calls")))
#else
#define MN_MAKES_TAIL_CALLS
#endif

// Where such a call is sure to be a jump.
#if MN_HOSTED && (defined(__x86_64__) || defined(__aarch64__)) && !defined(__SANITIZE_THREAD__) && \
    (!defined(__clang__) || __clang_major__ >= 13)
constexpr bool can_jump = true;
#else
constexpr bool can_jump = false;
#endif

// The `resume` of a lowered frame that may transfer. Transfers between such frames loop here, so
// they take constant stack at any optimisation level.
MN_MAKES_TAIL_CALLS inline void drive(void* frame) {
  const std::uintptr_t limit = MN_HOSTED ? stack_position() - stack_for_calls : no_calls;
  do {
    frame = advance_of(frame)(frame, limit).next;
    if (!frame) return;
  } while (static_cast<entries*>(frame)->resume == &drive);
  MN_TAIL_CALL return static_cast<entries*>(frame)->resume(frame);
}

// Runs the frame that a transfer went to, if any.
MN_INLINE void follow(void* next) {
  if (next) static_cast<entries*>(next)->resume(next);
}

// The same as a call of the entry, less one call if that is drive().
MN_INLINE void resume(void* frame) {
  const resume_function entry = static_cast<entries*>(frame)->resume;
  if (entry != &drive) return entry(frame);
  follow(advance_of(frame)(frame, no_calls).next);
}

}  // namespace mnx

#endif  // MN_LOWERED_ENTRIES_H
