// The one scheduler of machines and tasks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_SCHEDULER_H
#define MN_BARE_SCHEDULER_H

#include <mn/bare/sleepers.h>
#include <mn/bare/spawned.h>

namespace mn {
namespace bare {

/// Keeps time in ticks, and gives a turn to each task that can go on. Only `tick` and `now` may be
/// called from an interrupt handler.
class Scheduler {
 public:
  /// The count may wrap around.
  using Ticks = detail::Ticks;
  /// What `next_deadline` gives if no task waits for the clock.
  enum : Ticks { forever = detail::Sleepers::longest };

  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  /// Advances time. Call it from one place only.
  void tick(Ticks count = 1) noexcept { sleepers_.tick(count); }
  Ticks now() const noexcept { return sleepers_.now(); }

  /// Takes a machine, a task or another awaitable, and runs it from the next `poll` on, for as long
  /// as the result lives: `static auto blinker = scheduler.spawn(blink(led));`
  template <class Operand, std::enable_if_t<!std::is_reference<Operand>::value, int> = 0>
  auto spawn(Operand&& operand) {
    using M = mnx::bare<decltype(mn::detail::as_machine(MN_FORWARD(operand)))>;
    return Spawned<M>(mn::detail::as_machine(MN_FORWARD(operand)));
  }

  /// The same for machines that are statics of their own. Name all of one type in one call.
  template <class... Machines>
  void spawn(Machines&... machines) {
    spawn_each(std::index_sequence_for<Machines...>(), machines...);
  }

  /// Gives a turn to each task that is due: first to those that sleep, in the order in which they
  /// began, and then to those that were woken. False if there was none.
  bool poll() {
    detail::Notice::collect();
    const bool any = sleepers_.run_due();
    return detail::Notice::run_collected() || any;
  }

  /// For how many ticks the processor may sleep, unless an interrupt comes. It is 0 if a task is
  /// due. To lose no wake-up, mask interrupts from before this call until the processor sleeps.
  Ticks next_deadline() const { return detail::Notice::any_due() ? 0 : sleepers_.time_left(); }

  /// Await this to wait until `ticks` ticks after the call. With 0, the other tasks get a turn.
  detail::Awaiter<detail::Sleep> sleep(Ticks ticks) noexcept {
    return detail::Awaiter<detail::Sleep>({sleepers_, ticks});
  }

  /// Await this to wait until `condition()` is true. It is tried at once, then at each `poll`.
  template <class Condition>
  detail::Awaiter<detail::Until<Condition>> until(Condition condition) {
    return detail::Awaiter<detail::Until<Condition>>({sleepers_, std::move(condition)});
  }

 private:
  template <std::size_t... Positions, class... Machines>
  static void spawn_each(std::index_sequence<Positions...>, Machines&... machines) {
    static_assert(mn::detail::all_of<mn::detail::is_machine<Machines>...>,
                  "only a machine can be spawned by name; a Task has start()");
    mn::detail::InOrder{(detail::StaticRunner<Machines, Positions>::start(machines), 0)...};
  }

  detail::Sleepers sleepers_;
};

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_SCHEDULER_H
