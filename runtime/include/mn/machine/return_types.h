// The two names that stand for a function's own struct.
//
// Lowered code uses neither class. They are what the parse and an editor see, and what a compiler's
// own coroutines use: ordinary types on the heap, which cannot be copied.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_RETURN_TYPES_H
#define MN_MACHINE_RETURN_TYPES_H
#pragma GCC system_header

#include <mn/detail/mistake.h>
#include <mn/machine/heap.h>

// The tag keeps a native caller from linking to a lowered function.
#define MN_ON_HEAP __attribute__((__abi_tag__("heap")))

// The parse numbers the functions, so that their machines have different types there too.
#ifdef __movenext__
#define MN_WHOSE , int Function = 0
#define MN_SAME , Function
// Such a conversion is a mistake, which movenext explains once the parse is over.
#define MN_CONVERTS_TO(Other)                                \
  template <int N, std::enable_if_t<N != Function, int> = 0> \
  operator Other<T, N>&() const {                            \
    return *static_cast<Other<T, N>*>(mnx::address(*this));  \
  }
#else
#define MN_CONVERTS_TO(Other)
#define MN_WHOSE
#define MN_SAME
#endif

namespace mn {

/// As a return type: a function that is run by `move_next()`, and ends with a `T`.
template <class T = void MN_WHOSE>
class MN_ON_HEAP Machine final : public detail::OnHeap<T>,
                                 public detail::MachineInterface<Machine<T MN_SAME>, T> {
 public:
  using returning = detail::Returning<T>;

  struct promise_type : detail::HeapPromise<returning> {
    Machine get_return_object() { return Machine(*this); }
  };

  MN_CONVERTS_TO(Machine)

#ifdef MN_EDITOR
  template <class Value, std::enable_if_t<std::is_convertible<Value, T>::value, int> = 0>
  Machine(Value&& value);
  template <class... Values, std::enable_if_t<sizeof...(Values) != 1, int> = 0>
  Machine(Values&&... values);
#endif

 private:
  explicit Machine(promise_type& promise) : detail::OnHeap<T>(promise) {}
};

/// As a return type: an input range of what the function yields.
template <class T MN_WHOSE>
class MN_ON_HEAP Sequence final : public detail::OnHeap<T>,
                                  public detail::SequenceInterface<Sequence<T MN_SAME>, T> {
 public:
  using returning = detail::Yielding<T>;

  struct promise_type : detail::HeapPromise<returning> {
    Sequence get_return_object() { return Sequence(*this); }

    MN_MISTAKE("a Sequence cannot await; return an mn::Machine, or an mn::AsyncGenerator")
    std::suspend_always await_transform(mnx::ignored);
  };

  MN_CONVERTS_TO(Sequence)

 private:
  explicit Sequence(promise_type& promise) : detail::OnHeap<T>(promise) {}
};

}  // namespace mn

#undef MN_CONVERTS_TO
#undef MN_ON_HEAP
#undef MN_SAME
#undef MN_WHOSE

#endif  // MN_MACHINE_RETURN_TYPES_H
