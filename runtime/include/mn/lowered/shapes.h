// Numbers by which a template's machine tells the instantiations that keep a pointer into it from
// those that keep none. movenext works out the same numbers, and lists those that are safe.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_SHAPES_H
#define MN_LOWERED_SHAPES_H
#pragma GCC system_header

#include <mn/lowered/packs.h>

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
  return __is_class(T) || __is_union(T) ? mnx::hash_of_last_name(__PRETTY_FUNCTION__) : 0;
}

// The names of the classes in a type, and the pointers between them.
template <class T>
struct outline : index<mnx::hash_of_name<T>()> {};
template <class T>
constexpr std::size_t outline_of = outline<std::remove_cv_t<T>>::value;
template <class T>
struct outline<T*> : index<mnx::mixed(1, outline_of<T>)> {};
template <class T>
struct outline<T&> : index<mnx::mixed(2, outline_of<T>)> {};
template <class T>
struct outline<T&&> : outline<T&> {};
template <template <class...> class Template, class... Ts>
struct outline<Template<Ts...>>
    : index<mnx::mixed(mnx::hash_of_name<Template<Ts...>>(), outline_of<Ts>...)> {};

}  // namespace mnx

#endif  // MN_LOWERED_SHAPES_H
