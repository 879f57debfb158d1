// Lets a caller keep its callee's frame, and run it by a call in place of two transfers. The
// optimiser writes these only where it has proved that nothing can tell the difference.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_CHILDREN_H
#define MN_LOWERED_CHILDREN_H
#pragma GCC system_header

#include <mn/lowered/start.h>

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

// What stands for a function in a call. It converts the arguments as the function would. `Object`
// is empty, or the type of *this.
template <class Frame, class Signature, class... Object>
struct callee;
template <class Frame, class Result, class... Parameters>
struct callee<Frame, Result(Parameters...)> {
  using frame_type = Frame;
  using signature = Result(Parameters...);

  MN_INLINE Result operator()(Parameters... arguments) const {
    return mnx::start_in<Result, no_heap>(*storage, name, MN_FORWARD(arguments)...);
  }
  MN_INLINE Result start(Parameters&&... arguments) const {
    return mnx::start_in<Result, no_heap>(*storage, name, MN_FORWARD(arguments)...);
  }

  Frame* storage;
  const char* name;
};
template <class Frame, class Result, class... Parameters, class Object>
struct callee<Frame, Result(Parameters...), Object> {
  using frame_type = Frame;
  using signature = Result(Parameters...);

  MN_INLINE Result operator()(Parameters... arguments) const {
    return start(MN_FORWARD(arguments)...);
  }
  MN_INLINE Result start(Parameters&&... arguments) const {
    storage->capture(__builtin_addressof(object));
    return mnx::start_in<Result, no_heap, Object>(*storage, name, object, MN_FORWARD(arguments)...);
  }

  Frame* storage;
  const char* name;
  Object& object;
};

template <unsigned long long Id, class Promise, class Machine, class MoveNext, class Signature,
          class... Object>
using publish = publisher<Id, callee<frame<Promise, Machine, MoveNext>, Signature, Object...>>;

// Storage for a callee's frame. `child.function("f")(a, b)` is `f(a, b)` with its frame here.
template <class Callee>
struct child_storage {
  using Frame = typename Callee::frame_type;

  MN_INLINE Frame* operator->() noexcept { return reinterpret_cast<Frame*>(bytes); }

  template <class... Object>
  MN_INLINE Callee function(const char* name, Object&... object) noexcept {
    return {reinterpret_cast<Frame*>(bytes), name, object...};
  }

  // Stands for the destructor of a result that would only destroy the frame.
  void end() noexcept { destroy_entry<Frame, no_heap>(&(*this)->head); }

  // For a loop.
  template <class Iterator>
  MN_INLINE void* frame_of(Iterator&) noexcept {
    return &(*this)->head;
  }
  static MN_INLINE resume_function resume() noexcept { return resume_entry<Frame>; }

  alignas(Frame) unsigned char bytes[sizeof(Frame)];
};

template <unsigned long long Id>
using child = child_storage<callee_of<Id>>;

// The same, ended by a call.
template <class Callee>
struct far_storage : child_storage<Callee> {
  __attribute__((__noinline__)) void end() noexcept {
    destroy_entry<typename Callee::frame_type, no_heap>(&(*this)->head);
  }
};
template <unsigned long long Id>
using far_child = far_storage<callee_of<Id>>;

// Calls an await_suspend that returns a child that has not started.
template <class Awaiter, class Promise>
inline void* hand_over(Awaiter& awaiter, Promise& promise) {
  return awaiter.await_suspend(mnx::handle(promise)).address();
}

// Starts a child that has a frame of its own.
MN_INLINE outcome call(void* child, const step& caller) noexcept {
  // The linker may have chosen a native copy of an inline function.
  const bool calls =
      stack_position() > caller.stack_limit && static_cast<entries*>(child)->resume == &drive;
  return __builtin_expect(calls, 1) ? mnx::advance_of(child)(child, caller.stack_limit)
                                    : outcome{child, false};
}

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
