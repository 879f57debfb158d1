// The call of an async function: makes its frame, and launches it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_START_H
#define MN_LOWERED_START_H
#pragma GCC system_header

#include <mn/lowered/frame.h>
#include <mn/lowered/launch.h>

namespace mnx {

// It is a class because GCC 8 cannot expand a generic lambda's pack in an alias.
template <class Result, class... Parameters>
struct traits_for : std::coroutine_traits<Result, std::remove_cv_t<Parameters>...> {};
template <class Result, class... Parameters>
using promise_for = typename traits_for<Result, Parameters...>::promise_type;

// Stands for a lambda's closure object, which its body has no way to name. A promise may ignore it,
// but can neither copy it nor ask whether it can be called.
struct closure {
  closure() = default;
  closure(const closure&) = delete;
  template <class... Arguments>
  auto operator()(Arguments&&...) const {
    static_assert(sizeof...(Arguments) + 1 == 0,
                  "the promise uses a lambda's closure; write a class with an operator()");
  }
};
template <class Closure>
Closure& closure_object() noexcept {
  static closure object;
  return object;
}

// Where a capture lies in a closure, to find it again in the frame's copy of that.
template <class Capture>
struct capture_offset {
  using type = Capture;

  template <class Closure>
  MN_INLINE Capture& in(Closure& copy) const noexcept {
    return *static_cast<Capture*>(
        static_cast<void*>(static_cast<char*>(mnx::address(copy)) + bytes));
  }

  std::ptrdiff_t bytes;
};
template <class Closure, class Capture>
MN_INLINE capture_offset<Capture> offset_in(Closure& whole, Capture& part) noexcept {
  return {static_cast<char*>(mnx::address(part)) - static_cast<char*>(mnx::address(whole))};
}

// The parameters for the promise's constructor. A machine lists them only if that might take them.
template <class Machine, class Copies>
MN_INLINE auto offered(rank<1>, Machine* machine, Copies*) noexcept
    -> decltype(machine->arguments.all()) {
  return machine->arguments.all();
}
MN_INLINE pack<> offered(rank<0>, void*, pack<>*) noexcept { return {}; }
MN_INLINE nothing offered(rank<0>, void*, const void*) noexcept { return {}; }

// The two ways to run a body from its beginning.
struct shared_start {
  MN_INLINE outcome operator()(void* address) const { return advance(address, no_calls); }

  advance_function advance;
};
template <class Frame>
struct copied_start {
  MN_INLINE outcome operator()(void* address) const {
    void* start = static_cast<void**>(address) - Frame::lead;
    return Frame::run_copy(*static_cast<Frame*>(start), 0, false);
  }

  advance_function unused;
};

// Where a frame's memory has come from.
template <class Frame>
struct allocated {
  using memory = typename Frame::template memory<>;

  MN_INLINE resume_function destroyer() const noexcept { return destroy_entry<Frame, memory>; }
  MN_INLINE void release(void* block) const { memory::release(block, sizeof(Frame)); }
  MN_INLINE void launched() const noexcept {}
};

// Undoes what a failed launch does not know of.
template <class Copies, class Memory>
struct unlaunched {
  MN_INLINE ~unlaunched() {
    if (built == launched) {
      memory.launched();
      return;
    }
    if (built >= with_arguments) mnx::end_copies<Copies>(machine);
    memory.release(block);
  }

  const Memory& memory;
  void* block;
  void* machine;
  stage built;
};

// Fills a frame that has its closure. `Object` is empty, or the type of *this.
template <class Result, class... Object, class Frame, class Memory, class... Arguments>
MN_INLINE Result start_in(Frame& self, const Memory& memory, const char* name,
                          same<Object>&... object, Arguments&&... arguments) {
  using Copies = typename Frame::copies;
  using Start = std::conditional_t<(Frame::tuning & eager) != 0, copied_start<Frame>, shared_start>;
  unlaunched<typename Frame::copies_to_end, Memory> undo{memory, &self, &self.machine, with_memory};
  self.lead_with(advance_entry<Frame>);
  self.head.abi = mnx::entries_of(resume_entry<Frame>, memory.destroyer());
  auto* copies = ::new (undo.machine) Copies{MN_FORWARD(arguments)...};
  self.machine.state = 0;
  undo.built = with_arguments;
  launch<typename Frame::promise_type, typename Frame::calls, Start> call{
      self.head, self.awaiters(), undo.built, {advance_entry<Frame>}};
  return call.template run<Result>(name, mnx::offered(rank<1>(), &self.machine, copies), object...);
}

template <class Result, class Promise>
MN_CORO_WRAPPER Result allocation_failure(flag<true>) {
  return Promise::get_return_object_on_allocation_failure();
}
template <class Result, class Promise>
MN_CORO_WRAPPER Result allocation_failure(flag<false>) {
  __builtin_unreachable();
}

template <class Machine, class Result>
using if_usual = std::enable_if_t<!(tuning_of<Machine> & (moving | takes_offers)), Result>;

template <class Result, class Promise, class Machine, class MoveNext, class... Arguments>
MN_INLINE if_usual<Machine, Result> start(const char* name, MoveNext& move_next,
                                          Arguments&&... arguments) {
  using Frame = frame<Promise, Machine, MoveNext>;
  using Memory = typename Frame::template memory<>;
  auto* self = static_cast<Frame*>(Memory::allocate(rank<2>(), sizeof(Frame), arguments...));
  if (may_fail<Promise>::value && !self) {
    return mnx::allocation_failure<Result, Promise>(may_fail<Promise>());
  }
  self->keep(&move_next);
  return mnx::start_in<Result>(*self, allocated<Frame>(), name, MN_FORWARD(arguments)...);
}

template <class Result, class Promise, class Machine, class MoveNext, class Object,
          class... Arguments>
MN_INLINE if_usual<Machine, Result> start_member(const char* name, MoveNext& move_next,
                                                 Object& object, Arguments&&... arguments) {
  using Frame = frame<Promise, Machine, MoveNext>;
  using Memory = typename Frame::template memory<>;
  auto* self =
      static_cast<Frame*>(Memory::allocate(rank<2>(), sizeof(Frame), object, arguments...));
  if (may_fail<Promise>::value && !self) {
    return mnx::allocation_failure<Result, Promise>(may_fail<Promise>());
  }
  self->keep(&move_next);
  return mnx::start_in<Result, Object>(*self, allocated<Frame>(), name, object,
                                       MN_FORWARD(arguments)...);
}

}  // namespace mnx

#endif  // MN_LOWERED_START_H
