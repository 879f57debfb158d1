// A frame holds a machine and its promise, and runs the part of the protocol that surrounds the
// function's body [dcl.fct.def.coroutine].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FRAME_H
#define MN_LOWERED_FRAME_H
#pragma GCC system_header

#include <mn/lowered/allocation.h>
#include <mn/lowered/awaiter.h>
#include <mn/lowered/packs.h>
#include <mn/lowered/step.h>

#ifdef __cpp_exceptions
#define MN_TRY try
#define MN_CATCH_ALL catch (...)
#define MN_RETHROW throw
#else
#define MN_TRY if (true)
#define MN_CATCH_ALL else
#define MN_RETHROW
#endif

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

// What a coroutine_handle points at: the native ABI.
struct __attribute__((__may_alias__)) entries {
  void (*resume)(void*);
  void (*destroy)(void*);
};

// Runs a lowered frame to its next suspension, and gives the frame to transfer to, if any. The
// word before the entries holds it.
using advance_function = void* (*)(void* frame, bool destroying);

// The `resume` of a lowered frame. Transfers between lowered frames loop here, so they take
// constant stack at any optimisation level.
inline void drive(void* frame) {
  while (static_cast<entries*>(frame)->resume == &drive) {
    frame = static_cast<advance_function*>(frame)[-1](frame, false);
    if (!frame) return;
  }
  static_cast<entries*>(frame)->resume(frame);
}

// The copies of the parameters, for a machine that has any.
template <class Machine, class = void>
struct arguments_of {
  static MN_INLINE void make(Machine&) noexcept {}
  static MN_INLINE void end(Machine&) noexcept {}
  static MN_INLINE pack<> all(Machine&, rank<0>) noexcept { return {}; }
};
template <class Machine>
struct arguments_of<Machine, decltype(void(&Machine::arguments))> {
  using copies = decltype(Machine::arguments);

  template <class... Arguments>
  static MN_INLINE void make(Machine& machine, Arguments&&... arguments) {
    ::new (mnx::address(machine.arguments)) copies{MN_FORWARD(arguments)...};
  }
  static MN_INLINE void end(Machine& machine) { machine.arguments.~copies(); }

  // A machine lists them only if its promise might take them.
  template <class M>
  static MN_INLINE auto all(M& machine, rank<1>) noexcept -> decltype(machine.arguments.all()) {
    return machine.arguments.all();
  }
  static MN_INLINE nothing all(Machine&, rank<0>) noexcept { return {}; }
};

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

template <class Promise, class Machine, class MoveNext>
struct frame {
  using state_type = decltype(Machine::state);
  using arguments = arguments_of<Machine>;
  using initial_awaiter = awaiting<decltype(std::declval<Promise&>().initial_suspend())>;
  using final_awaiter = awaiting<decltype(std::declval<Promise&>().final_suspend())>;

  // The body's own states count from 1. Both of these are done(); only the first has an awaiter.
  static constexpr state_type finished = state_type(-1), failed = state_type(-2);

  struct visible {
    entries abi;
    slot<Promise> promise;
  };
  static constexpr std::size_t lead = alignof(visible) / sizeof(advance_function);

  advance_function before[lead];
  visible head;
  slot<Machine> machine;
  slot<MoveNext> move_next;
  union {
    slot<initial_awaiter> initial;
    slot<final_awaiter> final;
  };

  template <class Self = frame>
  using memory = allocator<Promise, sizeof(Self), heap<sizeof(Self), alignof(Self)>>;

  static MN_INLINE frame& of(void* address) noexcept {
    return *static_cast<frame*>(static_cast<void*>(static_cast<advance_function*>(address) - lead));
  }

  static void* advance(void* address, bool destroying) {
    frame& self = of(address);
    Promise& promise = self.head.promise.get();
    step run{self.machine->state, destroying, false, false, nullptr};
    MN_TRY {
      if (!run.at) self.leave_initial_suspend();
      self.run_body(rank<1>(), self.machine.get(), run);
      if (run.flowed_off) self.return_void(returns_void<Promise>());
    }
    MN_CATCH_ALL { self.fail(); }
    if (run.suspended) return run.next;
    if (!destroying) {
      ::new (self.final) final_awaiter{promise.final_suspend()};
      self.head.abi.resume = nullptr;
      self.machine->state = finished;
      if (!self.final->get().await_ready() && run.suspend(self.final->get(), promise)) {
        return run.next;
      }
      static_cast<void>(self.final->get().await_resume());
      self.final.end();
    }
    self.release();
    return nullptr;
  }

  static void destroy(void* address) {
    frame& self = of(address);
    const state_type state = self.machine->state;
    if (state == finished) {
      self.final.end();
    } else if (state == 0) {
      self.initial.end();
    } else if (state != failed) {
      advance(address, true);
      return;
    }
    self.release();
  }

  MN_INLINE void leave_initial_suspend() {
    struct ending {
      MN_INLINE ~ending() noexcept(std::is_nothrow_destructible<initial_awaiter>::value) {
        awaiter.end();
      }
      slot<initial_awaiter>& awaiter;
    } end{initial};
    static_cast<void>(initial->get().await_resume());
  }

  template <class M>
  MN_INLINE auto run_body(rank<1>, M& m, step& run)
      -> decltype(void(&M::arguments),
                  void(static_cast<typename decltype(M::arguments)::items*>(nullptr))) {
    m.arguments.forward_to(move_next.get(), m, head.promise.get(), run);
  }
  MN_INLINE void run_body(rank<0>, Machine& m, step& run) {
    move_next.get()(m, head.promise.get(), run);
  }

  template <class P = Promise>
  MN_INLINE void return_void(flag<true>) {
    static_cast<P&>(head.promise.get()).return_void();
  }
  MN_INLINE void return_void(flag<false>) noexcept {}

  void fail() {
    MN_TRY { head.promise->unhandled_exception(); }
    MN_CATCH_ALL {
      head.abi.resume = nullptr;
      machine->state = failed;
      MN_RETHROW;
    }
  }

  MN_INLINE void release() {
    head.promise.end();
    arguments::end(machine.get());
    memory<>::release(rank<2>(), this);
  }
};

// Builds a frame, and undoes that if an exception comes before the body could see it.
template <class Frame>
class launch {
 public:
  MN_INLINE explicit launch(void* block) noexcept : frame_(*::new (block) Frame) {}
  MN_INLINE ~launch() {
    if (built_ != launched) undo(frame_, built_);
  }

  template <class MoveNext, class... Arguments>
  MN_INLINE void copy(MoveNext& move_next, Arguments&&... arguments) {
    frame_.before[Frame::lead - 1] = &Frame::advance;
    frame_.head.abi = {&drive, &Frame::destroy};
    ::new (frame_.move_next) MoveNext(move_next);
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
  enum stage { with_memory, with_arguments, with_promise, with_awaiter, launched };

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

  MN_INLINE void begin() {
    auto& awaiter =
        (::new (frame_.initial) typename Frame::initial_awaiter{promise().initial_suspend()})
            ->get();
    built_ = with_awaiter;
    step run{0, false, false, false, nullptr};
    const bool waits = !awaiter.await_ready() && run.suspend(awaiter, promise());
    built_ = launched;
    if (void* next = waits ? run.next : Frame::advance(&frame_.head, false)) drive(next);
  }

  static void undo(Frame& frame, stage built) {
    if (built >= with_awaiter) frame.initial.end();
    if (built >= with_promise) frame.head.promise.end();
    if (built >= with_arguments) Frame::arguments::end(frame.machine.get());
    Frame::template memory<>::release(rank<2>(), &frame);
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

// Calls an async function: makes its frame, and runs it as far as its promise says.
template <class Result, class Promise, class Machine, class MoveNext, class... Arguments>
MN_INLINE Result start(const char* name, MoveNext& move_next, Arguments&&... arguments) {
  return starter<Result, Promise, Machine>::start(name, move_next, MN_FORWARD(arguments)...);
}

template <class Result, class Promise, class Machine, class MoveNext, class Object,
          class... Arguments>
MN_INLINE Result start_member(const char* name, MoveNext& move_next, Object& object,
                              Arguments&&... arguments) {
  return starter<Result, Promise, Machine, Object>::start(name, move_next, object,
                                                          MN_FORWARD(arguments)...);
}

}  // namespace mnx

#endif  // MN_LOWERED_FRAME_H
