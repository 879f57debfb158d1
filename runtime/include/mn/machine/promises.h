// What `return` and `yield` do in a machine, whether it is lowered or on the heap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_PROMISES_H
#define MN_MACHINE_PROMISES_H
#pragma GCC system_header

#include <mn/detail/mistake.h>
#include <mn/lowered/slot.h>

#include <coroutine>

namespace mn {

/// What `join` and `race` give for an operand whose result is `void`.
struct Done {};

namespace detail {

struct InPlace {};

/// A result of type `T`, which may be a reference or `void`.
template <class T>
struct Kept {
  template <class Value>
  MN_INLINE Kept(InPlace, Value&& source) : value(MN_FORWARD(source)) {}

  MN_INLINE T& get() noexcept { return value; }
  MN_INLINE T take() { return static_cast<T&&>(value); }

  std::remove_const_t<T> value;
};
template <class T>
struct Kept<T&&> {
  MN_INLINE Kept(InPlace, T&& source) noexcept : value(source) {}

  MN_INLINE T& get() noexcept { return value; }
  MN_INLINE T&& take() noexcept { return static_cast<T&&>(value); }

  T& value;
};
template <>
struct Kept<void> {
  MN_INLINE void get() noexcept {}
  MN_INLINE void take() noexcept {}
};

/// Where a promise puts a value, and whether it has.
template <class T>
struct Destination {
  template <class Value>
  MN_INLINE void fill(Value&& value) {
    // A local's destructor may throw after a `return`, and a handler may return again.
    empty();
    ::new (*place) Kept<T>(InPlace(), MN_FORWARD(value));
    filled = true;
  }
  MN_INLINE void empty() {
    if (filled) filled = false, place->end();
  }

  mnx::slot<Kept<T>>* place;
  bool filled;
};

/// Whether a `T` can be made of an `M`.
template <class T, class M>
auto takes(mnx::rank<1>) -> decltype(void(T{std::declval<M>()}), mnx::flag<true>());
template <class T, class M>
mnx::flag<std::is_convertible<M, T>::value> takes(mnx::rank<0>);

template <class T>
struct Returning : Destination<T> {
  static constexpr bool yields = false;

  template <class Value = T,
            std::enable_if_t<std::is_convertible<Value&&, T>::value && !std::is_reference<T>::value,
                             int> = 0>
  MN_INLINE void return_value(Value&& value) {
    this->fill(MN_FORWARD(value));
  }
  /// For a reference, and for what converts only as an expression, such as `0` to a pointer.
  MN_INLINE void return_value(T&& value) { this->fill(MN_FORWARD(value)); }
  /// For `return {variable};`.
  MN_INLINE void return_value(
      std::conditional_t<std::is_reference<T>::value, InPlace, const T&> value) {
    this->fill(value);
  }

  struct Unawaited {
    template <class M, class = typename M::returning,
              std::enable_if_t<!decltype(detail::takes<T, M>(mnx::rank<1>()))::value, int> = 0>
    Unawaited(M&& machine);
  };
  MN_MISTAKE("this returns a machine, and not its result; write 'return await(...)'")
  void return_value(Unawaited machine);
};
template <>
struct Returning<void> : Destination<void> {
  static constexpr bool yields = false;

  MN_INLINE void return_void() noexcept { filled = true; }
};

/// A scalar is passed by value, so that no temporary outlasts the suspension.
template <class T, bool = std::is_scalar<T>::value || std::is_reference<T>::value>
struct Yielding : Destination<T> {
  static constexpr bool yields = true;

  MN_INLINE std::suspend_always yield_value(T value) {
    this->fill(MN_FORWARD(value));
    return {};
  }
  MN_INLINE void return_void() noexcept {}
};
template <class T>
struct Yielding<T, false> : Destination<T> {
  static constexpr bool yields = true;

  MN_INLINE std::suspend_always yield_value(const T& value) {
    this->fill(value);
    return {};
  }
  MN_INLINE std::suspend_always yield_value(std::remove_const_t<T>&& value) {
    this->fill(MN_FORWARD(value));
    return {};
  }
  MN_INLINE void return_void() noexcept {}
};

}  // namespace detail
}  // namespace mn

#endif  // MN_MACHINE_PROMISES_H
