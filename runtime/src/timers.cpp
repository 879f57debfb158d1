// One thread for every timer, and delay.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/scheduling.h>

#include <condition_variable>
#include <map>
#include <thread>

#include "internal.h"

namespace mn {
namespace detail {
namespace {

using Clock = std::chrono::steady_clock;

Clock::time_point deadline_after(Duration duration) {
  // As good as for ever, and far from overflow.
  constexpr std::chrono::hours century(24 * 365 * 100);
  if (duration >= century) return Clock::now() + century;
  if (duration > Duration::zero())
    return Clock::now() + std::chrono::ceil<Clock::duration>(duration);
  return Clock::now();
}

class Timers {
 public:
  TimerId start(Duration duration, std::function<void()> expire) {
    const std::lock_guard lock(mutex_);
    const TimerId id(deadline_after(duration), ++count_);
    if (stopped_) {
      dropped_.emplace(id, std::move(expire));
      return id;
    }
    if (!thread_.joinable()) {
      shut_down_at_exit();
      thread_ = std::thread(&Timers::run, this);
    }
    const auto timer = pending_.emplace_hint(pending_.end(), id, std::move(expire));
    if (timer == pending_.begin()) changed_.notify_one();
    return id;
  }

  bool cancel(const TimerId& id) noexcept {
    const std::lock_guard lock(mutex_);
    return pending_.erase(id) + dropped_.erase(id) > 0;
  }

  void stop() {
    std::unique_lock lock(mutex_);
    stopped_ = true;
    dropped_.merge(pending_);
    std::thread thread = std::move(thread_);
    lock.unlock();
    changed_.notify_one();
    if (thread.joinable()) thread.join();
  }

  void restart() {
    const std::lock_guard lock(mutex_);
    stopped_ = false;
  }

 private:
  void run() {
    std::unique_lock lock(mutex_);
    while (!stopped_) {
      if (pending_.empty()) {
        changed_.wait(lock);
      } else if (const auto deadline = pending_.begin()->first.first; Clock::now() < deadline) {
        changed_.wait_until(lock, deadline);
      } else {
        auto timer = pending_.extract(pending_.begin());
        lock.unlock();
        std::exchange(timer.mapped(), nullptr)();
        lock.lock();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<TimerId, std::function<void()>> pending_;
  std::map<TimerId, std::function<void()>> dropped_;  // These never expire, but can be canceled.
  std::thread thread_;
  std::uint64_t count_ = 0;
  bool stopped_ = false;
};

/// The state of a delay. Whichever of expiry and cancellation takes the timer finishes it.
class Delay final : public TaskResult<void> {
 public:
  void start(Duration duration, const CancellationToken& token) {
    const TimerId timer = start_timer(duration, [this] {
      value.emplace(std::in_place);
      finish(Dispatch::post);
    });
    if (!token.can_be_canceled()) return;
    registration_ = token.on_cancel([this, timer] {
      if (!cancel_timer(timer)) return;
      set_error(std::make_exception_ptr(OperationCanceled()));
      finish(Dispatch::post);
    });
  }

 private:
  CancellationRegistration registration_;
};

}  // namespace

TimerId start_timer(Duration duration, std::function<void()> expire) {
  return immortal<Timers>().start(duration, std::move(expire));
}

bool cancel_timer(const TimerId& id) noexcept { return immortal<Timers>().cancel(id); }

void stop_timers() { immortal<Timers>().stop(); }

void restart_timers() { immortal<Timers>().restart(); }

}  // namespace detail

Task<> delay(Duration duration, const CancellationToken& token) {
  if (token.is_canceled()) return from_exception(std::make_exception_ptr(OperationCanceled()));
  if (duration <= Duration::zero()) return completed_task();
  auto* state = new detail::Delay;
  Task<> task = detail::Access::task<void>(state);
  state->start(duration, token);
  return task;
}

}  // namespace mn
