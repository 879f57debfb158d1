// The clock, and the tasks that wait for it or for a condition.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_SLEEPERS_H
#define MN_BARE_SLEEPERS_H

#include <mn/bare/waiter.h>

namespace mn {
namespace bare {
namespace detail {

class Sleepers {
 public:
  static constexpr Ticks longest = ~Ticks();

  void tick(Ticks count) noexcept { now_.store(now() + count); }
  Ticks now() const noexcept { return now_.load(); }

  void add(Waiter& waiter) noexcept { waiting_.push_front(waiter); }
  void add(Waiter& waiter, Ticks start, Ticks ticks) noexcept {
    const Ticks time = now(), elapsed = time - start;
    const Ticks rest = elapsed < ticks ? ticks - elapsed : 0;
    if (rest > longest - (time - checked_)) expire(time);
    waiter.set_deadline(time + rest);
    add(waiter);
  }

  /// Gives a turn to each that is due, oldest first. False if none was.
  bool run_due() {
    expire(now());
    reverse_onto(unvisited_, waiting_);
    bool any = false;
    while (!unvisited_.alone()) {
      Waiter& waiter = Waiter::of(unvisited_.pop_front());
      if (waiter.is_due()) {
        any = true;
        waiter.give_turn();
      } else {
        not_due_.push_front(waiter);
      }
    }
    // Those that were not due stay older than those that have begun to wait meanwhile.
    reverse_onto(unvisited_, waiting_);
    reverse_onto(unvisited_, not_due_);
    reverse_onto(waiting_, unvisited_);
    return any;
  }

  Ticks time_left() const noexcept {
    const Ticks time = now();
    Ticks least = longest;
    for_each([&](const Waiter& waiter) {
      // A condition may come true with no interrupt, so it is tried at each tick.
      const Ticks each = !waiter.has_condition() ? left(waiter, time) : !waiter.has_expired();
      if (each < least) least = each;
    });
    return least;
  }

 private:
  static void reverse_onto(Link& to, Link& from) noexcept {
    while (!from.alone()) to.push_front(from.pop_front());
  }

  template <class Visit>
  void for_each(Visit visit) const {
    const Link* const lists[] = {&waiting_, &unvisited_, &not_due_};
    for (const Link* list : lists)
      for (Link* link = &list->next(); link != list; link = &link->next()) visit(Waiter::of(*link));
  }

  /// Marks all that are due before any has a turn, so that a race sees a tie.
  void expire(Ticks time) noexcept {
    for_each([&](Waiter& waiter) {
      if (!waiter.has_condition() && left(waiter, time) == 0) waiter.expire();
    });
    checked_ = time;
  }

  Ticks left(const Waiter& waiter, Ticks time) const noexcept {
    const Ticks whole = waiter.deadline() - checked_, elapsed = time - checked_;
    return elapsed < whole ? whole - elapsed : 0;
  }

  mn::detail::Atomic<Ticks> now_{0};
  Ticks checked_ = 0;  // No deadline is before this, which lets a sleep take the whole range.
  Link waiting_;       // Newest first.
  Link unvisited_, not_due_;  // These are empty except during `run_due`.
};

/// A sleep that has begun. It is all that a machine keeps of one.
class Timer : public Waiter {
 public:
  Progress poll(bool, MachineOwner* owner) noexcept {
    set_owner(owner);
    return waiting() ? Progress::waiting : Progress::finished;
  }
  void await_resume() const noexcept {}
  bool waiting() const noexcept { return !has_condition(); }
};

class Sleep : public Timer {
 public:
  Sleep(Sleepers& sleepers, Ticks ticks) noexcept
      : sleepers_(sleepers), start_(sleepers.now()), ticks_(ticks) {}

  void begin(Timer& timer) const noexcept { sleepers_.add(timer, start_, ticks_); }
  Progress poll(bool first, MachineOwner* owner) noexcept {
    if (first) unlink(), begin(*this);
    return Timer::poll(first, owner);
  }

 private:
  Sleepers& sleepers_;
  Ticks start_, ticks_;
};

struct BegunSleep : Timer {
  BegunSleep(const Awaiter<Sleep>& sleep) noexcept { sleep.wait.begin(*this); }
};

template <class Test>
class Until : public Waiter {
 public:
  Until(Sleepers& sleepers, Test test) : sleepers_(sleepers), test_(std::move(test)) {
    set_condition([](Waiter& self) -> bool { return static_cast<Until&>(self).test_(); });
  }

  Progress poll(bool first, MachineOwner* owner) {
    if (first) {
      leave();
      if (!is_due()) sleepers_.add(*this);
    }
    set_owner(owner);
    return waiting() ? Progress::waiting : Progress::finished;
  }
  void await_resume() const noexcept {}
  bool waiting() const noexcept { return !alone(); }
  void leave() noexcept { unlink(); }

 private:
  Sleepers& sleepers_;
  Test test_;
};

}  // namespace detail

}  // namespace bare
}  // namespace mn

namespace mnx {
template <class Operand>
struct direct_wait<mn::bare::detail::Awaiter<mn::bare::detail::Sleep>, Operand>
    : type<mn::bare::detail::BegunSleep> {};
}  // namespace mnx

#endif  // MN_BARE_SLEEPERS_H
