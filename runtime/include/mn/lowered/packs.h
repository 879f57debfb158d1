// Parameter packs in a machine, and pack expansions that contain a suspension.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_PACKS_H
#define MN_LOWERED_PACKS_H
#pragma GCC system_header

#include <mn/lowered/slot.h>
#include <mn/lowered/step.h>

// GCC 8 loses a generic lambda's pack in the type of a nested lambda's parameter.
#if __GNUC__ < 9 && !defined(__clang__)
#define MN_PACK_TYPE(name) auto
#else
#define MN_PACK_TYPE(name) decltype(name)
#endif

namespace mnx {

template <std::size_t I>
using index = std::integral_constant<std::size_t, I>;

template <std::size_t I, class T>
struct item {
  MN_INLINE explicit item(T&& source) : held(MN_FORWARD(source)) {}

  T held;
};

template <class Indices, class... Ts>
struct items;
template <std::size_t... I, class... Ts>
struct items<std::index_sequence<I...>, Ts...> : item<I, Ts>... {
  MN_INLINE items(Ts&&... sources) : item<I, Ts>(MN_FORWARD(sources))... {}

  // Calls f with `first...` and then the items, as lvalues.
  template <class F, class... First>
  MN_INLINE decltype(auto) apply(F&& f, First&... first) {
    return f(first..., static_cast<item<I, Ts>&>(*this).held...);
  }
  // The same, with the items as they were declared, so that decltype tells a reference's kind.
  template <class F, class... First>
  MN_INLINE void forward_to(F& f, First&... first) {
    f(first..., static_cast<Ts&&>(static_cast<item<I, Ts>&>(*this).held)...);
  }
  MN_INLINE items& all() noexcept { return *this; }
};

// A struct cannot have a pack of members, so a function with a pack keeps its parameters in this.
template <class... Ts>
struct pack : items<std::index_sequence_for<Ts...>, Ts...> {
  MN_INLINE pack(Ts&&... sources) : pack::items(MN_FORWARD(sources)...) {}
};

template <class... Ts>
MN_INLINE pack<Ts&...> tie(Ts&... objects) noexcept {
  return {objects...};
}

// The element of a pack of variables, or of constants, that an index stands for.
template <std::size_t I, class... Ts>
MN_INLINE nth_type<I, Ts...>& nth(index<I>, Ts&... variables) noexcept {
  return static_cast<item<I, nth_type<I, Ts...>&>&&>(mnx::tie(variables...)).held;
}
template <class T, class... Ts>
constexpr T nth_value(index<0>, T first, Ts...) noexcept {
  return first;
}
template <std::size_t I, class T, class... Ts, class = std::enable_if_t<I != 0>>
constexpr auto nth_value(index<I>, T, Ts... rest) noexcept {
  return nth_value(index<I - 1>(), rest...);
}

// Calls f with the indices of a pack, so that it can expand over saved elements.
template <class F, std::size_t... I>
MN_INLINE decltype(auto) call_with(F& f, std::index_sequence<I...>) {
  return f(index<I>()...);
}
template <std::size_t N, class F>
MN_INLINE decltype(auto) with_indices(F f) {
  return mnx::call_with(f, std::make_index_sequence<N>());
}

// What a probe tells when it is given all the indices of a pack.
template <class Probe, std::size_t N>
using probed_over =
    typename decltype(mnx::call_with(std::declval<Probe&>(), std::make_index_sequence<N>()))::is;

// One slot for each element of a pack. The probe tells the type for an index.
template <class Probe, std::size_t N>
struct elements {
  using probe = Probe;
  using indices = std::make_index_sequence<N>;
};
template <class Types, class Index>
using element = probed<typename Types::probe, Index>;
template <std::size_t I, class Slot>
struct element_slot {
  maybe<Slot> room;
};
template <class Types, class Indices>
struct element_slots;
template <class Types, std::size_t... I>
struct element_slots<Types, std::index_sequence<I...>>
    : element_slot<I, slot<element<Types, index<I>>>>... {
  static constexpr std::size_t size = sizeof...(I);

  template <std::size_t J>
  MN_INLINE auto& operator[](index<J>) noexcept {
    return static_cast<element_slot<J, slot<element<Types, index<J>>>>&>(*this).room;
  }
  MN_INLINE void reset() noexcept {
    int each[] = {0, ((*this)[index<I>()].reset(), 0)...};
    static_cast<void>(each);
  }
};
template <class Types>
using slots = element_slots<Types, typename Types::indices>;

// Runs the elements of an expansion from `position` on. On true, return: one has suspended, or
// the machine is being destroyed.
template <class Element, std::size_t... I>
MN_INLINE bool run_elements(step& run, unsigned& position, Element& element,
                            std::index_sequence<I...>) {
  const unsigned first = position;
  bool left = false;
  int each[] = {0, (left || I < first ? 0
                                      : (position = I, element(index<I>()),
                                         left = run.suspended || run.destroying, 0))...};
  static_cast<void>(each);
  return left;
}
template <std::size_t N, class Element>
MN_INLINE bool each(step& run, unsigned& position, Element element) {
  return mnx::run_elements(run, position, element, std::make_index_sequence<N>());
}

// For a guard: ends the slots of the last element first.
template <std::size_t N, class EndElement>
struct element_ender {
  MN_INLINE void end() { end(std::make_index_sequence<N>()); }
  template <std::size_t... I>
  MN_INLINE void end(std::index_sequence<I...>) {
    int each[] = {0, (end_element(index<N - 1 - I>()), 0)...};
    static_cast<void>(each);
  }

  EndElement end_element;
};
template <std::size_t N, class EndElement>
MN_INLINE element_ender<N, EndElement> each_backwards(EndElement end_element) noexcept {
  return {end_element};
}

}  // namespace mnx

#endif  // MN_LOWERED_PACKS_H
