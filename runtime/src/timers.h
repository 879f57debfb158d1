// Timers, the heap that orders them, and the thread that serves those in real time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_TIMERS_H
#define MN_SRC_TIMERS_H

#include <mn/clock.h>
#include <mn/detail/spin_lock.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>

namespace mn::detail {

class TimerHeap;
class VirtualLoop;

/// Never overflows. A duration that is not positive counts as zero.
TimePoint deadline_after(TimePoint start, Duration duration) noexcept;

/// Once it has started, one of `expire` and `abandon` is called, unless `cancel` succeeds.
class Timer {
 public:
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  /// Starts it on the clock that was current when it was made.
  void start(Duration duration) noexcept;
  bool cancel() noexcept;
  TimePoint deadline() const noexcept { return deadline_; }

  /// In real time this is called on the timer thread, so it must be quick.
  virtual void expire() noexcept = 0;
  /// Its virtual clock is gone.
  virtual void abandon() noexcept = 0;

 protected:
  /// Throws if there can be no thread to serve it.
  Timer();
  ~Timer() = default;

  /// Null in real time.
  const VirtualLoop* loop() const noexcept { return loop_.get(); }

 private:
  friend TimerHeap;

  std::shared_ptr<VirtualLoop> loop_;
  // The rest is guarded by the lock of the clock.
  TimePoint deadline_;
  std::uint64_t order_ = 0;
  TimerHeap* heap_ = nullptr;
  Timer* child_ = nullptr;
  Timer* sibling_ = nullptr;
  Timer* above_ = nullptr;  // The sibling before it, or else its parent.
};

/// A pairing heap, which needs no memory of its own. Timers that come in order of their deadlines,
/// as most do, form a chain, and then every operation takes constant time.
class TimerHeap {
 public:
  /// Of timers with one deadline, this is the oldest.
  Timer* first() const noexcept { return root_; }
  void push(Timer& timer, TimePoint deadline) noexcept;
  void remove(Timer& timer) noexcept;
  /// Removes it from whichever heap has it. False if none does.
  static bool withdraw(Timer& timer) noexcept;

 private:
  static Timer* meld(Timer* left, Timer* right) noexcept;
  static Timer* meld_siblings(Timer* first) noexcept;

  Timer* root_ = nullptr;
  Timer* newest_ = nullptr;
  std::uint64_t count_ = 0;
};

class TimerThread {
 public:
  void require_thread() {
    if (!has_thread_.load(std::memory_order_acquire)) start_thread();
  }
  void start(Timer& timer, Duration duration) noexcept;
  bool cancel(Timer& timer) noexcept;

  /// Joins the thread. No timer expires until `restart`, which drops all that there are.
  void stop();
  void restart() noexcept;

 private:
  void start_thread();
  void run();
  /// Expires some of the timers that are due. Returns when to come back.
  TimePoint expire_some() noexcept;

  alignas(64) SpinLock lock_;
  TimerHeap pending_;
  TimerHeap dropped_;  // These never expire, but can be canceled.
  TimePoint wakes_at_ = TimePoint::min();

  alignas(64) std::atomic<bool> has_thread_{false};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::thread thread_;
  bool must_look_ = false;
  bool stopped_ = false;
};

}  // namespace mn::detail

#endif  // MN_SRC_TIMERS_H
