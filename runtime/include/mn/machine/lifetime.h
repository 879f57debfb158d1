// Gives a class that keeps objects in raw bytes the special members that those objects allow.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_LIFETIME_H
#define MN_MACHINE_LIFETIME_H
#pragma GCC system_header

#include <mn/lowered/basics.h>

namespace mn {
namespace detail {

template <bool... Values>
struct Bools;
template <bool... Values>
constexpr bool all_of = std::is_same<Bools<true, Values...>, Bools<Values..., true>>::value;
template <bool... Values>
constexpr bool any_of = !all_of<!Values...>;

MN_DEVICE constexpr std::size_t larger(std::size_t a, std::size_t b) noexcept {
  return a > b ? a : b;
}
template <std::size_t... Values>
MN_DEVICE constexpr std::size_t sum_of() noexcept {
  const std::size_t values[] = {0, Values...};
  std::size_t sum = 0;
  for (const std::size_t each : values) sum += each;
  return sum;
}
template <std::size_t... Values>
MN_DEVICE constexpr std::size_t largest_of() noexcept {
  const std::size_t values[] = {0, Values...};
  std::size_t largest = 0;
  for (const std::size_t each : values) largest = larger(largest, each);
  return largest;
}

/// Evaluates a pack expansion from left to right: `InOrder{(f(each), 0)...}`.
struct InOrder {
  template <class... Ts>
  MN_INLINE InOrder(Ts...) noexcept {}
};

template <class T>
constexpr bool copies_as_bytes =
    std::is_trivially_destructible<T>::value && std::is_trivially_copy_constructible<T>::value &&
    std::is_trivially_move_constructible<T>::value;

// A `Core` has `reset()`, after which it holds nothing, and `clear()`, which says that it holds
// nothing. `copy_from` and `move_from` fill one that holds nothing.

template <class Core, bool = Core::ends_trivially>
struct WithDestructor : Core {};
template <class Core>
struct WithDestructor<Core, false> : Core {
  WithDestructor() = default;
  MN_INLINE ~WithDestructor() { this->reset(); }
};

template <class Core, bool = Core::copies_trivially>
struct Managed : WithDestructor<Core> {};
template <class Core>
struct Managed<Core, false> : WithDestructor<Core> {
  Managed() = default;
  MN_DEVICE Managed(const Managed& other) {
    this->clear();
    this->copy_from(other);
  }
  MN_INLINE Managed(Managed&& other) noexcept(Core::moves_quietly) {
    this->clear();
    this->move_from(other);
  }
  MN_DEVICE Managed& operator=(const Managed& other) {
    if (this != &other) this->reset(), this->copy_from(other);
    return *this;
  }
  MN_DEVICE Managed& operator=(Managed&& other) noexcept(Core::moves_quietly) {
    if (this != &other) this->reset(), this->move_from(other);
    return *this;
  }
};

// A class is kept from being copied by a base, whose name a compiler's error then shows.

struct Copyable {};

template <class Reason>
struct CannotBeCopiedBecause {
  CannotBeCopiedBecause() = default;
  CannotBeCopiedBecause(const CannotBeCopiedBecause&) = delete;
  CannotBeCopiedBecause(CannotBeCopiedBecause&&) = default;
  CannotBeCopiedBecause& operator=(const CannotBeCopiedBecause&) = delete;
  CannotBeCopiedBecause& operator=(CannotBeCopiedBecause&&) = default;
};

template <class Variable, class Other>
struct MayPointInto;
template <class Variable>
struct ItIsHalfBuilt;
template <class Variable>
struct ItsAddressIsStoredElsewhere;
template <class Variable, class Type>
struct ItsTypeCannotBeCopied;
template <class Operand>
struct AnAwaiterHoldsItsAddress;

template <bool Allowed, class Reason>
using CopyableIf = std::conditional_t<Allowed, Copyable, CannotBeCopiedBecause<Reason>>;

template <std::size_t Position>
MN_DEVICE constexpr std::size_t first_false() noexcept {
  return Position;
}
template <std::size_t Position, class... Rest>
MN_DEVICE constexpr std::size_t first_false(bool first, Rest... rest) noexcept {
  return first ? detail::first_false<Position + 1>(rest...) : Position;
}
/// The first of some such bases that forbids a copy, if any does.
template <class... Bases>
using FirstObstacle = mnx::nth_type<detail::first_false<0>(std::is_same<Bases, Copyable>::value...),
                                    Bases..., Copyable>;

}  // namespace detail
}  // namespace mn

#endif  // MN_MACHINE_LIFETIME_H
