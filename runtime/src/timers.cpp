// One thread for every timer in real time, and delay.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "timers.h"

#include <mn/scheduling.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "loops.h"
#include "process.h"

namespace mn {
namespace detail {
namespace {

/// The state of a delay. Whichever of expiry and cancellation takes the timer finishes it.
class Delay final : public TaskResult<void>, Timer, CancellationHook {
 public:
  Delay() : CancellationHook([](CancellationHook& hook) { static_cast<Delay&>(hook).stop(); }) {
    begin_wait(nullptr, loop());
  }
  ~Delay() override { detach(); }

  void begin(Duration duration, const CancellationToken& token) noexcept {
    start(duration);
    if (token.can_be_canceled() && !attach(token)) stop();
  }

 private:
  void expire() noexcept override {
    value.emplace(std::in_place);
    finish(Dispatch::post);
  }

  void abandon() noexcept override { break_promise("the loop of a delay's virtual time is gone"); }

  void stop() noexcept {
    if (!cancel()) return;
    set_error(make_error<OperationCanceled>());
    finish(Dispatch::post);
  }
};

}  // namespace

TimePoint deadline_after(TimePoint start, Duration duration) noexcept {
  // As good as for ever.
  constexpr std::chrono::hours century(24 * 365 * 100);
  constexpr TimePoint latest = TimePoint::max() - century;
  if (!(duration > Duration::zero())) return start;
  if (start > latest) return start;
  if (duration >= century) return start + century;
  // The seconds go apart from their fraction, so that a whole number of either stays exact.
  const std::chrono::seconds whole(static_cast<std::int64_t>(duration.count()));
  const auto fraction = static_cast<std::int64_t>((duration - whole).count() * 2e9 + 1) / 2;
  return start + whole + std::chrono::nanoseconds(fraction);
}

Timer::Timer() : loop_(VirtualLoop::current()) {
  if (!loop_) process().timers.require_thread();
}

void Timer::start(Duration duration) noexcept {
  loop_ ? loop_->start(*this, duration) : process().timers.start(*this, duration);
}

bool Timer::cancel() noexcept {
  return loop_ ? loop_->cancel(*this) : process().timers.cancel(*this);
}

// The heap.

Timer* TimerHeap::meld(Timer* left, Timer* right) noexcept {
  if (!left || !right) return left ? left : right;
  if (std::tie(right->deadline_, right->order_) < std::tie(left->deadline_, left->order_))
    std::swap(left, right);
  right->above_ = left;
  right->sibling_ = std::exchange(left->child_, right);
  if (right->sibling_) right->sibling_->above_ = right;
  return left;
}

Timer* TimerHeap::meld_siblings(Timer* first) noexcept {
  Timer* pairs = nullptr;
  while (first) {
    Timer* second = first->sibling_;
    Timer* rest = second ? second->sibling_ : nullptr;
    Timer* pair = meld(first, second);
    pair->sibling_ = std::exchange(pairs, pair);
    first = rest;
  }
  Timer* root = nullptr;
  while (pairs) root = meld(root, std::exchange(pairs, pairs->sibling_));
  return root;
}

void TimerHeap::push(Timer& timer, TimePoint deadline) noexcept {
  timer.deadline_ = deadline;
  timer.order_ = ++count_;
  timer.heap_ = this;
  timer.child_ = nullptr;
  if (newest_ && newest_->deadline_ <= deadline) {
    meld(newest_, &timer);
  } else {
    root_ = meld(root_, &timer);
  }
  newest_ = &timer;
}

void TimerHeap::remove(Timer& timer) noexcept {
  timer.heap_ = nullptr;
  if (newest_ == &timer) newest_ = nullptr;
  Timer* rest = meld_siblings(timer.child_);
  if (root_ == &timer) {
    root_ = rest;
    return;
  }
  Timer* above = timer.above_;
  (above->child_ == &timer ? above->child_ : above->sibling_) = timer.sibling_;
  if (timer.sibling_) timer.sibling_->above_ = above;
  root_ = meld(root_, rest);
}

bool TimerHeap::withdraw(Timer& timer) noexcept {
  if (!timer.heap_) return false;
  timer.heap_->remove(timer);
  return true;
}

// The thread.

void TimerThread::start_thread() {
  const std::lock_guard lock(mutex_);
  if (stopped_ || thread_.joinable()) return;
  process().pool.arrange_exit();
  thread_ = std::thread(&TimerThread::run, this);
  has_thread_ = true;
}

void TimerThread::start(Timer& timer, Duration duration) noexcept {
  const TimePoint deadline = deadline_after(std::chrono::steady_clock::now(), duration);
  {
    const SpinLock::Guard guard(lock_);
    pending_.push(timer, deadline);
    if (deadline >= wakes_at_) return;
    wakes_at_ = TimePoint::min();
  }
  const std::lock_guard lock(mutex_);
  must_look_ = true;
  changed_.notify_one();
}

bool TimerThread::cancel(Timer& timer) noexcept {
  const SpinLock::Guard guard(lock_);
  return TimerHeap::withdraw(timer);
}

TimePoint TimerThread::expire_some() noexcept {
  std::array<Timer*, 64> due;
  std::size_t count = 0;
  const TimePoint now = std::chrono::steady_clock::now();
  lock_.lock();
  for (Timer* timer; count < due.size() && (timer = pending_.first()) && timer->deadline() <= now;)
    pending_.remove(*(due[count++] = timer));
  const TimePoint next = pending_.first() ? pending_.first()->deadline() : TimePoint::max();
  wakes_at_ = next;
  lock_.unlock();
  std::for_each(due.begin(), due.begin() + count, [](Timer* timer) { timer->expire(); });
  return next;
}

void TimerThread::run() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    must_look_ = false;
    lock.unlock();
    const TimePoint next = expire_some();
    lock.lock();
    const TimePoint now = std::chrono::steady_clock::now();
    if (next > now)
      changed_.wait_until(lock, std::min(next, now + std::chrono::hours(24)),
                          [this] { return must_look_ || stopped_; });
  }
}

void TimerThread::stop() {
  std::unique_lock lock(mutex_);
  stopped_ = true;
  has_thread_ = false;
  std::thread thread = std::move(thread_);
  lock.unlock();
  changed_.notify_one();
  if (thread.joinable()) thread.join();
}

void TimerThread::restart() noexcept {
  const std::lock_guard lock(mutex_);
  const SpinLock::Guard guard(lock_);
  while (Timer* timer = pending_.first()) {
    pending_.remove(*timer);
    dropped_.push(*timer, timer->deadline());
  }
  stopped_ = false;
}

}  // namespace detail

Task<> delay(Duration duration, const CancellationToken& token) {
  if (token.is_canceled()) return from_exception(detail::make_error<OperationCanceled>());
  if (duration <= Duration::zero()) return completed_task();
  auto* state = new detail::Delay;
  state->begin(duration, token);
  return detail::Access::task<void>(state);
}

}  // namespace mn
