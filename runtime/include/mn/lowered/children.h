// Lets a caller run its callee by a call, in place of two transfers. The optimiser writes these
// only where it has proved that nothing can tell the difference. SPDX-License-Identifier:
// Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_CHILDREN_H
#define MN_LOWERED_CHILDREN_H
#pragma GCC system_header

#include <mn/lowered/awaited.h>
#include <mn/lowered/offers.h>

namespace mnx {

// Calls an await_suspend that returns a child that has not started.
template <class Awaiter, class Promise>
MN_INLINE void* hand_over(Awaiter& awaiter, Promise& promise) {
  return awaiter.await_suspend(mnx::handle(promise)).address();
}

// Starts a child that has given no answer, and of which nothing need be known.
MN_INLINE outcome call(void* child, const step& caller) noexcept {
  // It may be a native frame.
  const bool calls =
      stack_position() > caller.stack_limit && static_cast<entries*>(child)->resume == &drive;
  return __builtin_expect(calls, 1) ? mnx::advance_of(child)(child, caller.stack_limit | if_quiet)
                                    : outcome{child, false};
}

template <class Awaiter, class Handle>
MN_SHOWING auto suspend_showing(Awaiter& awaiter, Handle self, shown_entry entry) {
  // The child makes no transfer. This keeps the other half of resume() out of the inliner's count.
  if (entry.resume == &drive) __builtin_unreachable();
  mnx::show(mnx::frame_in(awaiter), entry);
  return awaiter.await_suspend(Handle(self));
}
template <class Awaiter>
struct showing {
  template <class Handle>
  MN_INLINE auto await_suspend(Handle self) {
    return mnx::suspend_showing(awaiter, self, entry);
  }

  Awaiter& awaiter;
  shown_entry entry;
};

struct callee : answered {
  MN_INLINE outcome run(void* child, const step& caller) const noexcept {
    return start(child, caller.stack_limit);
  }
  // The same, unless the stack has grown too far.
  MN_INLINE outcome call(void* child, const step& caller) const noexcept {
    return __builtin_expect(stack_position() > caller.stack_limit, 1) ? run(child, caller)
                                                                      : outcome{child, false};
  }

  // Stands for step::suspend, for an awaiter that is the child's handle and resumes it.
  template <class Awaiter, class Promise>
  MN_INLINE bool suspend(step& current, Awaiter& awaiter, Promise& promise) const {
    showing<Awaiter> shown{awaiter,
                           {resume ? mnx::entry_of(resume) : mnx::frame_in(awaiter)->resume}};
    return current.suspend(shown, promise);
  }
  template <class... Parts, class Promise>
  MN_INLINE bool suspend(step& current, await_field<Parts...>& field, Promise& promise) const {
    ending<typename await_field<Parts...>::parts> undo{&field};
    const bool waits = suspend(current, field.get(), promise);
    undo.part = nullptr;
    return waits;
  }
};

// Takes the outcome of starting a child. On true, return. The caller cannot leave its statement
// while the child runs, since that would destroy the child, and the child's final awaiter calls
// nothing. So if that hands back the caller's handle, it is still this machine's.
template <class Promise, class State>
MN_INLINE bool waits_for(outcome child, step& current, Promise& promise, const State& state,
                         unsigned waiting) noexcept {
  if (child.finished && child.next == mnx::handle(promise).address() && state == waiting) {
    return false;
  }
  current.next = child.next;
  return current.suspended = true;
}

}  // namespace mnx

#endif  // MN_LOWERED_CHILDREN_H
