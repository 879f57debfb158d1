// The field of an await in a machine that is a value. Each resumption comes down from the root and
// polls it, so no machine points at another.
//
//     ::new (m.awaiter_1) mnx::polled<decltype((walk(unit)))>{{walk(unit)}};
//   resume_1:
//     if (promise.waits_for(m.awaiter_1.get(), step)) { m.state = 1; return; }
//     m.awaiter_1->await_resume();
//
// A specialisation has `poll(first, owner)`, `await_resume()`, `waiting()` and `detach()`, and
// says what a machine says of itself in <mn/machine/interface.h>.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_POLLED_H
#define MN_LOWERED_POLLED_H
#pragma GCC system_header

#include <mn/lowered/awaiter.h>
#include <mn/machine/interface.h>
#include <mn/machine/lifetime.h>

namespace mn {

/// What `next_step` gives. A coroutine that is no machine goes straight on.
struct NextStep : std::suspend_never {};

/// Await this to end a machine's step.
MN_DEVICE constexpr NextStep next_step() noexcept { return {}; }

}  // namespace mn

namespace mnx {

using mn::detail::MachineOwner;
using mn::detail::Progress;

// An awaiter that can wake an owner itself needs no handle. For its type `T`, a specialisation
// names a class that is made from the operand, and has the four functions above.
template <class T, class Operand>
struct direct_wait : type<void> {};
template <class Operand>
using direct_wait_for = typename direct_wait<bare<Operand>, Operand>::is;

enum class operand_kind {
  awaiter,
  direct,
  next_step,
  own_machine,
  instant_machine,
  borrowed_machine
};

template <class M>
std::enable_if_t<!M::may_suspend &&
                     mn::detail::copies_as_bytes<mn::detail::Kept<typename M::value_type>>,
                 flag<true>>
    is_instant(rank<1>);
template <class M>
flag<false> is_instant(rank<0>);

template <class Operand>
constexpr operand_kind kind_of =
    std::is_same<bare<Operand>, mn::NextStep>::value       ? operand_kind::next_step
    : !std::is_void<direct_wait_for<Operand>>::value       ? operand_kind::direct
    : !mn::detail::is_machine<Operand>                     ? operand_kind::awaiter
    : std::is_reference<Operand>::value                    ? operand_kind::borrowed_machine
    : decltype(mnx::is_instant<Operand>(rank<1>()))::value ? operand_kind::instant_machine
                                                           : operand_kind::own_machine;

#ifdef __movenext__
// The parse has operator co_await even where the compiler has not.
struct by_keyword : lookup::by_argument {
  template <class T>
  auto operator()(T&& awaitable) const volatile -> decltype(MN_FORWARD(awaitable).MN_CO_AWAIT()) {
    return MN_FORWARD(awaitable).MN_CO_AWAIT();
  }
  template <class T, class... None>
  auto operator()(T&& awaitable, None...) const volatile
      -> decltype(MN_CO_AWAIT(MN_FORWARD(awaitable))) {
    return MN_CO_AWAIT(MN_FORWARD(awaitable));
  }
  using lookup::by_argument::operator();
};
using usual_finder = by_keyword;
#else
using usual_finder = lookup::by_argument;
#endif

// Takes an operand, and keeps nothing of it.
struct ignored {
  template <class T>
  MN_INLINE ignored(T&&) noexcept {}
};

namespace lookup {
namespace rival {
// It makes the call ambiguous if another operator also converts its operand.
void MN_OPERATOR_CO_AWAIT(ignored);
template <class Operand>
auto unconverted(rank<1>)
    -> decltype(void(MN_OPERATOR_CO_AWAIT(std::declval<Operand>())), flag<true>());
template <class Operand>
flag<false> unconverted(rank<0>);
}  // namespace rival
}  // namespace lookup

// For an await that a library function makes, which could not keep such a temporary.
template <class Operand>
struct needs_no_conversion {
  static_assert(
      decltype(lookup::rival::unconverted<Operand>(rank<1>()))::value,
      "operator co_await would convert this operand to a temporary; write the conversion");
};

#ifdef __CUDA_ARCH__
// It has no definition, so a kernel that would call it stops the build. nvcc itself would drop the
// calls of host functions that follow, and say nothing of them in a system header.
extern "C" __device__ void movenext_a_machine_on_a_gpu_cannot_await_a_standard_awaiter();
#endif

// A standard awaiter.
template <class Operand, class Find = usual_finder, operand_kind = kind_of<Operand>>
struct polled {
  static constexpr bool may_suspend = true, may_wait = true, relocatable = false;
  static constexpr std::size_t weight = 30;
  using obstacle = mn::detail::CopyableIf<false, mn::detail::AnAwaiterHoldsItsAddress<Operand>>;

  MN_INLINE ~polled() { detach(); }

  MN_INLINE Progress poll(bool first, MachineOwner* owner) {
#ifdef __CUDA_ARCH__
    movenext_a_machine_on_a_gpu_cannot_await_a_standard_awaiter();
#endif
    if (!first) return frame.waker.poll(owner) ? Progress::finished : Progress::waiting;
    auto& awaiter = operand.get();
    using Next = decltype(awaiter.await_suspend(frame.begin(owner)));
    if (!MN_IS_READY(awaiter) && suspends(awaiter, frame.begin(owner), type<Next>())) {
      return Progress::waiting;
    }
    frame.waker.skip();
    return Progress::finished;
  }
  MN_INLINE decltype(auto) await_resume() { return operand.get().await_resume(); }
  MN_INLINE bool waiting() const noexcept { return !frame.waker.is_woken(); }
  MN_INLINE void detach() noexcept { frame.waker.detach(); }
  MN_INLINE polled& at(ignored) noexcept { return *this; }

  awaiting<Operand, Find> operand;
  mn::detail::WakerFrame frame = {};

 private:
  using handle = std::coroutine_handle<mn::detail::Waker>;

  template <class Awaiter>
  static MN_INLINE bool suspends(Awaiter& awaiter, handle self, type<void>) {
    awaiter.await_suspend(handle(self));
    return true;
  }
  template <class Awaiter>
  static MN_INLINE bool suspends(Awaiter& awaiter, handle self, type<bool>) {
    return awaiter.await_suspend(handle(self));
  }
  template <class Awaiter, class Next>
  static MN_INLINE bool suspends(Awaiter& awaiter, handle self, type<Next>) {
    awaiter.await_suspend(handle(self)).resume();
    return true;
  }
};

template <class Operand, class Find>
struct polled<Operand, Find, operand_kind::direct> {
  static constexpr bool may_suspend = true, may_wait = true, relocatable = false;
  static constexpr std::size_t weight = 30;
  using obstacle = mn::detail::CopyableIf<false, mn::detail::AnAwaiterHoldsItsAddress<Operand>>;

  MN_INLINE Progress poll(bool first, MachineOwner* owner) { return wait.poll(first, owner); }
  MN_INLINE decltype(auto) await_resume() { return wait.await_resume(); }
  MN_INLINE bool waiting() const noexcept { return wait.waiting(); }
  MN_INLINE void detach() noexcept { wait.detach(); }
  MN_INLINE polled& at(ignored) noexcept { return *this; }

  struct taken : direct_wait_for<Operand> {
    MN_INLINE taken(Operand&& operand) : direct_wait_for<Operand>(MN_FORWARD(operand)) {}
  } wait;
};

template <class Operand, class Find>
struct polled<Operand, Find, operand_kind::next_step> {
  static constexpr bool may_suspend = true, may_wait = false, relocatable = true;
  static constexpr std::size_t weight = 0;
  using obstacle = mn::detail::Copyable;

  MN_INLINE Progress poll(bool first, MachineOwner*) noexcept {
    return first ? Progress::ready : Progress::finished;
  }
  MN_INLINE void await_resume() noexcept {}
  MN_INLINE polled& at(ignored) noexcept { return *this; }

  ignored operand;
};

// A light machine's first step has code of its own. The later ones then share no variables with it,
// and take a fifth fewer instructions under Clang.
constexpr std::size_t light_weight = 130;
template <class Polled>
constexpr bool starts_apart = false;
template <class M, class Find>
constexpr bool starts_apart<polled<M, Find, operand_kind::own_machine>> = M::weight <= light_weight;

template <class M, class Find>
struct polled<M, Find, operand_kind::own_machine> {
  static constexpr bool may_suspend = M::may_suspend, may_wait = M::may_wait;
  static constexpr bool relocatable = M::relocatable;
  static constexpr std::size_t weight = M::weight * (M::weight <= light_weight ? 2 : 1);
  using obstacle = typename M::obstacle;

  MN_INLINE Progress poll(bool first, MachineOwner* owner) {
    return machine.held.step(owner, first);
  }
  MN_INLINE decltype(auto) await_resume() { return machine.held.take_result(); }
  MN_INLINE bool waiting() const noexcept { return machine.held.waiting(); }
  MN_INLINE void detach() noexcept { machine.held.detach(); }

  box<M> machine;
};

// A machine that never suspends runs where it was made, and so stays in registers.
template <class M, class T = typename M::value_type>
struct outcome_of_run {
  MN_INLINE outcome_of_run(M&& machine)
      : kept(mn::detail::InPlace(), (machine.move_next(), machine.take_result())) {}

  mn::detail::Kept<T> kept;
};
template <class M>
struct outcome_of_run<M, void> {
  MN_INLINE outcome_of_run(M&& machine) { machine.move_next(), machine.result(); }

  mn::detail::Kept<void> kept;
};

template <class M, class Find>
struct polled<M, Find, operand_kind::instant_machine> {
  static constexpr bool may_suspend = false, may_wait = false, relocatable = true;
  static constexpr std::size_t weight = M::weight;
  using obstacle = mn::detail::Copyable;

  MN_INLINE Progress poll(bool, MachineOwner*) noexcept { return Progress::finished; }
  MN_INLINE decltype(auto) await_resume() { return outcome.kept.take(); }

  outcome_of_run<M> outcome;
};

// A machine that outlives the await must forget this one's owner.
template <class M, bool = M::may_wait>
struct loan {
  MN_INLINE loan(const M& machine) noexcept : lent(const_cast<M*>(&machine)) {}

  M* lent;
};
template <class M>
struct loan<M, true> : loan<M, false> {
  using loan<M, false>::loan;
  MN_INLINE ~loan() { this->lent->detach(); }
};

template <class Reference, class Find>
struct polled<Reference, Find, operand_kind::borrowed_machine> {
  using M = std::remove_reference_t<Reference>;
  static constexpr bool may_suspend = M::may_suspend, may_wait = M::may_wait;
  static constexpr bool relocatable = !may_wait || M::relocatable;
  static constexpr std::size_t weight = M::weight;
  using obstacle = mn::detail::CopyableIf<relocatable, mn::detail::AnAwaiterHoldsItsAddress<M>>;

  MN_INLINE Progress poll(bool, MachineOwner* owner) { return machine.lent->step(owner); }
  MN_INLINE decltype(auto) await_resume() {
    return mn::detail::awaited_result(*machine.lent, type<Reference>());
  }
  MN_INLINE bool waiting() const noexcept { return machine.lent->waiting(); }
  MN_INLINE void detach() noexcept { machine.lent->detach(); }
  MN_INLINE polled& at(M& named) noexcept {
    machine.lent = &named;
    return *this;
  }

  loan<M> machine;
};

// The await of a variable names it again in each call: `m.awaiter_1->at(child).await_resume()`. So
// a machine that awaits one of its own variables holds no pointer to it.
template <class Reference>
struct named_machine {
  MN_INLINE polled<Reference> at(std::remove_reference_t<Reference>& named) noexcept {
    return {{named}};
  }

  ignored operand;
};
template <class Reference, class Find, class M = std::remove_reference_t<Reference>>
std::enable_if_t<mn::detail::is_machine<M> && !M::may_wait, named_machine<Reference>> by_name(
    rank<1>);
template <class Reference, class Find>
polled<Reference, Find> by_name(rank<0>);
template <class Reference, class Find = usual_finder>
using polled_by_name = decltype(mnx::by_name<Reference, Find>(rank<1>()));

// The promise of one step. `Base` is what `return` and `yield` call.
template <class Base>
struct stepping : Base {
  MN_INLINE stepping(decltype(Base::place) room, MachineOwner* stepper) noexcept : owner(stepper) {
    this->place = room;
    this->filled = false;
  }

  // Stands at a resume label. On true, return.
  template <class Polled>
  MN_INLINE bool waits_for(Polled&& field, step& run) {
    const bool first = run.at == 0;
    // A loop that cannot be entered in the middle keeps its variables in registers.
    if (!bare<Polled>::may_suspend && !first) __builtin_unreachable();
    if (!run.resume()) return true;
    if (starts_apart<bare<Polled>>) {
      return first ? suspends(field.poll(true, owner), run)
                   : suspends(field.poll(false, owner), run);
    }
    return suspends(field.poll(first, owner), run);
  }

  MachineOwner* owner;
  Progress progress = Progress::ready;

 private:
  MN_INLINE bool suspends(Progress polled, step& run) noexcept {
    if (polled == Progress::finished) return false;
    progress = polled;
    return run.suspended = true;
  }
};

}  // namespace mnx

#endif  // MN_LOWERED_POLLED_H
