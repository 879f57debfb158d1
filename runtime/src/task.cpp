// A task's state: finishing it, and waiting for it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/scheduling.h>
#include <mn/task.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "process.h"

namespace mn::detail {
namespace {

/// Shows to a search for deadlocks that the task which this thread is running is blocked on
/// another.
class DependencyScope {
 public:
  explicit DependencyScope(TaskState& awaited) noexcept {
    if (blocked_) blocked_->begin_wait(&awaited, nullptr);
  }
  DependencyScope(const DependencyScope&) = delete;
  DependencyScope& operator=(const DependencyScope&) = delete;
  ~DependencyScope() {
    if (blocked_) blocked_->end_wait();
  }

 private:
  TaskState* blocked_ = this_thread().running_task;
};

/// Waits for a task on behalf of a thread that blocks.
class BlockedThread final : Waiter {
 public:
  explicit BlockedThread(TaskState& task) : Waiter(nullptr), task_(task) {
    if (!task.add_waiter(*this)) notify(Dispatch::post);
  }
  ~BlockedThread() {
    if (task_.remove_waiter(*this)) return;
    std::unique_lock lock(bed_.mutex);
    bed_.woken.wait(lock, [this] { return notified_; });
  }

  /// Returns early if the task finishes, or if `interrupted()`.
  template <class Interrupted>
  void sleep(std::chrono::milliseconds longest, Interrupted interrupted) {
    std::unique_lock lock(bed_.mutex);
    bed_.woken.wait_for(lock, longest, [&] { return notified_ || interrupted(); });
  }

 private:
  TaskState* notify(Dispatch) noexcept override {
    const std::lock_guard lock(bed_.mutex);
    notified_ = true;
    bed_.woken.notify_one();
    return nullptr;
  }

  TaskState& task_;
  bool notified_ = false;
  Bed bed_;
  Sleepers::Entry entry_{process().sleepers, bed_};
};

}  // namespace

void Backoff::pause() noexcept {
  constexpr unsigned spins = 32;
  constexpr unsigned yields = 64;
  if (count_ < spins) {
    relax_processor();
  } else if (count_ < spins + yields) {
    std::this_thread::yield();
  } else {
    // A yield does nothing for a thread of a lower priority.
    return std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  ++count_;
}

void TaskState::release() noexcept {
  if (!finished())
    if (const Unfinished unfinished{*this}) {
      references_.fetch_sub(1, std::memory_order_release);
      return;
    }
  if (references_.load(std::memory_order_acquire) == 1 ||
      references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
    destroy();
}

void TaskState::destroy() noexcept {
  if (error_ && !observed_.load(std::memory_order_relaxed)) report_unobserved(error_);
  delete this;
}

void TaskState::release_task() noexcept {
  direct_wait_.end(false);
  release();
}

bool TaskState::lock_after_others() noexcept {
  for (Backoff backoff;; backoff.pause()) {
    Phase seen = phase_.load(std::memory_order_acquire);
    if (seen == Phase::finished) return false;
    if (seen == Phase::pending &&
        phase_.compare_exchange_weak(seen, Phase::locked, std::memory_order_acquire))
      return true;
  }
}

WaitLink* TaskState::publish(WaitLink* rest) noexcept {
  WaitLink* first = std::exchange(waiters_, nullptr);
  if (oldest_hears_last_) first = first->newer;
  const bool unwanted = abandoned();
  phase_.store(Phase::finished, std::memory_order_release);
  if (unwanted) destroy();
  if (!first) return rest;
  first->older->newer = rest;
  return first;
}

void TaskState::finish_locked(Dispatch dispatch) noexcept {
  WaitLink* waiters = publish(nullptr);
  while (waiters) {
    auto* waiter = static_cast<Waiter*>(std::exchange(waiters, waiters->newer));
    // One continuation that blocks must not hold up the others.
    if (waiters) dispatch = Dispatch::post;
    if (TaskState* next = waiter->notify(dispatch)) {
      next->lock();
      waiters = next->publish(waiters);
    }
  }
}

void TaskState::set_broken(const char* message) noexcept {
  error_ = make_error<BrokenPromise>(message);
  observed_.store(true, std::memory_order_relaxed);
}

std::exception_ptr TaskState::read_error(bool is_shared) noexcept {
  if (!is_shared) return take_error();
  observed_.store(true, std::memory_order_relaxed);
  return error_;
}

void TaskState::rethrow(bool is_shared) { std::rethrow_exception(read_error(is_shared)); }

void TaskState::end_wait() noexcept {
  if (!awaited_.load(std::memory_order_relaxed) && !resumes_on_.load(std::memory_order_relaxed))
    return;
  const Unfinished no_reader(*this);
  begin_wait(nullptr, nullptr);
}

void TaskState::enter() noexcept {
  if (std::exchange(entered_, true)) return;
  end_wait();
  Thread& thread = this_thread();
  interrupted_ = std::exchange(thread.running_task, this);
  interrupted_calls_ = std::exchange(thread.unsaved_calls, 0);
  flow_.swap(thread.flow);
}

void TaskState::leave() noexcept {
  if (!std::exchange(entered_, false)) return;
  Thread& thread = this_thread();
  thread.running_task = interrupted_;
  thread.unsaved_calls = interrupted_calls_;
  flow_.swap(thread.flow);
}

bool TaskState::add_waiter(Waiter& waiter) noexcept {
  const Unfinished unfinished(*this);
  if (!unfinished) return false;
  if (waiters_) {
    waiter.newer = waiters_;
    waiter.older = std::exchange(waiters_->older, &waiter);
    waiter.older->newer = &waiter;
  } else {
    waiters_ = waiter.newer = waiter.older = &waiter;
  }
  return true;
}

void TaskState::add_last_waiter(Waiter& waiter) noexcept {
  oldest_hears_last_ = add_waiter(waiter);
}

bool TaskState::remove_waiter(Waiter& waiter) noexcept {
  const Unfinished unfinished(*this);
  if (!unfinished || !waiter.older) return false;
  waiter.older->newer = waiter.newer;
  waiter.newer->older = waiter.older;
  if (waiters_ == &waiter) waiters_ = waiter.newer == &waiter ? nullptr : waiter.newer;
  return true;
}

std::size_t TaskState::list_awaited(TaskVisitor& visitor) const {
  if (TaskState* task = awaited()) visitor.visit(*task);
  return 1;
}

void TaskState::block() {
  ThreadPool& pool = process().pool;
  const DependencyScope dependency(*this);
  pool.unpause();
  // Doing the work here keeps recursive `run(...).get()` from needing a thread for each call.
  if (Work* work = producer(); work && pool.take_back(*work)) work->run();
  run_deferred();
  if (finished()) return;

  const ThreadPool::Blocking blocking;
  const ContextPtr context = thread_context();
  const bool may_deadlock = context && context->is_single_threaded();
  BlockedThread thread(*this);
  // The task may come to need this context later, by awaiting one that does. Looking again now and
  // then spares every await from having to report to us.
  const std::chrono::milliseconds longest_pause(may_deadlock ? 250 : 3'600'000);
  std::chrono::milliseconds pause = may_deadlock ? std::chrono::milliseconds(2) : longest_pause;
  for (; !finished(); pause = std::min(2 * pause, longest_pause)) {
    if (blocking.interrupted()) throw OperationCanceled();
    if (may_deadlock) throw_if_needs(*this, *context);
    thread.sleep(pause, [&] { return blocking.interrupted() || pool.needs_help(); });
    if (!finished()) pool.help();
  }
}

int run_main(Task<int> main) {
  main.wait();
  shutdown();
  return main.get();
}

}  // namespace mn::detail
