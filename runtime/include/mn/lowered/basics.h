// Small tools that the rest of the support shares.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_BASICS_H
#define MN_LOWERED_BASICS_H
#pragma GCC system_header

#include <mn/lowered/library.h>

// Clang can reserve a return type for coroutines, and for functions that are marked as wrapping
// one.
#if __has_attribute(__coro_wrapper__)
#define MN_CORO_WRAPPER __attribute__((__coro_wrapper__))
#else
#define MN_CORO_WRAPPER
#endif

// The compilers want a lambda's attribute on opposite sides of `mutable` and `noexcept`.
#if defined(__clang__) || defined(__movenext__)
#define MN_BEFORE(attribute) attribute
#define MN_AFTER(attribute)
#else
#define MN_BEFORE(attribute)
#define MN_AFTER(attribute) attribute
#endif

// Marks a function of which all files must run the copy that the linker keeps.
#ifdef __clang__
#define MN_ONE_COPY __attribute__((__noinline__))
#else
#define MN_ONE_COPY __attribute__((__noinline__, __noclone__))
#endif

// Marks a function that a GPU may call too. That draws false warnings from nvcc for types of the
// host, so movenext-cc turns it off where there is no <mn/machine.h>.
#if defined(__CUDACC__) && !defined(MN_HOST_ONLY)
#define MN_DEVICE __host__ __device__
#else
#define MN_DEVICE
#endif

// For the one-line functions that a machine is made of: a compiler that gives up on inlining them
// in a long move_next has to keep the step and the guards in memory.
#ifdef __OPTIMIZE__
#define MN_INLINE MN_DEVICE inline __attribute__((__always_inline__)) MN_CORO_WRAPPER
#else
#define MN_INLINE MN_DEVICE inline MN_CORO_WRAPPER
#endif

#define MN_FORWARD(name) static_cast<decltype(name)&&>(name)

namespace mnx {

template <bool Value>
using flag = std::integral_constant<bool, Value>;

// Orders overloads: the highest rank that is viable wins.
template <int N>
struct rank : rank<N - 1> {};
template <>
struct rank<0> {};

// Stands for a type in a discarded branch, and for the result of a void expression.
struct nothing {};

// A probe is a lambda that is never called, and returns type<T> to tell what T is there.
template <class T>
struct type {
  using is = T;
};
template <class Probe, class... Indices>
using probed = typename decltype(std::declval<Probe&>()(std::declval<Indices>()...))::is;

// ref<T>() and value<T>() stand for a variable or a saved operand in code that is never run. They
// are objects because g++ 12.2 takes f<A>() and f<B>() for the same expression in a dependent type.
template <class Reference>
struct stand_in {
  Reference operator()() const noexcept { __builtin_unreachable(); }
};
template <class T>
constexpr stand_in<T&> ref{};
template <class T>
constexpr stand_in<std::add_rvalue_reference_t<T>> value{};

// Any type as one name, which `const` can precede and `::` can follow.
template <class T>
using same = T;

// Stands for a variable in a constant expression, such as `array.size()`, which cannot read it.
// Each variable has a number, so that their addresses differ.
template <class T, int Number>
struct never_defined {
  static T object;
};
template <class T, int Number>
constexpr T& unread() noexcept {
  return never_defined<std::remove_reference_t<T>, Number>::object;
}
// An object whose type has no linkage must be defined, though it is never made.
template <class T, int Number>
union never_made {
  constexpr never_made() : none() {}
  ~never_made() {}
  static never_made room;

  char none;
  T object;
};
template <class T, int Number>
never_made<T, Number> never_made<T, Number>::room;
template <class T, int Number>
constexpr T& unread_local() noexcept {
  return never_made<std::remove_reference_t<T>, Number>::room.object;
}

template <class T>
constexpr const T& as_const(T& object) noexcept {
  return object;
}

template <class T>
MN_INLINE void* address(T& object) noexcept {
  return const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(object)));
}

// For Clang, the object that a consteval function is called on must be a constant, even if the
// function is static.
#if (defined(__clang__) || defined(__movenext__)) && __cplusplus >= 202002L
template <class Awaiter>
  requires requires { typename flag<static_cast<bool>(Awaiter::await_ready())>; }
MN_INLINE bool is_ready(Awaiter&) {
  return static_cast<bool>(Awaiter::await_ready());
}
#define MN_IS_READY ::mnx::is_ready
#else
#define MN_IS_READY(awaiter) static_cast<bool>((awaiter).await_ready())
#endif
template <class Awaiter>
MN_INLINE bool is_ready(Awaiter& awaiter) {
  return static_cast<bool>(awaiter.await_ready());
}

// The I-th of the types that a class template was given.
template <std::size_t I, class T>
struct indexed_type : type<T> {};
template <class Indices, class... Ts>
struct indexed_types;
template <std::size_t... I, class... Ts>
struct indexed_types<std::index_sequence<I...>, Ts...> : indexed_type<I, Ts>... {};
template <std::size_t I, class T>
type<T> type_at(const indexed_type<I, T>*);
template <std::size_t I, class... Ts>
using nth_type = typename decltype(mnx::type_at<I>(
    static_cast<indexed_types<std::index_sequence_for<Ts...>, Ts...>*>(nullptr)))::is;

template <class T>
using bare = std::remove_cv_t<std::remove_reference_t<T>>;

}  // namespace mnx

#endif  // MN_LOWERED_BASICS_H
