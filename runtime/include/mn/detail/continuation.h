// What runs after a task: the rest of an async function, or a plain callback.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_CONTINUATION_H
#define MN_DETAIL_CONTINUATION_H

#include <mn/context.h>
#include <mn/detail/state.h>

#include <coroutine>

namespace mn::detail {

/// Waits for a task, then runs on its context. With none, it runs where the task finished, or on
/// the pool.
class Continuation : public Waiter, public Work {
 public:
  TaskState* notify(Dispatch dispatch) noexcept override;
  void run() final;

 protected:
  using Waiter::Waiter;

  /// Starts to wait, and gives up the object. False if `awaited` has finished already.
  bool wait_for(TaskState& awaited) noexcept;
  /// Queues the object at once, and gives it up.
  void post() noexcept;
  void set_context(ContextPtr context) noexcept { context_ = std::move(context); }

 private:
  virtual void resume() = 0;
  void suspend_dependent(TaskState* awaited) noexcept;

  ContextPtr context_;
};

/// An async function that is about to suspend.
struct Suspension {
  std::coroutine_handle<> handle;
  /// Its task, and how to end it without resuming it. Null for another library's coroutine.
  TaskState* task = nullptr;
  void (*abandon)(std::coroutine_handle<>) = nullptr;
};

/// Resumes the function after `awaited`. False, with nothing done, if that has finished already.
bool resume_after(TaskState& awaited, const Suspension& suspension, bool on_this_context);

/// Resumes the function from the back of the current context's queue, or the pool's.
void resume_later(const Suspension& suspension);

/// A callback that finishes a task, either with its own result or with that of a task which it
/// returns. Each way to start one gives up the object, which is destroyed just before its task
/// finishes.
class Step : public Continuation {
 public:
  /// Calls back inside whatever finishes `trigger`, or now if that is null or finished.
  void start_after(TaskState* trigger) noexcept;
  /// Calls back where an await of `trigger` would continue.
  void continue_after(TaskState* trigger) noexcept;
  /// Calls back on `context`, or on the pool if that is null.
  void start_on(ContextPtr context) noexcept;

 protected:
  explicit Step(TaskState* result) noexcept : Continuation(result) {}

 private:
  /// Calls the callback. Returns null if that gave the result, or else the task that will.
  virtual TaskState* call() = 0;
  /// Takes the result from the task that `call` returned.
  virtual void forward() = 0;

  TaskState* notify(Dispatch dispatch) noexcept final;
  void resume() final;
  void drop() noexcept final;
  /// Does the next thing, and returns the task if it is now to be finished.
  TaskState* advance() noexcept;

  bool like_await_ = false;
  bool called_ = false;
};

}  // namespace mn::detail

#endif  // MN_DETAIL_CONTINUATION_H
