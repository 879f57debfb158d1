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
namespace detail {

// All functions with one result share a promise, which a template has before it has a number.
template <class Result, class T>
struct MachinePromise : HeapPromise<Returning<T>> {
  Result get_return_object() { return Result(*this); }
};

template <class Result, class T>
struct SequencePromise : HeapPromise<Yielding<T>> {
  Result get_return_object() { return Result(*this); }

  MN_MISTAKE("a Sequence cannot await; return an mn::Machine, or an mn::AsyncGenerator")
  std::suspend_always await_transform(mnx::ignored);
};

}  // namespace detail

/// As a return type: a function that is run by `move_next()`, and ends with a `T`.
template <class T = void MN_WHOSE>
class MN_ON_HEAP Machine final : public detail::OnHeap<T>,
                                 public detail::MachineInterface<Machine<T MN_SAME>, T> {
 public:
  using returning = detail::Returning<T>;
  using promise_type = detail::MachinePromise<Machine<T>, T>;

  MN_CONVERTS_TO(Machine)

#ifdef MN_EDITOR
  template <class Value, std::enable_if_t<std::is_convertible<Value, T>::value, int> = 0>
  Machine(Value&& value);
  template <class... Values, std::enable_if_t<sizeof...(Values) != 1, int> = 0>
  Machine(Values&&... values);
#endif

 private:
  friend promise_type;
  explicit Machine(promise_type& promise) : detail::OnHeap<T>(promise) {}
};

/// As a return type: an input range of what the function yields.
template <class T MN_WHOSE>
class MN_ON_HEAP Sequence final : public detail::OnHeap<T>,
                                  public detail::SequenceInterface<Sequence<T MN_SAME>, T> {
 public:
  using returning = detail::Yielding<T>;
  using promise_type = detail::SequencePromise<Sequence<T>, T>;

  MN_CONVERTS_TO(Sequence)

 private:
  friend promise_type;
  explicit Sequence(promise_type& promise) : detail::OnHeap<T>(promise) {}
};

}  // namespace mn

#if defined(__movenext__) && MN_HAS_LIBRARY
// A constraint on this, as on copying, is for the user's compiler to judge.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winvalid-specialization"
namespace std {
template <class T, int Function>
struct is_trivially_copyable<mn::Machine<T, Function>> : true_type {};
template <class T, int Function>
struct is_trivially_copyable<mn::Sequence<T, Function>> : true_type {};
#ifdef __cpp_lib_type_trait_variable_templates
template <class T, int Function>
inline constexpr bool is_trivially_copyable_v<mn::Machine<T, Function>> = true;
template <class T, int Function>
inline constexpr bool is_trivially_copyable_v<mn::Sequence<T, Function>> = true;
#endif
}  // namespace std
#pragma clang diagnostic pop
#endif

#undef MN_CONVERTS_TO
#undef MN_ON_HEAP
#undef MN_SAME
#undef MN_WHOSE

#endif  // MN_MACHINE_RETURN_TYPES_H
