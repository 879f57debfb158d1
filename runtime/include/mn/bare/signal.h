// A flag with which an interrupt handler wakes a task.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_SIGNAL_H
#define MN_BARE_SIGNAL_H

#include <mn/bare/wait_queue.h>
#include <mn/detail/co_await.h>

namespace mn {
namespace bare {

/// It stays set until one wait has taken it, so a `set` that comes first is not lost. Only waits
/// are not for an interrupt handler.
class Signal {
  struct Take {
    detail::WaitQueue& queue() const noexcept { return signal.waiters_; }
    bool possible() const noexcept { return signal.is_set(); }
    bool attempt() const noexcept { return signal.try_wait(); }
    void result() const noexcept {}

    Signal& signal;
  };

 public:
  constexpr Signal() noexcept {}

  /// Wakes the task that has waited longest. Setting it again before it is taken adds nothing.
  void set() noexcept {
    is_set_.store(1);
    waiters_.post();
  }
  void reset() noexcept { is_set_.store(0); }
  bool is_set() const noexcept { return is_set_.load() != 0; }

  /// Await this, or the signal itself, to wait until it is set, and reset it.
  detail::Awaiter<detail::Queued<Take>> wait() noexcept { return detail::queued(Take{*this}); }
  auto MN_OPERATOR_CO_AWAIT() noexcept { return wait(); }
#if defined(__movenext__) && defined(MN_RENAMES_CO_AWAIT)
  // The parse has the operator even where the compiler has not.
  auto MN_CO_AWAIT() noexcept { return wait(); }
#endif
  /// Resets it, and says whether it was set.
  bool try_wait() noexcept { return is_set_.replace(1, 0); }

 private:
  template <class, class>
  friend struct mnx::direct_wait;
  struct Wait : detail::Queued<Take> {
    Wait(Signal& signal) noexcept : Queued(Take{signal}) {}
  };

  mn::detail::Atomic<unsigned> is_set_{0};
  detail::WaitQueue waiters_;
};

}  // namespace bare
}  // namespace mn

namespace mnx {
template <class Operand>
struct direct_wait<mn::bare::Signal, Operand> {
  using is = mn::bare::Signal::Wait;
};
}  // namespace mnx

#endif  // MN_BARE_SIGNAL_H
