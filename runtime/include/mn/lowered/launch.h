// The call of an async function: makes its frame, and runs it as far as its promise says.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_LAUNCH_H
#define MN_LOWERED_LAUNCH_H
#pragma GCC system_header

#include <mn/lowered/frame.h>

namespace mnx {

template <class Result, class... Parameters>
using promise_for =
    typename std::coroutine_traits<Result, std::remove_cv_t<Parameters>...>::promise_type;

// Stands for a lambda's closure object, which its body has no way to name.
struct closure {};
template <class Closure>
Closure& closure_object() noexcept {
  static closure object;
  return object;
}

template <class Promise>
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

// A promise with this member is told the function's name, for backtraces.
template <class Promise>
MN_INLINE auto tell_name(rank<1>, Promise& promise, const char* name)
    -> decltype(promise.set_function_name(name)) {
  promise.set_function_name(name);
}
template <class Promise>
MN_INLINE void tell_name(rank<0>, Promise&, const char*) noexcept {}

// Builds a frame, and undoes that if an exception comes before the body could see it. `InPlace`
// says that the memory is part of something else.
template <class Frame, bool InPlace = false>
class launch {
 public:
  MN_INLINE explicit launch(void* block) noexcept : frame_(*::new (block) Frame) {}
  MN_INLINE ~launch() {
    if (built_ != launched) undo(frame_, built_);
  }

  template <class MoveNext, class... Arguments>
  MN_INLINE void copy(MoveNext& move_next, Arguments&&... arguments) {
    lead(is_tuned<Machine, no_transfers>());
    frame_.head.abi = {Frame::resume_entry(), destroy_entry(flag<InPlace>())};
    frame_.keep(move_next);
    frame_.machine->state = 0;
    Frame::arguments::make(frame_.machine.get(), MN_FORWARD(arguments)...);
    built_ = with_arguments;
  }

  template <class... Object>
  MN_INLINE void make_promise(const char* name, Object&... object) {
    promise_maker<bare<decltype(promise())>>{frame_.head.promise}.from(
        Frame::arguments::all(frame_.machine.get(), rank<1>()), object...);
    built_ = with_promise;
    mnx::tell_name(rank<1>(), promise(), name);
  }

  // The return object is made before the body runs. One of another type is converted afterwards.
  template <class Result>
  MN_INLINE Result finish() {
    using Made = decltype(promise().get_return_object());
    constexpr bool same = std::is_same<std::remove_cv_t<Made>, std::remove_cv_t<Result>>::value;
    constexpr int way = std::is_void<Result>::value                 ? 0
                        : !same                                     ? 1
                        : std::is_move_constructible<Result>::value ? 2
                                                                    : 3;
    return finish<Result>(index<way>());
  }

 private:
  using Machine = typename Frame::machine_type;
  enum stage { with_memory, with_arguments, with_promise, with_awaiter, launched };

  MN_INLINE void lead(flag<true>) noexcept {}
  MN_INLINE void lead(flag<false>) noexcept {
    frame_.before[lead_of<typename Frame::promise_type, Machine> - 1] = &Frame::advance;
  }

  static MN_INLINE auto destroy_entry(flag<true>) noexcept { return &Frame::destroy_in_place; }
  static MN_INLINE auto destroy_entry(flag<false>) noexcept { return &Frame::destroy; }

  MN_INLINE auto& promise() noexcept { return frame_.head.promise.get(); }

  template <class Result>
  MN_INLINE void finish(index<0>) {
    static_cast<void>(promise().get_return_object());
    begin();
  }
  template <class Result>
  MN_INLINE Result finish(index<1>) {
    decltype(auto) made = promise().get_return_object();
    begin();
    return MN_FORWARD(made);
  }
  template <class Result>
  MN_INLINE Result finish(index<2>) {
    std::remove_cv_t<Result> result = promise().get_return_object();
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
    } start{this};
    MN_TRY { return promise().get_return_object(); }
    MN_CATCH_ALL {
      start.self = nullptr;
      MN_RETHROW;
      __builtin_unreachable();
    }
  }

  // The usual initial awaiter leaves nothing to do, and a compiler need not find that out.
  MN_INLINE void begin() { begin(type<decltype(promise().initial_suspend())>()); }
  MN_INLINE void begin(type<std::suspend_always>) {
    static_cast<void>(promise().initial_suspend());
    built_ = launched;
  }
  template <class Awaitable>
  MN_INLINE void begin(type<Awaitable>) {
    auto& awaiter = (::new (frame_.initial_slot()) initial_awaiter_of<typename Frame::promise_type>{
                         promise().initial_suspend()})
                        ->get();
    built_ = with_awaiter;
    step run{0, false, false, false, nullptr, 0};
    const bool waits = !awaiter.await_ready() && run.suspend(awaiter, promise());
    built_ = launched;
    mnx::follow(waits ? run.next : frame_.start(is_tuned<Machine, eager>(), no_calls).next);
  }

  static MN_INLINE void undo(Frame& frame, stage built) {
    if (built >= with_awaiter) frame.initial_slot().end();
    if (built >= with_promise) frame.head.promise.end();
    if (built >= with_arguments) Frame::arguments::end(frame.machine.get());
    if (!InPlace) Frame::template memory<>::release(rank<2>(), &frame);
  }

  Frame& frame_;
  stage built_ = with_memory;
};

template <class Result, class Promise>
Result allocation_failure(flag<true>) {
  return Promise::get_return_object_on_allocation_failure();
}
template <class Result, class Promise>
Result allocation_failure(flag<false>) {
  __builtin_unreachable();
}

// `Object` is empty, or the type of *this.
template <class Result, class Promise, class Machine, class... Object>
struct starter {
  template <class MoveNext, class... Arguments>
  static MN_INLINE Result start(const char* name, MoveNext& move_next, Object&... object,
                                Arguments&&... arguments) {
    using Frame = frame<Promise, Machine, MoveNext>;
    void* block = Frame::template memory<>::allocate(rank<2>(), object..., arguments...);
    if (may_fail<Promise>::value && !block) {
      return mnx::allocation_failure<Result, Promise>(may_fail<Promise>());
    }
    launch<Frame> call(block);
    call.copy(move_next, MN_FORWARD(arguments)...);
    call.make_promise(name, object...);
    return call.template finish<Result>();
  }
};

template <class Result, class Promise, class Machine, class... Object>
struct moving_starter;

template <class Result, class Promise, class Machine, class... Object>
using starter_for = std::conditional_t<is_tuned<Machine, moving>::value,
                                       moving_starter<Result, Promise, Machine, Object...>,
                                       starter<Result, Promise, Machine, Object...>>;

template <class Result, class Promise, class Machine, class MoveNext, class... Arguments>
MN_INLINE Result start(const char* name, MoveNext& move_next, Arguments&&... arguments) {
  return starter_for<Result, Promise, Machine>::start(name, move_next, MN_FORWARD(arguments)...);
}

template <class Result, class Promise, class Machine, class MoveNext, class Object,
          class... Arguments>
MN_INLINE Result start_member(const char* name, MoveNext& move_next, Object& object,
                              Arguments&&... arguments) {
  return starter_for<Result, Promise, Machine, Object>::start(name, move_next, object,
                                                              MN_FORWARD(arguments)...);
}

}  // namespace mnx

#endif  // MN_LOWERED_LAUNCH_H
