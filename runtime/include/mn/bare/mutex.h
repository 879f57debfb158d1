// A lock that a task may hold while it waits.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_MUTEX_H
#define MN_BARE_MUTEX_H

#include <mn/bare/wait_queue.h>

namespace mn {
namespace bare {

/// First come, first served. It is not for an interrupt handler.
class Mutex {
 public:
  /// Holds the lock until it is destroyed or released.
  class MN_BARE_NODISCARD Guard {
   public:
    Guard() = default;
    Guard(Guard&& other) noexcept : mutex_(std::exchange(other.mutex_, nullptr)) {}
    Guard& operator=(Guard&& other) noexcept {
      Guard taken(std::move(other));
      std::swap(mutex_, taken.mutex_);
      return *this;
    }
    ~Guard() { release(); }

    /// Whether it holds the lock.
    explicit operator bool() const noexcept { return mutex_ != nullptr; }
    void release() noexcept {
      if (!mutex_) return;
      mutex_->locked_ = false;
      std::exchange(mutex_, nullptr)->waiters_.post();
    }

   private:
    friend Mutex;
    explicit Guard(Mutex& mutex) noexcept : mutex_(&mutex) { mutex.locked_ = true; }

    Mutex* mutex_ = nullptr;
  };

 private:
  struct Lock {
    detail::WaitQueue& queue() const noexcept { return mutex.waiters_; }
    bool possible() const noexcept { return !mutex.locked_; }
    bool attempt() const noexcept { return possible(); }
    Guard result() const noexcept { return Guard(mutex); }  // This follows in the same step.

    Mutex& mutex;
  };

 public:
  constexpr Mutex() noexcept {}

  /// Await this for a guard.
  detail::Awaiter<detail::Queued<Lock>> lock() noexcept { return detail::queued(Lock{*this}); }
  /// The guard holds nothing if a task has the lock, or waits for it.
  Guard try_lock() noexcept { return locked_ || !waiters_.empty() ? Guard() : Guard(*this); }

 private:
  detail::WaitQueue waiters_;
  bool locked_ = false;
};

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_MUTEX_H
