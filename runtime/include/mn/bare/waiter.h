// What every wait of mn::bare is made of, in a machine and in a task alike.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_WAITER_H
#define MN_BARE_WAITER_H

#include <mn/bare/link.h>
#include <mn/bare/nodiscard.h>
#include <mn/bare/notice.h>
#include <mn/lowered/polled.h>

namespace mn {
namespace bare {
namespace detail {

using mn::detail::MachineOwner;
using mn::detail::Progress;
using Ticks = std::uint32_t;

/// A place in a list, for one who waits for a deadline or for a condition. It is three words.
class Waiter : public Link {
 public:
  using Condition = bool (*)(Waiter&);

  static Waiter& of(Link& link) noexcept { return static_cast<Waiter&>(link); }

  bool has_condition() const noexcept { return (owner_and_kind_ & 1) != 0; }
  bool is_due() { return has_condition() && (has_expired() || condition_(*this)); }
  void set_condition(Condition condition) noexcept {
    condition_ = condition;
    owner_and_kind_ |= 1;
  }

  Ticks deadline() const noexcept { return deadline_; }
  void set_deadline(Ticks deadline) noexcept {
    deadline_ = deadline;
    owner_and_kind_ &= ~std::uintptr_t(1);
  }

  /// Says that the deadline has come. It is then a condition that always holds.
  void expire() noexcept { set_condition(nullptr); }
  bool has_expired() const noexcept { return has_condition() && !condition_; }

  void set_owner(MachineOwner* owner) noexcept {
    owner_and_kind_ = reinterpret_cast<std::uintptr_t>(owner) | (owner_and_kind_ & 1);
  }
  void detach() noexcept { set_owner(nullptr); }

  /// For the scheduler. The turn comes at once, before another task can undo the condition. This
  /// may be gone afterwards.
  void give_turn() const {
    auto* const owner = reinterpret_cast<MachineOwner*>(owner_and_kind_ & ~std::uintptr_t(1));
    if (owner && (owner->wake() || Notice::withdraw(owner))) owner->run();
  }

 private:
  std::uintptr_t owner_and_kind_ = 0;
  union {
    Ticks deadline_;
    Condition condition_ = nullptr;
  };
};

/// Makes a standard awaiter of a `Wait`, which has what <mn/lowered/polled.h> asks of a field, and
/// `leave()`. A machine keeps only the wait.
template <class Wait>
class MN_BARE_NODISCARD Awaiter final : MachineOwner {
 public:
  explicit Awaiter(Wait begun) : wait(std::move(begun)) {}

  bool await_ready() { return wait.poll(true, this) == Progress::finished; }
  void await_suspend(std::coroutine_handle<> suspended) noexcept { suspended_ = suspended; }
  decltype(auto) await_resume() { return wait.await_resume(); }

  Wait wait;

 private:
  bool wake() noexcept override { return true; }
  void run() override {
    if (wait.poll(false, this) == Progress::finished) suspended_.resume();
  }

  std::coroutine_handle<> suspended_;
};

template <class Wait>
struct TakenWait : Wait {
  TakenWait(Awaiter<Wait>&& awaiter) : Wait(std::move(awaiter.wait)) {}
};

template <class Wait>
class BorrowedWait {
 public:
  BorrowedWait(Awaiter<Wait>& awaiter) noexcept : wait_(awaiter.wait) {}
  BorrowedWait(Awaiter<Wait>&& awaiter) noexcept : wait_(awaiter.wait) {}
  ~BorrowedWait() { wait_.leave(); }

  Progress poll(bool first, MachineOwner* owner) { return wait_.poll(first, owner); }
  decltype(auto) await_resume() { return wait_.await_resume(); }
  bool waiting() const noexcept { return wait_.waiting(); }
  void detach() noexcept { wait_.detach(); }

 private:
  Wait& wait_;
};

}  // namespace detail

}  // namespace bare
}  // namespace mn

namespace mnx {
template <class Wait, class Operand>
struct direct_wait<mn::bare::detail::Awaiter<Wait>, Operand>
    : type<std::conditional_t<std::is_reference<Operand>::value,
                              mn::bare::detail::BorrowedWait<Wait>,
                              mn::bare::detail::TakenWait<Wait>>> {};
}  // namespace mnx

#endif  // MN_BARE_WAITER_H
