// A context that runs on one thread, as a GUI does.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_EVENT_LOOP_H
#define MN_EVENT_LOOP_H

#include <mn/clock.h>
#include <mn/context.h>
#include <mn/detail/mistake.h>
#include <mn/task.h>

#include <functional>
#include <memory>
#include <utility>

namespace mn {

/// The type of `virtual_time`.
struct VirtualTime {};
inline constexpr VirtualTime virtual_time{};

/// A queue of work, and a single-threaded context that posts to it.
class EventLoop {
 public:
  EventLoop();
  /// A loop for tests. Every timer that is started on it uses a clock of its own, which jumps ahead
  /// whenever `run` finds the loop idle.
  explicit EventLoop(VirtualTime);
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  /// An async function that would resume on the loop from now on is destroyed instead, and its task
  /// fails with `BrokenPromise`.
  ~EventLoop();

  /// Calls `f` on this thread, and runs the queue until `f`'s task has finished and what was queued
  /// by then has run. Returns the result of `f`, or of its task. What posted work throws comes out
  /// of here, and the loop can then be run again.
  template <class F>
  detail::ResultOf<F> run(F f) {
    const detail::ContextScope scope(context_);
    auto task = detail::call_now(std::move(f));
    run_until(detail::Access::pending(task));
    return task.get();
  }

  template <class T>
  MN_MISTAKE(
      "EventLoop::run takes a function, and this task has started already, off the loop; "
      "pass a lambda that calls it")
  T run(Task<T>);

  /// Runs the queue until it is empty. In virtual time it also waits for every `run`, file and Asio
  /// operation that was started on the loop. The clock stays where it is.
  void run_until_idle();

  /// Moves a virtual clock on. Each timer on the way expires in turn, and the queue is run after
  /// each. It waits for nothing, so it can bring about the timeout of an unfinished operation.
  void advance(Duration duration);

  /// What `mn::now()` gives on the loop.
  TimePoint now() const noexcept;

  /// Queues `work`. Any thread may call this.
  void post(std::function<void()> work) { context_->post(std::move(work)); }

  std::shared_ptr<SynchronizationContext> context() const noexcept { return context_; }

 private:
  void run_until(detail::TaskState* pending);

  std::shared_ptr<SynchronizationContext> context_;
};

}  // namespace mn

#endif  // MN_EVENT_LOOP_H
