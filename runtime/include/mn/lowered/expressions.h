// What it takes to keep the hidden parts of an expression across a suspension.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_EXPRESSIONS_H
#define MN_LOWERED_EXPRESSIONS_H
#pragma GCC system_header

#include <mn/lowered/allocation.h>
#include <mn/lowered/slot.h>

#include <initializer_list>

namespace mnx {

// What must be kept when `Reference` is bound to an expression of type `Source`: the object or
// reference that the expression gives, or else the temporary that it is converted to.
template <class Reference, class Source, class Target = std::remove_reference_t<Reference>>
using bound = std::conditional_t<
    !std::is_reference<Reference>::value, Reference,
    std::conditional_t<
        std::is_same<bare<Target>, bare<Source>>::value ||
            std::is_base_of<bare<Target>, bare<Source>>::value,
        Source,
        std::conditional_t<std::is_lvalue_reference<Reference>::value &&
                               std::is_convertible<Source, const volatile Target&>::value,
                           Reference, Target>>>;

// The same where overloads differ: `when<A, T>` says that an A is converted to a T.
template <class From, class To>
struct when;
template <class Source, class... Cases>
struct first_conversion : type<Source> {};
template <class Source, class From, class To, class... Cases>
struct first_conversion<Source, when<From, To>, Cases...>
    : std::conditional_t<std::is_same<std::decay_t<Source>, From>::value, type<To>,
                         first_conversion<Source, Cases...>> {};
template <class Source, class... Cases>
using converted = typename first_conversion<Source, Cases...>::is;

// An operand of which nothing is known, but that it is read before a suspension.
template <class T>
using read = std::conditional_t<std::is_scalar<bare<T>>::value, bare<T>, T>;

template <std::size_t I, template <class...> class Template, class... Arguments>
type<nth_type<I, Arguments...>> argument_at(const volatile Template<Arguments...>*);
template <std::size_t I, class Specialization>
using argument = typename decltype(mnx::argument_at<I>(static_cast<Specialization*>(nullptr)))::is;

// One step of `e->`.
template <class T>
MN_INLINE T* arrow(T* pointer, rank<1>) noexcept {
  return pointer;
}
template <class T>
MN_INLINE decltype(auto) arrow(T&& object, rank<0>) {
  return MN_FORWARD(object).operator->();
}
template <class T>
MN_INLINE decltype(auto) arrow(T&& object) {
  return mnx::arrow(MN_FORWARD(object), rank<1>());
}

// An initializer_list over an array in a slot. Only the compiler may call the constructor, so this
// copies the pointer and the length that libstdc++ and libc++ keep.
template <class T, std::size_t N>
MN_INLINE std::initializer_list<std::remove_const_t<T>> list(T (&items)[N]) noexcept {
  struct {
    const T* first;
    std::size_t length;
  } parts = {items, N};
  std::initializer_list<std::remove_const_t<T>> result;
  static_assert(sizeof result == sizeof parts, "unknown layout of std::initializer_list");
  __builtin_memcpy(static_cast<void*>(&result), &parts, sizeof result);
  return result;
}

template <class T, std::size_t N>
using array = const T[N];
template <class T>
T element_of(std::initializer_list<T>);

// `auto [a, b] = array;` copies an array, which nothing else can.
template <class Array, class T, std::size_t... I>
MN_INLINE box<Array> copy_elements(T&& source, std::index_sequence<I...>) {
  return {{MN_FORWARD(source)[I]...}};
}
template <class Array, class T>
MN_INLINE box<Array> copy_array(T&& source) {
  return mnx::copy_elements<Array>(MN_FORWARD(source),
                                   std::make_index_sequence<std::extent<Array>::value>());
}

// The storage of a new-expression whose initialiser suspends, until an object is built in it.
struct storage {
  template <class T>
  MN_INLINE T* keep(T* object) noexcept {
    return block = nullptr, object;
  }

  void* block;
};

template <class T>
using allocator_for = allocator<T, sizeof(T), heap<sizeof(T), alignof(T)>>;

// For a guard: calls `release` in place of a destructor.
template <class Release>
struct ender {
  Release end;
};
template <class Release>
MN_INLINE ender<Release> on_end(Release release) noexcept {
  return {release};
}

}  // namespace mnx

#endif  // MN_LOWERED_EXPRESSIONS_H
