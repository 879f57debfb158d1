// Waits for all of several machines or awaiters, or for the first.
//
// Each is a machine that was lowered by hand, so it is copied, moved and ended as any other is.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_JOIN_H
#define MN_MACHINE_JOIN_H
#pragma GCC system_header

#include <mn/lowered/value.h>
#include <mn/machine/outcomes.h>

namespace mn {
namespace detail {

struct an_operand;

template <class T>
using PromiseOf = mnx::stepping<Returning<T>>;

/// `co_return co_await operand;`, for an operand that is no machine, or is borrowed.
template <class Operand>
struct AwaitOne : mnx::needs_no_conversion<Operand&&> {
  using Polled = mnx::polled<Operand&&>;
  using Given = decltype(std::declval<Polled&>().await_resume());
  using Result = std::decay_t<Given>;

  struct Machine {
    struct Parameters {
      Operand operand;
    } arguments;
    mnx::slot<Polled> awaiter;
    unsigned char state;
  };
  struct Fields {
    using mn_list = mnx::field_list<10, MN_PARAMETER(Machine, arguments.operand, an_operand),
                                    MN_FIELD(Machine, awaiter, an_operand, 1, 1)>;
  };

  MN_INLINE void operator()(Machine& m, PromiseOf<Result>& promise, mnx::step& step) const {
    if (!step.at) ::new (m.awaiter) Polled{{static_cast<Operand&&>(m.arguments.operand)}};
    const Ending ending{m, step};
    if (!promise.waits_for(m.awaiter.get(), step)) return give(promise, m.awaiter.get());
    m.state = 1;
  }

  static MN_INLINE auto start(Operand&& operand) {
    AwaitOne body;
    return mnx::start_value<PromiseOf<Result>, Machine, Fields>(body, MN_FORWARD(operand));
  }

 private:
  struct Ending {
    MN_INLINE ~Ending() {
      if (!step.suspended) m.awaiter.end();
    }
    Machine& m;
    mnx::step& step;
  };

  static MN_INLINE void give(Returning<void>&, Polled& field) { field.await_resume(); }
  template <class T>
  static MN_INLINE void give(Returning<T>& promise, Polled& field) {
    promise.fill(field.await_resume());
  }
};

template <class Operand>
MN_INLINE Operand&& as_machine(mnx::flag<true>, Operand&& machine) noexcept {
  return MN_FORWARD(machine);
}
template <class Operand>
MN_INLINE auto as_machine(mnx::flag<false>, Operand&& operand) {
  // movenext checks that a temporary which is borrowed lasts for the await.
  using Kept = std::conditional_t<std::is_move_constructible<Operand>::value, Operand, Operand&&>;
  return AwaitOne<Kept>::start(MN_FORWARD(operand));
}
template <class Operand>
MN_INLINE decltype(auto) as_machine(Operand&& operand) {
  return detail::as_machine(mnx::flag<is_machine<Operand> && !std::is_reference<Operand>::value>(),
                            MN_FORWARD(operand));
}

template <class M>
using OutcomeOf =
    std::conditional_t<std::is_void<typename M::value_type>::value, Done, typename M::value_type>;

template <class M>
MN_INLINE Done outcome_of(M& machine, mnx::flag<true>) {
  return machine.result(), Done();
}
template <class M>
MN_INLINE typename M::value_type&& outcome_of(M& machine, mnx::flag<false>) {
  return static_cast<typename M::value_type&&>(machine.result());
}
template <class M>
MN_INLINE decltype(auto) outcome_of(M& machine) {
  return detail::outcome_of(machine, std::is_void<typename M::value_type>());
}

/// The operands are the parameters, so whatever ends the machine ends them.
template <class Indices, class... Ms>
struct Several;
template <std::size_t... I, class... Ms>
struct Several<std::index_sequence<I...>, Ms...> {
  using Operands = mnx::pack<Ms...>;
  struct Machine {
    struct Parameters {
      MN_INLINE Parameters(Ms&&... each) : operands(MN_FORWARD(each)...) {}
      Operands operands;
    } arguments;
    unsigned char state;
  };

  /// It waits if all that are unfinished do.
  struct Contents : mnx::contents<mnx::slot<Operands>, an_operand> {
    static constexpr bool may_suspend = any_of<Ms::may_suspend...>;
    static constexpr bool may_wait = any_of<Ms::may_wait...>;

    static MN_INLINE bool waiting(const void* at) noexcept {
      Operands& all = *static_cast<Operands*>(const_cast<void*>(at));
      std::size_t held = 0, finished = 0;
      InOrder{(held += operand<I>(all).waiting(), finished += operand<I>(all).done())...};
      return held && held + finished == sizeof...(Ms);
    }
    static MN_INLINE void detach(void* at) noexcept {
      InOrder{(operand<I>(*static_cast<Operands*>(at)).detach(), 0)...};
    }
  };
  struct Fields {
    using mn_list = mnx::field_list<10 * sizeof...(Ms), mnx::placed<Contents, 0, 0, 1>>;
  };

  template <std::size_t J>
  static MN_INLINE mnx::nth_type<J, Ms...>& operand(Operands& all) noexcept {
    return static_cast<mnx::item<J, mnx::nth_type<J, Ms...>>&>(all).held;
  }

  /// Steps one operand, and keeps in `overall` the most that any unfinished one can do.
  template <class M>
  static MN_INLINE bool finishes(M& machine, MachineOwner* owner, Progress& overall) {
    const Progress progress = machine.step(owner);
    if (progress != Progress::finished && overall != Progress::ready) overall = progress;
    return progress == Progress::finished;
  }

  template <class Promise>
  static MN_INLINE void suspend(Machine& m, Promise& promise, mnx::step& step, Progress progress) {
    m.state = 1;
    promise.progress = progress;
    step.suspend();
  }

  struct Join {
    using Result = Joined<OutcomeOf<Ms>...>;

    MN_INLINE void operator()(Machine& m, PromiseOf<Result>& promise, mnx::step& step) const {
      if (!step.resume()) return;
      Operands& all = m.arguments.operands;
      Progress overall = Progress::finished;
      InOrder{finishes(operand<I>(all), promise.owner, overall)...};
      if (overall != Progress::finished) return suspend(m, promise, step, overall);
      promise.fill(Result(InPlace(), detail::outcome_of(operand<I>(all))...));
    }
  };

  struct Race {
    using Result = Raced<OutcomeOf<Ms>...>;

    MN_INLINE void operator()(Machine& m, PromiseOf<Result>& promise, mnx::step& step) const {
      if (!step.resume()) return;
      Operands& all = m.arguments.operands;
      Progress overall = Progress::finished;
      InOrder{(!promise.filled && finishes(operand<I>(all), promise.owner, overall)
                   ? promise.fill(Result(mnx::index<I>(), detail::outcome_of(operand<I>(all))))
                   : void(),
               0)...};
      if (!promise.filled) suspend(m, promise, step, overall);
    }
  };

  template <class Body>
  static MN_INLINE auto start(Body body, Ms&&... each) {
    return mnx::start_value<PromiseOf<typename Body::Result>, Machine, Fields>(body,
                                                                               MN_FORWARD(each)...);
  }
};

template <class... Operands>
using SeveralOf = Several<std::index_sequence_for<Operands...>,
                          mnx::bare<decltype(detail::as_machine(std::declval<Operands>()))>...>;

}  // namespace detail

/// A machine that steps all its operands, from left to right, until each has finished. It takes
/// the temporaries that can be moved, and borrows the others.
template <class... Operands>
MN_INLINE auto join(Operands&&... operands) {
  using All = detail::SeveralOf<Operands...>;
  return All::start(typename All::Join(), detail::as_machine(MN_FORWARD(operands))...);
}

/// The same until one has finished. It then destroys those that it has taken.
template <class First, class... Rest>
MN_INLINE auto race(First&& first, Rest&&... rest) {
  using All = detail::SeveralOf<First, Rest...>;
  return All::start(typename All::Race(), detail::as_machine(MN_FORWARD(first)),
                    detail::as_machine(MN_FORWARD(rest))...);
}

}  // namespace mn

#endif  // MN_MACHINE_JOIN_H
