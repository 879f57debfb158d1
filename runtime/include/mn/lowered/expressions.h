// What it takes to keep the hidden parts of an expression across a suspension.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_EXPRESSIONS_H
#define MN_LOWERED_EXPRESSIONS_H
#pragma GCC system_header

#include <mn/lowered/allocation.h>
#include <mn/lowered/slot.h>

namespace mnx {

// A probe may tell several types. In a discarded arm, each is `nothing`.
template <class... Ts>
struct types {};
template <std::size_t I, class... Ts>
type<nth_type<I, Ts...>> type_among(types<Ts...>);
template <std::size_t I>
type<nothing> type_among(type<nothing>);
template <std::size_t I, class Probe>
using probed_at = typename decltype(mnx::type_among<I>(std::declval<Probe&>()()))::is;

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

// The same where instantiations differ: `when<K, T>` says that if `Key` is K, then the argument is
// converted to a T.
template <class K, class To>
struct when;
template <class Source, class Key, class... Cases>
struct first_conversion : type<Source> {};
template <class Source, class Key, class K, class To, class... Cases>
struct first_conversion<Source, Key, when<K, To>, Cases...>
    : std::conditional_t<std::is_same<std::decay_t<Key>, K>::value, type<To>,
                         first_conversion<Source, Key, Cases...>> {};
template <class Source, class Key, class... Cases>
using converted = typename first_conversion<Source, Key, Cases...>::is;

// The same for an argument, given its parameter. One that is no reference binds no temporary.
template <class Parameter, class Source>
using passed = typename std::conditional_t<std::is_reference<Parameter>::value,
                                           type<bound<Parameter, Source>>, type<Source>>::is;

// Whether a parameter takes an argument of type `Source` without a temporary for a conversion.
template <class Parameter, class Source, class Kept = passed<Parameter, Source>>
constexpr bool binds_directly =
    std::is_reference<Kept>::value || std::is_same<Kept, Source>::value ||
    std::is_pointer<Kept>::value || !std::is_convertible<Source, Parameter>::value;

// The type of the I-th parameter of a callee, or `nothing` if it has several signatures.
template <std::size_t I, class R, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (*)(Ps...));
template <std::size_t I, class R, class C, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (C::*)(Ps...));
template <std::size_t I, class R, class C, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (C::*)(Ps...) const);
template <std::size_t I, class R, class C, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (C::*)(Ps...) &);
template <std::size_t I, class R, class C, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (C::*)(Ps...) const&);
template <std::size_t I, class R, class C, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (C::*)(Ps...) &&);
template <std::size_t I, class R, class C, class... Ps>
type<nth_type<I, Ps...>> parameter_at(rank<2>, R (C::*)(Ps...) const&&);
template <std::size_t I, class F>
auto parameter_at(rank<1>, const F&) -> decltype(mnx::parameter_at<I>(rank<2>(), &F::operator()));
template <std::size_t I, class F>
type<nothing> parameter_at(rank<0>, const F&);
template <std::size_t I, class Callee>
struct parameter_of : decltype(mnx::parameter_at<I>(rank<2>(), std::declval<Callee>())) {};
template <std::size_t I, class Field, class C>
struct parameter_of<I, Field C::*>
    : std::conditional_t<std::is_function<Field>::value,
                         decltype(mnx::parameter_at<I>(rank<2>(), std::declval<Field C::*>())),
                         parameter_of<I, std::decay_t<Field>>> {};
template <std::size_t I, class Callee>
using parameter = typename parameter_of<I, std::decay_t<Callee>>::is;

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

// Where a pack is empty, so are its braces, which then make no initializer_list.
struct no_elements {
  template <class T>
  MN_INLINE operator T() const {
    return {};
  }
};
MN_INLINE no_elements list(no_elements) noexcept { return {}; }

template <class T, std::size_t N>
using array = std::conditional_t<N == 0, no_elements, const T[N + !N]>;
template <class T>
T element_of(std::initializer_list<T>);

// `auto [a, b] = array;` copies an array, which nothing else can.
template <class Array>
constexpr std::size_t count_in = sizeof(Array) / sizeof(std::remove_all_extents_t<Array>);
template <class T>
MN_INLINE T&& innermost(T&& element, std::size_t, rank<0>) noexcept {
  return MN_FORWARD(element);
}
template <class T, class Row = std::remove_extent_t<std::remove_reference_t<T>>,
          class = std::enable_if_t<std::is_array<std::remove_reference_t<T>>::value>>
MN_INLINE decltype(auto) innermost(T&& array, std::size_t at, rank<1>) noexcept {
  using Part = std::conditional_t<std::is_lvalue_reference<T>::value, Row&, Row&&>;
  return innermost(static_cast<Part>(array[at / count_in<Row>]), at % count_in<Row>, rank<1>());
}
template <class Array, class T, std::size_t... I>
MN_INLINE box<Array> copy_elements(T&& source, std::index_sequence<I...>) {
  return {{mnx::innermost(MN_FORWARD(source), I, rank<1>())...}};
}
template <class Array, class T>
MN_INLINE box<Array> copy_array(T&& source) {
  return mnx::copy_elements<Array>(MN_FORWARD(source), std::make_index_sequence<count_in<Array>>());
}

// Followed by braces, binds a reference member of an aggregate that is built member by member.
#define MN_BIND_MEMBER(object, member)                     \
  ::new (static_cast<char*>(::mnx::address(object)) +      \
         __builtin_offsetof(::mnx::bare<decltype(object)>, \
                            member))::mnx::box<decltype((object).member)>

// The storage of a new-expression whose initialiser suspends, until an object is built in it.
struct storage {
  template <class T>
  MN_INLINE T* keep(T* object) noexcept {
    return block = nullptr, object;
  }

  void* block;
};

template <class T>
using allocator_for = allocator<T, heap_for<false, alignof(T)>>;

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
