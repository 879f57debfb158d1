// From an operand to its awaiter [expr.await].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_AWAITER_H
#define MN_LOWERED_AWAITER_H
#pragma GCC system_header

#include <mn/lowered/features.h>
#include <mn/lowered/slot.h>
#include <mn/lowered/step.h>

namespace mnx {

// The rule asks whether the name exists, whatever it takes. In a class derived from two that have
// it, the name is ambiguous. A final promise can only be asked about this operand.
struct has_transform_too {
  int await_transform;
};
template <class Promise, bool = __is_final(Promise)>
struct with_transform_too : Promise, has_transform_too {};
template <class Promise>
struct with_transform_too<Promise, true> : has_transform_too {};

template <class Promise, class Operand>
auto transforms(rank<2>)
    -> decltype(void(std::declval<Promise&>().await_transform(std::declval<Operand>())),
                flag<true>());
template <class Promise, class Operand>
auto transforms(rank<1>)
    -> decltype(void(&with_transform_too<Promise>::await_transform), flag<false>());
template <class Promise, class Operand>
flag<true> transforms(rank<0>);

template <class Promise>
using has_transform = decltype(mnx::transforms<Promise, nothing>(rank<2>()));

template <class Promise, class Operand>
MN_INLINE decltype(auto) transform_if(flag<true>, Promise& promise, Operand&& operand) {
  return promise.await_transform(MN_FORWARD(operand));
}
template <class Promise, class Operand>
MN_INLINE Operand&& transform_if(flag<false>, Promise&, Operand&& operand) noexcept {
  return MN_FORWARD(operand);
}
template <class Promise, class Operand>
MN_INLINE decltype(auto) transform(Promise& promise, Operand&& operand) {
  return mnx::transform_if(decltype(mnx::transforms<Promise, Operand>(rank<2>()))(), promise,
                           MN_FORWARD(operand));
}

namespace lookup {

struct unrelated;
void MN_OPERATOR_CO_AWAIT(unrelated&);

// Finds a non-member operator co_await by its operand.
struct by_argument {
  template <class T>
  MN_INLINE auto operator()(T&& awaitable) const
      -> decltype(MN_OPERATOR_CO_AWAIT(MN_FORWARD(awaitable))) {
    return MN_OPERATOR_CO_AWAIT(MN_FORWARD(awaitable));
  }
};

}  // namespace lookup

template <class Find, class T>
MN_INLINE auto call_operator(rank<1>, T&& awaitable)
    -> decltype(MN_FORWARD(awaitable).MN_OPERATOR_CO_AWAIT()) {
  return MN_FORWARD(awaitable).MN_OPERATOR_CO_AWAIT();
}
template <class Find, class T>
MN_INLINE auto call_operator(rank<0>, T&& awaitable)
    -> decltype(std::declval<Find&>()(MN_FORWARD(awaitable))) {
  // A closure has no default constructor before C++20, but this one has no state either.
  slot<Find> find;
  return find.get()(MN_FORWARD(awaitable));
}

// For an await at which overload resolution prefers a non-member to a member that is viable too.
template <class Find>
struct preferred : Find {
  using is_preferred = void;
};
template <class Find, class T, class = typename Find::is_preferred>
MN_INLINE auto call_operator(rank<2>, T&& awaitable)
    -> decltype(std::declval<Find&>()(MN_FORWARD(awaitable))) {
  return mnx::call_operator<Find>(rank<0>(), MN_FORWARD(awaitable));
}

// An awaitable, and the awaiter that its operator co_await gives if it has one. `Find` is a
// closure that sees the operators declared where the await stands.
template <class Awaitable, class Find = lookup::by_argument, class = void>
struct awaiting {
  MN_INLINE Awaitable& get() noexcept { return awaitable; }

  Awaitable awaitable;
};
template <class Awaitable, class Find>
struct awaiting<Awaitable, Find,
                decltype(void(mnx::call_operator<Find>(rank<2>(), std::declval<Awaitable>())))> {
  using awaiter_type = decltype(mnx::call_operator<Find>(rank<2>(), std::declval<Awaitable>()));
  MN_INLINE awaiter_type& get() noexcept { return awaiter; }

  Awaitable awaitable;
  awaiter_type awaiter = mnx::call_operator<Find>(rank<2>(), static_cast<Awaitable&&>(awaitable));
};

}  // namespace mnx

#endif  // MN_LOWERED_AWAITER_H
