// The field of one await. It makes the calls that [expr.await] lists, and keeps what they need.
//
// `m.awaiter_1.await_ready()` and its kin end all that the field holds if the call throws, so the
// statement needs no guard. `m.awaiter_1->await_ready()` leaves that to one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_AWAITED_H
#define MN_LOWERED_AWAITED_H
#pragma GCC system_header

#include <mn/lowered/await_parts.h>
#include <mn/lowered/awaiter.h>

namespace mnx {

// The implied calls. `applies<T>` says whether one is made on an expression of type T.
template <class Promise>
struct by_transform {
  template <class T>
  using applies = decltype(mnx::transforms<Promise, T>(rank<2>()));
  template <class T, class... Site>
  static MN_INLINE decltype(auto) call(void* promise, T&& operand, Site... site) {
    return static_cast<Promise*>(promise)->await_transform(MN_FORWARD(operand), site...);
  }
};
template <class Promise>
struct by_yield {
  template <class T>
  using applies = flag<true>;
  template <class T>
  static MN_INLINE decltype(auto) call(void* promise, T&& operand) {
    return static_cast<Promise*>(promise)->yield_value(MN_FORWARD(operand));
  }
};
struct by_operator {
  template <class T, class... Site>
  static MN_INLINE auto call(void*, T&& awaitable, Site...)
      -> decltype(mnx::call_operator<lookup::by_argument>(rank<2>(), MN_FORWARD(awaitable))) {
    return mnx::call_operator<lookup::by_argument>(rank<2>(), MN_FORWARD(awaitable));
  }
};
struct as_is {
  template <class T>
  using applies = flag<false>;
  template <class T>
  static MN_INLINE T&& call(void*, T&& awaiter) noexcept {
    return MN_FORWARD(awaiter);
  }
};

// A promise with a member type `takes_await_site` says that its await_transform has the file and
// the line of the await as default arguments, if it can be given them.
template <class Operand, class Promise, class = typename Promise::takes_await_site>
auto takes_site(by_transform<Promise>*)
    -> decltype(void(std::declval<Promise&>().await_transform(std::declval<Operand>(), "", 0)),
                flag<true>());
template <class Operand>
flag<false> takes_site(void*);

template <class Parts, class Call>
using to_awaitable = std::conditional_t<Call::template applies<typename Parts::source>::value,
                                        result_part<Parts, Call>, Parts>;

template <class Parts, class = void>
struct to_awaiter : std::conditional<Parts::is_kept, Parts, result_part<Parts, as_is>> {};
template <class Parts>
struct to_awaiter<Parts, decltype(void(
                             by_operator::call(nullptr, std::declval<typename Parts::source>())))> {
  using type = result_part<Parts, by_operator>;
};

// The braces of begin(), whose elements are evaluated in order. Once they all are, the field owns
// the temporaries.
template <class Last, class... Temporaries>
struct made_parts {
  MN_INLINE made_parts(made<slot<Temporaries>, Temporaries>&&... each, Last&& operand) noexcept
      : last(operand) {
    const void* const owned[] = {each.part = nullptr...};
    static_cast<void>(owned);
  }

  Last& last;
};

template <class Call, class Operand, class Earlier>
using parts_after = typename to_room<
    typename to_awaiter<to_awaitable<typename operand_part<Earlier, Operand>::is, Call>>::type,
    Earlier, Operand>::is;
template <class Call, class Operand, class... Temporaries>
using await_parts =
    parts_after<Call, Operand, typename temporary_parts<no_part, 1, Temporaries...>::is>;

template <class Call, class Operand, class... Temporaries>
struct await_field : await_parts<Call, Operand, Temporaries...> {
  using parts = await_parts<Call, Operand, Temporaries...>;
  using list = made_parts<typename parts::given, Temporaries...>;

  using tells_site =
      decltype(mnx::takes_site<typename parts::operand_type>(static_cast<Call*>(nullptr)));
  template <bool Told, class Given>
  using if_site =
      std::enable_if_t<Told == (tells_site::value && !std::is_void<Given>::value), void*>;

  using parts::accept;
  MN_INLINE typename parts::operand_type accept(list&& all) noexcept { return accept(all.last); }

  // Takes what makes the operand, so the user's compiler checks its type.
  template <class Promise, class Given = list>
  MN_INLINE if_site<false, Given> begin(Promise& promise, Given&& operand) {
    this->make(__builtin_addressof(promise), accept(MN_FORWARD(operand)));
    return this;
  }
  template <class Promise, class Given = list>
  MN_INLINE if_site<true, Given> begin(Promise& promise, Given&& operand,
                                       const char* file = __builtin_FILE(),
                                       int line = __builtin_LINE()) {
    this->make(__builtin_addressof(promise), accept(MN_FORWARD(operand)), file, line);
    return this;
  }

  MN_INLINE auto* operator->() noexcept { return __builtin_addressof(this->get()); }

  MN_INLINE bool await_ready() {
    ending<parts> undo{this};
    const bool ready = MN_IS_READY(this->get());
    undo.part = nullptr;
    return ready;
  }
  template <class Handle>
  MN_INLINE auto await_suspend(Handle self) {
    return suspend(self, type<decltype(this->get().await_suspend(Handle(self)))>());
  }
  // The default argument is a temporary of the caller's full expression. So the parts end where the
  // standard ends them, also when an exception passes.
  MN_INLINE decltype(auto) await_resume(ending<parts>&& at_semicolon = ending<parts>{nullptr}) {
    at_semicolon.part = this;
#if defined(__OPTIMIZE__) && __clang_major__ >= 15 && __cplusplus >= 201703L
    // Clang counts the paths that throw, though they go away once it sees the frame in the room.
    if constexpr (is_housed<Operand>) [[_Clang::__always_inline__]]
      return this->get().await_resume();
    else
#endif
      return this->get().await_resume();
  }

 private:
  template <class Handle>
  MN_INLINE void suspend(Handle self, type<void>) {
    ending<parts> undo{this};
    this->get().await_suspend(Handle(self));
    undo.part = nullptr;
  }
  template <class Handle, class Next>
  MN_INLINE Next suspend(Handle self, type<Next>) {
    ending<parts> undo{this};
    Next next = this->get().await_suspend(Handle(self));
    undo.part = nullptr;
    return next;
  }
};
template <class Call, class Operand, class... Temporaries>
struct slot<await_field<Call, Operand, Temporaries...>>
    : await_field<Call, Operand, Temporaries...> {};

// `co_await operand`, `co_yield operand`, and an await whose operand needs no call of the promise.
template <class Promise, class Operand, class... Temporaries>
using awaited = await_field<by_transform<Promise>, Operand, Temporaries...>;
template <class Promise, class Operand, class... Temporaries>
using yielded = await_field<by_yield<Promise>, Operand, Temporaries...>;
template <class Operand, class... Temporaries>
using awaitable = await_field<as_is, Operand, Temporaries...>;

}  // namespace mnx

#endif  // MN_LOWERED_AWAITED_H
