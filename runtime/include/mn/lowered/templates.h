// What a template's instantiations have of their own, and what it assumes of those to come.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_TEMPLATES_H
#define MN_LOWERED_TEMPLATES_H
#pragma GCC system_header

#include <mn/lowered/expressions.h>

namespace mnx {

template <class... Ts>
struct key;
template <long long N>
struct number_key;

// The lowered file specialises this at its end, for each instantiation that needs types or default
// arguments which the template cannot name.
template <unsigned long long Id, class Key>
struct late {
  static_assert(sizeof(Key*) == 0, "movenext has not seen this instantiation; lower it too");
};
template <class Late, class Otherwise>
using late_type = typename Late::template mn_type<Otherwise>;

// What a probe finds in a class: a pointer to the member, or `nothing` if that is overloaded.
template <class Probe, class Object>
auto member_in(rank<1>) -> decltype(std::declval<Probe&>()(static_cast<Object*>(nullptr)));
template <class Probe, class Object>
nothing member_in(rank<0>);
#define MN_MEMBER(name) \
  [](auto* mn_object) -> decltype(&::mnx::bare<decltype(*mn_object)>::name) { return {}; }

template <class Parameter>
constexpr bool takes_temporary =
    std::is_reference<Parameter>::value && std::is_convertible<bare<Parameter>, Parameter>::value;

// Whether a call makes no temporary for a conversion or, with `Defaults`, for a default argument,
// from its parameter I on. `nothing` stands for an argument that is known to make none.
template <class Callee, bool Defaults, std::size_t I, class Arguments,
          class Parameter = parameter<I, Callee>>
struct plain_call;
template <class Callee, bool Defaults, std::size_t I, class First, class... Rest, class Parameter>
struct plain_call<Callee, Defaults, I, key<First, Rest...>, Parameter>
    : flag<(std::is_same<First, nothing>::value || binds_directly<Parameter, First>) &&
           plain_call<Callee, Defaults, I + 1, key<Rest...>>::value> {};
template <class Callee, bool Defaults, std::size_t I, class Parameter>
struct plain_call<Callee, Defaults, I, key<>, Parameter>
    : flag<!(Defaults && takes_temporary<Parameter>) &&
           plain_call<Callee, Defaults, I + 1, key<>>::value> {};
template <class Callee, bool Defaults, std::size_t I>
struct plain_call<Callee, Defaults, I, key<>, nothing> : flag<true> {};

// These do nothing, but stop the build of an instantiation that the lowering did not provide for.
template <class Callee, bool Defaults, class Arguments>
MN_INLINE void assume_plain_call() noexcept {
  static_assert(
      plain_call<Callee, Defaults, 0, Arguments>::value,
      "movenext did not expect a temporary for an argument; lower this instantiation too");
}
template <class Object, bool Defaults, class Arguments, class Probe>
MN_INLINE void assume_plain_call(Probe) noexcept {
  using callee = decltype(mnx::member_in<Probe, bare<Object>>(rank<1>()));
  mnx::assume_plain_call<callee, Defaults, Arguments>();
}
template <class Parameter, class Argument>
MN_INLINE void assume_no_conversion() noexcept {
  static_assert(binds_directly<Parameter, Argument>,
                "movenext did not expect a conversion; lower this instantiation too");
}

}  // namespace mnx

#endif  // MN_LOWERED_TEMPLATES_H
