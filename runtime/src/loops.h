// The contexts of EventLoop, in real and in virtual time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_LOOPS_H
#define MN_SRC_LOOPS_H

#include <mn/clock.h>
#include <mn/context.h>
#include <mn/detail/state.h>

#include <atomic>
#include <memory>

#include "sleepers.h"
#include "timers.h"

namespace mn::detail {

class Loop : public SynchronizationContext {
 public:
  void post(std::function<void()> work) final { schedule(this, std::move(work)); }
  bool is_single_threaded() const noexcept final { return true; }

  /// Runs the queue until `pending`, if there is one, has finished, and then what is queued.
  void run_until(TaskState* pending);
  /// Runs the queue until it is empty and, with `wait`, the clock is not held.
  void run_until_idle(bool wait);
  /// Drops all work, now and from now on.
  virtual void close() noexcept;

 protected:
  /// Called when the loop is idle, with its lock held. Gives a timer that is to expire now.
  virtual Timer* jump_ahead() noexcept { return nullptr; }

  Bed bed_;  // Its mutex guards all that follows.
  bool closed_ = false;
  std::size_t holds_ = 0;  // Unfinished operations that keep the loop from being idle.

 private:
  class Stop;

  void post_work(Work& work) final;
  /// Runs one item, or else calls `when_empty(lock)`, and returns what that does.
  template <class WhenEmpty>
  bool take_turn(WhenEmpty when_empty);
  void sleep(std::unique_lock<std::mutex>& lock);

  List<Work> queue_;
};

class VirtualLoop final : public Loop {
 public:
  /// This thread's context, if it is one of these.
  static std::shared_ptr<VirtualLoop> current() noexcept {
    const ContextPtr& context = thread_context();
    if (!context || !context->has_virtual_time()) return nullptr;
    return std::static_pointer_cast<VirtualLoop>(context);
  }

  TimePoint now() const noexcept { return TimePoint(TimePoint::duration(now_)); }
  void advance(Duration duration);

  void start(Timer& timer, Duration duration) noexcept;
  bool cancel(Timer& timer) noexcept;

  void hold() noexcept;
  void end_hold() noexcept;

  void close() noexcept override;

 private:
  bool has_virtual_time() const noexcept override { return true; }
  Timer* jump_ahead() noexcept override { return jump_to_timer(TimePoint::max()); }
  Timer* jump_to_timer(TimePoint limit) noexcept;

  TimerHeap timers_;
  std::atomic<TimePoint::rep> now_{std::chrono::steady_clock::now().time_since_epoch().count()};
};

}  // namespace mn::detail

#endif  // MN_SRC_LOOPS_H
