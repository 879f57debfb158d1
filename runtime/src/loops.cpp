// The event loop, in real and in virtual time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "loops.h"

#include <mn/event_loop.h>

#include <algorithm>

#include "process.h"

namespace mn {
namespace detail {
namespace {

/// Keeps a virtual clock where it is until a task has finished, and its waiters have been queued.
class ClockHold final : public Waiter, public Recycled {
 public:
  explicit ClockHold(std::shared_ptr<VirtualLoop> loop) noexcept
      : Waiter(nullptr), loop_(std::move(loop)) {
    loop_->hold();
  }

  TaskState* notify(Dispatch) noexcept override {
    loop_->end_hold();
    delete this;
    return nullptr;
  }

 private:
  std::shared_ptr<VirtualLoop> loop_;
};

Loop& loop_of(const ContextPtr& context) noexcept { return static_cast<Loop&>(*context); }

}  // namespace

void hold_clock(TaskState& task) {
  if (auto loop = VirtualLoop::current()) task.add_last_waiter(*new ClockHold(std::move(loop)));
}

/// Goes to the back of the queue when a task finishes. It needs no memory, so it cannot fail.
class Loop::Stop final : Waiter, Work {
 public:
  Stop(Loop& loop, TaskState* task) noexcept : Waiter(nullptr), loop_(loop), task_(task) {
    if (!task || !task->add_waiter(*this)) notify(Dispatch::post);
  }

  /// Posted work may throw before this has been reached.
  ~Stop() {
    if (reached_ || (task_ && task_->remove_waiter(*this))) return;
    std::unique_lock lock(loop_.bed_.mutex);
    loop_.bed_.woken.wait(lock, [this] { return Work::next != nullptr; });
    unlink();
  }

  bool reached() const noexcept { return reached_; }

 private:
  TaskState* notify(Dispatch) noexcept override {
    loop_.post_work(*this);
    return nullptr;
  }
  void run() override { reached_ = true; }
  void drop() noexcept override { reached_ = true; }

  Loop& loop_;
  TaskState* task_;
  bool reached_ = false;
};

void Loop::post_work(Work& work) {
  std::unique_lock lock(bed_.mutex);
  if (closed_) {
    lock.unlock();
    return drop_work(work);
  }
  queue_.push_back(work);
  bed_.woken.notify_all();
}

template <class WhenEmpty>
bool Loop::take_turn(WhenEmpty when_empty) {
  run_deferred();
  std::unique_lock lock(bed_.mutex);
  Work* work = queue_.pop_front();
  if (!work) return when_empty(lock);
  lock.unlock();
  work->run();
  return true;
}

void Loop::sleep(std::unique_lock<std::mutex>& lock) {
  ThreadPool& pool = process().pool;
  if (!pool.needs_help()) return bed_.woken.wait(lock);
  lock.unlock();
  pool.help();
}

void Loop::run_until(TaskState* pending) {
  if (pending) process().pool.unpause();
  const Sleepers::Entry entry(process().sleepers, bed_);
  for (const Stop stop(*this, pending); !stop.reached();)
    take_turn([&](std::unique_lock<std::mutex>& lock) {
      // Once the task has finished, the stop is on its way, and the clock must not pass it.
      Timer* timer = holds_ == 0 && pending && !pending->finished() ? jump_ahead() : nullptr;
      if (timer) {
        lock.unlock();
        timer->expire();
      } else {
        sleep(lock);
      }
      return true;
    });
}

void Loop::run_until_idle(bool wait) {
  process().pool.unpause();
  const Sleepers::Entry entry(process().sleepers, bed_);
  while (take_turn([&](std::unique_lock<std::mutex>& lock) {
    if (!wait || holds_ == 0) return false;
    sleep(lock);
    return true;
  })) {
  }
}

void Loop::close() noexcept {
  List<Work> left;
  std::unique_lock lock(bed_.mutex);
  closed_ = true;
  left.splice(queue_);
  lock.unlock();
  while (Work* work = left.pop_front()) drop_work(*work);
}

Timer* VirtualLoop::jump_to_timer(TimePoint limit) noexcept {
  Timer* timer = timers_.first();
  const bool due = timer && timer->deadline() <= limit;
  if (due) timers_.remove(*timer);
  if (due || limit != TimePoint::max())
    now_ = std::max(now(), due ? timer->deadline() : limit).time_since_epoch().count();
  return due ? timer : nullptr;
}

void VirtualLoop::advance(Duration duration) {
  const TimePoint end = deadline_after(now(), duration);
  for (;;) {
    run_until_idle(false);
    std::unique_lock lock(bed_.mutex);
    Timer* timer = jump_to_timer(end);
    lock.unlock();
    if (!timer) return;
    timer->expire();
  }
}

void VirtualLoop::start(Timer& timer, Duration duration) noexcept {
  std::unique_lock lock(bed_.mutex);
  if (closed_) {
    lock.unlock();
    return timer.abandon();
  }
  timers_.push(timer, deadline_after(now(), duration));
  bed_.woken.notify_all();
}

bool VirtualLoop::cancel(Timer& timer) noexcept {
  const std::lock_guard lock(bed_.mutex);
  return TimerHeap::withdraw(timer);
}

void VirtualLoop::hold() noexcept {
  const std::lock_guard lock(bed_.mutex);
  ++holds_;
}

void VirtualLoop::end_hold() noexcept {
  const std::lock_guard lock(bed_.mutex);
  if (--holds_ == 0) bed_.woken.notify_all();
}

void VirtualLoop::close() noexcept {
  Loop::close();
  for (;;) {
    std::unique_lock lock(bed_.mutex);
    Timer* timer = timers_.first();
    if (!timer) return;
    timers_.remove(*timer);
    lock.unlock();
    timer->abandon();
  }
}

}  // namespace detail

TimePoint now() noexcept {
  const auto loop = detail::VirtualLoop::current();
  return loop ? loop->now() : std::chrono::steady_clock::now();
}

EventLoop::EventLoop() : context_(std::make_shared<detail::Loop>()) {}

EventLoop::EventLoop(VirtualTime) : context_(std::make_shared<detail::VirtualLoop>()) {}

EventLoop::~EventLoop() { detail::loop_of(context_).close(); }

void EventLoop::run_until(detail::TaskState* pending) {
  detail::loop_of(context_).run_until(pending);
}

void EventLoop::run_until_idle() {
  const detail::ContextScope scope(context_);
  detail::loop_of(context_).run_until_idle(true);
}

void EventLoop::advance(Duration duration) {
  const detail::ContextScope scope(context_);
  const auto loop = detail::VirtualLoop::current();
  if (!loop) detail::throw_misuse("EventLoop::advance needs a loop made with mn::virtual_time");
  if (duration < Duration::zero()) detail::throw_invalid("EventLoop::advance cannot go back");
  loop->advance(duration);
}

TimePoint EventLoop::now() const noexcept {
  const detail::ContextScope scope(context_);
  return mn::now();
}

}  // namespace mn
