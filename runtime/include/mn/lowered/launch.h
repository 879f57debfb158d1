// Makes a frame's promise and return object, and runs the frame as far as the promise says. Little
// here depends on the machine, so that a compiler works on it once for each promise type.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_LAUNCH_H
#define MN_LOWERED_LAUNCH_H
#pragma GCC system_header

#include <mn/lowered/packs.h>
#include <mn/lowered/protocol.h>

namespace mnx {

template <class Promise, class Calls, class = void>
struct promise_maker {
  template <class... Arguments>
  MN_INLINE void operator()(Arguments&... arguments) const {
    // An aggregate has no constructor that could take them, although C++20 lets parentheses try.
    make(flag<sizeof...(Arguments) != 0 && !__is_aggregate(Promise) &&
              std::is_constructible<Promise, Arguments&...>::value>(),
         arguments...);
  }
  template <class... Arguments>
  MN_INLINE void make(flag<true>, Arguments&... arguments) const {
    ::new (room) Promise(arguments...);
  }
  template <class... Arguments>
  MN_INLINE void make(flag<false>, Arguments&...) const {
    ::new (room) Promise;
  }

  template <class Copies, class... Object>
  MN_INLINE void from(Copies&& copies, Object&... object) const {
    copies.apply(*this, object...);
  }
  template <class... Object>
  MN_INLINE void from(nothing&&, Object&...) const {
    ::new (room) Promise;
  }

  void* room;
};

// The user's function constructs the promise, with all the arguments or with none.
template <class Promise, class Calls>
struct promise_maker<Promise, Calls, decltype(void(&Calls::make))> {
  template <class... Arguments>
  MN_INLINE void operator()(Arguments&... arguments) const {
    make(&Calls::make, arguments...);
  }
  template <class... Arguments>
  MN_INLINE void make(void (*plain)(void*), Arguments&...) const {
    plain(room);
  }
  template <class Make, class... Arguments>
  MN_INLINE void make(Make with_all, Arguments&... arguments) const {
    with_all(room, arguments...);
  }

  template <class Copies, class... Object>
  MN_INLINE void from(Copies&& copies, Object&... object) const {
    copies.apply(*this, object...);
  }
  template <class... Object>
  MN_INLINE void from(nothing&&, Object&...) const {
    Calls::make(room);
  }

  void* room;
};

// A promise with this member is told the function's name, for backtraces.
template <class Promise>
MN_INLINE auto tell_name(rank<1>, Promise& promise, const char* name)
    -> decltype(promise.mn_set_function_name(name)) {
  promise.mn_set_function_name(name);
}
template <class Promise>
MN_INLINE void tell_name(rank<0>, Promise&, const char*) noexcept {}

// Does nothing, through a chain of instantiations. GCC simplifies a function before those that it
// reaches only through forced inlining, and so cannot inline them in time to see through a frame,
// unless it also reaches a forced function that was instantiated after them.
template <class Promise>
MN_INLINE void instantiate_last(index<0>) noexcept {}
template <class Promise, std::size_t Depth>
MN_INLINE void instantiate_last(index<Depth>) noexcept {
  instantiate_last<Promise>(index<Depth - 1>());
}

// How far a call has come. What it has built is undone if an exception comes before the body could
// see it.
enum stage { with_memory, with_arguments, with_promise, with_awaiter, launched };

// `Start` runs the body from its beginning.
template <class Promise, class Calls, class Start>
struct launch {
  MN_INLINE ~launch() {
    if (built == launched) return;
    if (built >= with_awaiter) awaiters.initial.end();
    if (built >= with_promise) head.promise.end();
  }

  // The return object is made before the body runs. One of another type is converted afterwards.
  template <class Result, class Copies, class... Object>
  MN_INLINE Result run(const char* name, Copies&& copies, Object&... object) {
    promise_maker<Promise, Calls>{head.promise}.from(MN_FORWARD(copies), object...);
    built = with_promise;
#if defined(__OPTIMIZE__) && !defined(__clang__)
    mnx::instantiate_last<Promise>(index<10>());
#endif
    mnx::tell_name(rank<1>(), head.promise.get(), name);

    using Made = decltype(std::declval<Calls>().get_return_object());
    constexpr bool same = std::is_same<std::remove_cv_t<Made>, std::remove_cv_t<Result>>::value;
    constexpr int way = std::is_void<Result>::value                  ? 0
                        : !same                                      ? 1
                        : std::is_convertible<Result, Result>::value ? 2
                                                                     : 3;
    return finish<Result>(index<way>());
  }

  template <class Result>
  MN_INLINE void finish(index<0>) {
    static_cast<void>(Calls(head.promise.get()).get_return_object());
    begin();
  }
  template <class Result>
  MN_INLINE Result finish(index<1>) {
    decltype(auto) made = Calls(head.promise.get()).get_return_object();
    begin();
    return MN_FORWARD(made);
  }
  template <class Result>
  MN_INLINE Result finish(index<2>) {
    std::remove_cv_t<Result> result = Calls(head.promise.get()).get_return_object();
    begin();
    return result;
  }
  // An immovable result cannot be named and then returned, so a destructor starts the body.
  template <class Result>
  MN_INLINE Result finish(index<3>) {
    struct starter {
      ~starter() noexcept(false) {
        if (self) self->begin();
      }
      launch* self;
    } last{this};
    MN_TRY { return Calls(head.promise.get()).get_return_object(); }
    MN_CATCH_ALL {
      last.self = nullptr;
      MN_RETHROW;
      __builtin_unreachable();
    }
  }

  MN_INLINE void begin() { begin(flag<is_lazy<Calls>>()); }
  MN_INLINE void begin(flag<true>) {
    static_cast<void>(Calls(head.promise.get()).initial_suspend());
    built = launched;
  }
  MN_INLINE void begin(flag<false>) {
    auto& awaiter = (::new (awaiters.initial)
                         initial_awaiter_of<Calls>{Calls(head.promise.get()).initial_suspend()})
                        ->get();
    built = with_awaiter;
    step first{0, false, false, false, nullptr, 0};
    const bool waits = !MN_IS_READY(awaiter) && first.suspend(awaiter, head.promise.get());
    built = launched;
    mnx::follow(waits ? first.next : start(&head).next);
  }

  visible_part<Promise>& head;
  implied_awaiters<Calls>& awaiters;
  stage& built;
  Start start;
};

}  // namespace mnx

#endif  // MN_LOWERED_LAUNCH_H
