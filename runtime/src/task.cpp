// A task's state: finishing it, waiting for it, and the failures that nobody sees.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/errors.h>
#include <mn/scheduling.h>
#include <mn/task.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstdio>

#include "internal.h"

namespace mn {
namespace detail {
namespace {

/// Locks live apart from the states. That keeps a state small, and lets a lock outlive it.
struct Stripe {
  std::mutex mutex;
  std::condition_variable finished;
};
using Stripes = std::array<Stripe, 61>;

Stripe& stripe_of(const TaskState& state) noexcept {
  auto& stripes = immortal<Stripes>();
  return stripes[reinterpret_cast<std::uintptr_t>(&state) % stripes.size()];
}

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
  TaskState* blocked_ = running_task;
};

struct Unobserved {
  std::mutex mutex;
  UnobservedExceptionHandler handler;
};

void print_unobserved(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& exception) {
    std::fprintf(stderr, "movenext: unobserved exception in a task: %s\n", exception.what());
  } catch (...) {
    std::fputs("movenext: unobserved exception in a task\n", stderr);
  }
}

}  // namespace

thread_local TaskState* running_task = nullptr;

std::mutex& mutex_of(const TaskState& state) noexcept { return stripe_of(state).mutex; }

void wake_blocked_threads() noexcept {
  for (Stripe& stripe : immortal<Stripes>()) {
    const std::lock_guard lock(stripe.mutex);
    stripe.finished.notify_all();
  }
}

void TaskState::release() noexcept {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (error_ && !observed_.load(std::memory_order_relaxed)) report_unobserved(error_);
  delete this;
}

WaitLink* TaskState::publish(WaitLink* rest) noexcept {
  Stripe& stripe = stripe_of(*this);
  std::unique_lock lock(stripe.mutex);
  finished_.store(true, std::memory_order_release);
  WaitLink* newest = std::exchange(waiters_, nullptr);
  const bool wake = blocks_a_thread_;
  lock.unlock();
  release();
  if (wake) stripe.finished.notify_all();

  while (newest) {
    WaitLink* waiter = std::exchange(newest, newest->next);
    waiter->next = std::exchange(rest, waiter);
  }
  return rest;
}

void TaskState::finish(Dispatch dispatch) noexcept {
  WaitLink* waiters = publish(nullptr);
  while (waiters) {
    auto* waiter = static_cast<Waiter*>(std::exchange(waiters, waiters->next));
    // One continuation that blocks must not hold up the others.
    if (waiters) dispatch = Dispatch::post;
    if (TaskState* next = waiter->notify(dispatch)) waiters = next->publish(waiters);
  }
}

void TaskState::break_promise(const char* message) noexcept {
  error_ = std::make_exception_ptr(BrokenPromise(message));
  observed_.store(true, std::memory_order_relaxed);
  finish(Dispatch::post);
}

void TaskState::begin_wait(TaskState* awaited, const SynchronizationContext* context) noexcept {
  const std::lock_guard lock(mutex_of(*this));
  awaited_ = awaited;
  resumes_on_ = context;
}

void TaskState::end_wait() noexcept {
  if (awaited_ || resumes_on_) begin_wait(nullptr, nullptr);
}

void TaskState::enter() noexcept {
  end_wait();
  if (running_task != this) interrupted_ = std::exchange(running_task, this);
}

void TaskState::leave() noexcept {
  if (running_task == this) running_task = interrupted_;
}

bool TaskState::add_waiter(Waiter& waiter) noexcept {
  const std::lock_guard lock(mutex_of(*this));
  if (finished()) return false;
  waiter.next = std::exchange(waiters_, &waiter);
  return true;
}

bool TaskState::remove_waiter(Waiter& waiter) noexcept {
  const std::lock_guard lock(mutex_of(*this));
  WaitLink** link = &waiters_;
  while (*link && *link != &waiter) link = &(*link)->next;
  if (!*link) return false;
  *link = waiter.next;
  return true;
}

void TaskState::block() {
  const DependencyScope dependency(*this);
  const BlockingScope blocking(*this);
  run_deferred();
  const auto over = [&] { return finished() || blocking.interrupted(); };
  const ContextPtr context = thread_context();
  Stripe& stripe = stripe_of(*this);
  std::unique_lock lock(stripe.mutex);
  blocks_a_thread_ = true;

  if (context && context->is_single_threaded()) {
    // The task may come to need this context later, by awaiting one that does. Looking again now
    // and then spares every await from having to report to us.
    constexpr std::chrono::milliseconds longest_pause(250);
    std::chrono::milliseconds pause(1);
    do {
      lock.unlock();
      throw_if_needs(*this, *context);
      lock.lock();
      pause = std::min(2 * pause, longest_pause);
    } while (!stripe.finished.wait_for(lock, pause, over));
  } else {
    stripe.finished.wait(lock, over);
  }
  if (!finished()) throw OperationCanceled();
}

void TaskState::rethrow_shared() {
  observed_.store(true, std::memory_order_relaxed);
  std::rethrow_exception(error_);
}

bool is_cancellation(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const OperationCanceled&) {
    return true;
  } catch (...) {
    return false;
  }
}

void report_unobserved(const std::exception_ptr& error) noexcept {
  if (is_cancellation(error)) return;
  auto& unobserved = immortal<Unobserved>();
  std::unique_lock lock(unobserved.mutex);
  const UnobservedExceptionHandler handler = unobserved.handler;
  lock.unlock();
  if (handler) {
    handler(error);
  } else {
    print_unobserved(error);
  }
}

void throw_misuse(const char* message) { throw std::logic_error(message); }

void throw_timeout() { throw TimeoutError(); }

int run_main(Task<int> main) {
  main.wait();
  shutdown();
  return main.get();
}

}  // namespace detail

UnobservedExceptionHandler set_unobserved_exception_handler(UnobservedExceptionHandler handler) {
  auto& unobserved = detail::immortal<detail::Unobserved>();
  const std::lock_guard lock(unobserved.mutex);
  return std::exchange(unobserved.handler, std::move(handler));
}

}  // namespace mn
