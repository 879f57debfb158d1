// What the runtime's sources share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_INTERNAL_H
#define MN_SRC_INTERNAL_H

#include <mn/cancellation.h>
#include <mn/detail/state.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>

namespace mn::detail {

/// An object that is never destroyed, so that static destructors and late threads can still use it.
template <class T>
T& immortal() {
  static T* const object = new T;
  return *object;
}

// Tasks.

/// A state's lock. States share locks, so no thread may hold two.
std::mutex& mutex_of(const TaskState& state) noexcept;

/// Makes every thread that is blocked on a task look again at whether it should go on waiting.
void wake_blocked_threads() noexcept;

/// The task whose producer this thread is running, or null.
extern thread_local TaskState* running_task;

/// Runs the continuations that this thread has put off. It must, before it blocks.
void run_deferred();

/// Throws `DeadlockError` if `task` cannot finish while `context` is blocked.
void throw_if_needs(TaskState& task, const SynchronizationContext& context);

// The pool.

/// Queues `work`. If it produces a task, a pool thread that blocks on that task may run it instead.
void post_to_pool(Work& work, TaskState* produces = nullptr) noexcept;

/// Called before a wait. At exit the pool starts no more work, unless a static destructor needs it.
void need_pool() noexcept;

/// Tells the pool that this thread is about to block on `task`, until the end of the scope.
class BlockingScope {
 public:
  explicit BlockingScope(TaskState& task);
  BlockingScope(const BlockingScope&) = delete;
  BlockingScope& operator=(const BlockingScope&) = delete;
  ~BlockingScope();

  /// True if the pool is waiting for this thread to end.
  bool interrupted() const noexcept;

 private:
  bool counted_ = false;
};

// Timers.

using TimerId = std::pair<std::chrono::steady_clock::time_point, std::uint64_t>;

/// Calls `expire` on the timer thread, so it must be quick, and must not throw.
TimerId start_timer(Duration duration, std::function<void()> expire);

/// True if the timer had not expired, and now never will.
bool cancel_timer(const TimerId& id) noexcept;

/// Drops every timer, and all that are started until `restart_timers`, and joins the timer thread.
void stop_timers();
void restart_timers();

/// Arranges for `shutdown` at exit. Called before the runtime starts a thread.
void shut_down_at_exit();

}  // namespace mn::detail

#endif  // MN_SRC_INTERNAL_H
