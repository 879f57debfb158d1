// Range-for, structured bindings and co_return, where a template leaves their meaning open.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_STATEMENTS_H
#define MN_LOWERED_STATEMENTS_H
#pragma GCC system_header

#include <mn/lowered/templates.h>

namespace mnx {

namespace lookup {

void begin();
void end();

template <class T, std::size_t N>
MN_INLINE T* first(T (&array)[N], rank<2>) noexcept {
  return array;
}
template <class T, std::size_t N>
MN_INLINE T* last(T (&array)[N], rank<2>) noexcept {
  return array + N;
}
template <class Range, class = decltype(std::declval<Range&>().end())>
MN_INLINE auto first(Range& range, rank<1>) -> decltype(range.begin()) {
  return range.begin();
}
template <class Range, class = decltype(std::declval<Range&>().begin())>
MN_INLINE auto last(Range& range, rank<1>) -> decltype(range.end()) {
  return range.end();
}
template <class Range>
MN_INLINE decltype(auto) first(Range& range, rank<0>) {
  return begin(range);
}
template <class Range>
MN_INLINE decltype(auto) last(Range& range, rank<0>) {
  return end(range);
}

template <int>
void get();

template <std::size_t I, class Tuple>
MN_INLINE auto part(Tuple&& whole, rank<1>) -> decltype(MN_FORWARD(whole).template get<I>()) {
  return MN_FORWARD(whole).template get<I>();
}
template <std::size_t I, class Tuple>
MN_INLINE decltype(auto) part(Tuple&& whole, rank<0>) {
  return get<I>(MN_FORWARD(whole));
}

}  // namespace lookup

template <class Range>
MN_INLINE decltype(auto) range_begin(Range& range) {
  return lookup::first(range, rank<2>());
}
template <class Range>
MN_INLINE decltype(auto) range_end(Range& range) {
  return lookup::last(range, rank<2>());
}

// A structured binding is declared again on each resumption, but may call get<> only once. This
// keeps the results, and is the tuple that the later declarations take apart.
template <class Whole, std::size_t I>
struct kept_part {
  using element = std::tuple_element_t<I, std::remove_reference_t<Whole>>;
  explicit kept_part(Whole whole) : kept(lookup::part<I>(MN_FORWARD(whole), rank<1>())) {}

  bound<element&&, decltype(lookup::part<I>(std::declval<Whole>(), rank<1>()))> kept;
};
template <class Whole, class Indices>
struct kept_parts;
template <class Whole, std::size_t... I>
struct kept_parts<Whole, std::index_sequence<I...>> : kept_part<Whole, I>... {
  explicit kept_parts(Whole whole) : kept_part<Whole, I>(MN_FORWARD(whole))... {}
  kept_parts& of(std::remove_reference_t<Whole>&) noexcept { return *this; }

  template <std::size_t J>
  typename kept_part<Whole, J>::element& get() noexcept {
    return static_cast<kept_part<Whole, J>&>(*this).kept;
  }
};
template <class Whole>
struct no_parts {
  explicit no_parts(Whole) noexcept {}
  std::remove_reference_t<Whole>& of(std::remove_reference_t<Whole>& whole) noexcept {
    return whole;
  }
};
template <class Whole, std::size_t N = std::tuple_size<std::remove_reference_t<Whole>>::value>
kept_parts<Whole, std::make_index_sequence<N>> parts_of(rank<1>);
template <class Whole>
no_parts<Whole> parts_of(rank<0>);
template <class Whole>
using parts = decltype(mnx::parts_of<Whole>(rank<1>()));

// `co_return e` before C++17, where e may be void: `return_from(promise, (e, or_void()))`.
struct or_void {};
template <class T>
MN_INLINE T&& operator,(T&& result, or_void) noexcept {
  return MN_FORWARD(result);
}
template <class Promise>
MN_INLINE void return_from(Promise& promise, or_void) {
  promise.return_void();
}
template <class Promise, class T>
MN_INLINE void return_from(Promise& promise, T&& result) {
  promise.return_value(MN_FORWARD(result));
}

}  // namespace mnx

namespace std {
template <class Whole, size_t... I>
struct tuple_size<mnx::kept_parts<Whole, index_sequence<I...>>>
    : integral_constant<size_t, sizeof...(I)> {};
template <size_t I, class Whole, class Indices>
struct tuple_element<I, mnx::kept_parts<Whole, Indices>>
    : tuple_element<I, remove_reference_t<Whole>> {};
}  // namespace std

#endif  // MN_LOWERED_STATEMENTS_H
