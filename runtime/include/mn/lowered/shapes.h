// Numbers by which a template's machine tells its instantiations apart, where they need other
// fields, or only some keep a pointer into it. movenext works out the same numbers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_SHAPES_H
#define MN_LOWERED_SHAPES_H
#pragma GCC system_header

#include <mn/lowered/packs.h>
#include <mn/lowered/templates.h>

// Compilers take it in C++14 too, from a system header.
#define MN_IF_CONSTEXPR if constexpr

namespace mnx {

// A type's size and kind.
template <class T, class = void>
constexpr std::size_t shape_of = 1;
template <class T>
constexpr std::size_t shape_of<T, std::enable_if_t<!std::is_reference<T>::value && sizeof(T)>> =
    (sizeof(T) + alignof(T) / 2) * 16 + 8 * std::is_pointer<T>::value +
    4 * (__is_class(T) || __is_union(T)) + 2 * __is_aggregate(T) +
    !std::is_trivially_destructible<T>::value;
template <class T>
constexpr std::size_t shape_of<T, std::enable_if_t<std::is_reference<T>::value>> = 0;

MN_DEVICE constexpr std::uint32_t mixed(std::uint32_t hash) noexcept { return hash; }
template <class... Rest>
MN_DEVICE constexpr std::uint32_t mixed(std::uint32_t hash, std::uint32_t more,
                                        Rest... rest) noexcept {
  return mnx::mixed((hash ^ more) * 16777619u + 1, rest...);
}

MN_DEVICE constexpr bool is_in_name(unsigned char c) noexcept {
  return c == '_' || c > 127 || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

// Hashes the `Name` of "... T = space::Name<arguments>]".
MN_DEVICE constexpr unsigned hash_of_last_name(const char* text) noexcept {
  const char* at = text;
  while (at[1]) ++at;
  for (int depth = 0; --at != text && (depth || *at == '>');) depth += (*at == '>') - (*at == '<');
  std::uint32_t hash = 0;
  for (; at != text && mnx::is_in_name(*at); --at)
    hash = mnx::mixed(hash, static_cast<unsigned char>(*at));
  return hash;
}
template <class T>
MN_DEVICE constexpr unsigned hash_of_name() {
  return mnx::hash_of_last_name(__PRETTY_FUNCTION__);
}

template <class Promise, class Machine, class MoveNext, class Fields>
class machine_value;

template <class T, bool = std::is_scalar<T>::value && !__is_enum(T), class = void>
constexpr bool is_number = false;
template <class T>
constexpr bool is_number<T, true, decltype(void(-std::declval<T>()))> = true;

// The names of the classes in a type, the kinds of its numbers, and the pointers between them.
template <class T, bool = is_number<T>>
struct outline
    : index<(__is_class(T) || __is_union(T) || __is_enum(T) ? mnx::hash_of_name<T>() : 0)> {};
template <class T>
constexpr std::uint32_t outline_of =
    mnx::mixed(outline<std::remove_cv_t<T>>::value, std::is_const<T>::value);
template <class T>
struct outline<T, true>
    : index<mnx::mixed(sizeof(T), (T(0) < T(0.5) && T(0.5) < T(1)), (T(-1) < T(0)))> {};
template <class T>
struct outline<T*, false> : index<mnx::mixed(1, outline_of<T>)> {};
template <class T>
struct outline<T&, false> : index<mnx::mixed(2, outline_of<T>)> {};
template <class T>
struct outline<T&&, false> : index<mnx::mixed(3, outline_of<T>)> {};
template <class T, std::size_t Count>
struct outline<T[Count], false> : index<mnx::mixed(4, outline_of<T>, Count)> {};
template <long long Value>
struct outline<number_key<Value>, false> : index<mnx::mixed(5, std::uint32_t(Value))> {};
template <class Promise, class Machine, class MoveNext, class Fields>
struct outline<machine_value<Promise, Machine, MoveNext, Fields>, false>
    : index<mnx::mixed(
          6, Promise::yields,
          outline_of<typename machine_value<Promise, Machine, MoveNext, Fields>::value_type>)> {};
template <template <class...> class Template, class... Ts>
struct outline<Template<Ts...>, false>
    : index<mnx::mixed(mnx::hash_of_name<Template<Ts...>>(), outline_of<Ts>...)> {};

template <class... Ts>
constexpr std::uint32_t outlines_of = mnx::mixed(0, outline_of<Ts>...);
template <class... Ts>
constexpr std::uint32_t shapes_of = mnx::mixed(0, std::uint32_t(shape_of<Ts>)...);

}  // namespace mnx

#endif  // MN_LOWERED_SHAPES_H
