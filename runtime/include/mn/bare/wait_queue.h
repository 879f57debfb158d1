// The tasks that wait for a signal, a channel or a mutex.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_WAIT_QUEUE_H
#define MN_BARE_WAIT_QUEUE_H

#include <mn/bare/waiter.h>

namespace mn {
namespace bare {
namespace detail {

/// First come, first served. Whoever changes what they wait for calls `post`, and the scheduler
/// then looks at the first. So an interrupt handler never touches the list.
class WaitQueue final : public Notice {
 public:
  constexpr WaitQueue() noexcept {}
  ~WaitQueue() {
    while (!empty()) waiters_.pop_front();
  }

  bool empty() const noexcept { return waiters_.alone(); }
  bool none_before(const Waiter& waiter) const noexcept {
    return empty() || &waiters_.next() == &waiter;
  }
  void add(Waiter& waiter) noexcept { waiters_.push_back(waiter); }
  void remove(Waiter& waiter) noexcept {
    waiter.unlink();
    if (!empty()) post();
  }

 private:
  bool is_due() override { return !empty() && Waiter::of(waiters_.next()).is_due(); }
  void run() override { Waiter::of(waiters_.next()).give_turn(); }

  Link waiters_;
};

/// A wait for an `Operation`, which has `queue()`, `possible()`, `attempt()` and `result()`.
///
/// Nothing is handed to a waiter: it takes what it wants in the step in which it goes on. So one
/// that loses a race has taken nothing.
template <class Operation>
class Queued : public Waiter {
 public:
  explicit Queued(Operation operation) : operation_(std::move(operation)) {
    set_condition([](Waiter& self) { return static_cast<Queued&>(self).operation_.possible(); });
  }
  Queued(Queued&&) = default;
  ~Queued() { leave(); }

  Progress poll(bool, MachineOwner* owner) {
    if (operation_.queue().none_before(*this) && operation_.attempt()) {
      leave();
      return Progress::finished;
    }
    set_owner(owner);
    if (alone()) operation_.queue().add(*this);
    return Progress::waiting;
  }
  decltype(auto) await_resume() { return operation_.result(); }
  bool waiting() const noexcept {
    return !operation_.queue().none_before(*this) || !operation_.possible();
  }
  void leave() noexcept {
    if (!alone()) operation_.queue().remove(*this);
  }

 private:
  Operation operation_;
};

template <class Operation>
Awaiter<Queued<Operation>> queued(Operation operation) {
  return Awaiter<Queued<Operation>>(Queued<Operation>(std::move(operation)));
}

}  // namespace detail

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_WAIT_QUEUE_H
