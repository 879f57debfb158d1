// A lock for a few instructions' work, at the price of one atomic step.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_SPIN_LOCK_H
#define MN_DETAIL_SPIN_LOCK_H

#include <atomic>

namespace mn::detail {

/// Pauses a thread that waits for another: briefly at first, and then by giving up the processor.
class Backoff {
 public:
  void pause() noexcept;

 private:
  unsigned count_ = 0;
};

class SpinLock {
 public:
  /// Holds the lock until the end of the scope.
  class Guard {
   public:
    explicit Guard(SpinLock& lock) noexcept : lock_(lock) { lock.lock(); }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() { lock_.unlock(); }

   private:
    SpinLock& lock_;
  };

  void lock() noexcept {
    for (Backoff backoff; held_.exchange(true, std::memory_order_acquire);)
      while (held_.load(std::memory_order_relaxed)) backoff.pause();
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

}  // namespace mn::detail

#endif  // MN_DETAIL_SPIN_LOCK_H
