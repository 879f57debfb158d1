// What runs after a task: the rest of an async function, or a step of a combinator.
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
  ~Continuation() = default;

  void capture_context(bool on_this_context) noexcept;
  void set_context(ContextPtr context) noexcept { context_ = std::move(context); }
  ContextPtr take_context() noexcept { return std::move(context_); }
  const SynchronizationContext* context() const noexcept { return context_.get(); }

  /// Starts to wait, and gives up the object. False if `awaited` has finished already. With none,
  /// it goes to the back of the queue at once.
  bool wait_for(TaskState* awaited) noexcept;

 private:
  virtual void resume() = 0;

  bool may_be_adopted_ = false;
  ContextPtr context_;
};

/// The part of an async function's state that resumes it, so that an await allocates nothing.
class Activation final : public Continuation {
 public:
  /// Ends a function without resuming it.
  using Abandon = void (*)(std::coroutine_handle<>);

  explicit Activation(TaskState& task) noexcept : Continuation(&task) {}
  ~Activation() = default;

  /// Turns the call that is running into the producer of the task.
  void begin() noexcept;
  /// Finishes the task, after the function has gone.
  void end() noexcept;

  /// Like `wait_for`, for the function itself.
  bool suspend(std::coroutine_handle<> handle, Abandon abandon, TaskState* awaited,
               bool on_this_context) noexcept;
  /// Called if an await ends, or may have, before the function has resumed from it.
  void interrupt(TaskState* awaited) noexcept;
  /// Releases `awaited`, after an `interrupt` of the function if one is given.
  static void end_await(Activation* interrupted, TaskState& awaited) noexcept;

 private:
  enum class Stage : unsigned char { running, waiting, withdrawn, abandoned, ending };

  void resume() override;
  void drop() noexcept override;

  Stage stage_ = Stage::running;
  std::coroutine_handle<> handle_;
  Abandon abandon_ = nullptr;
  Ref<TaskState> unawaited_;
};

/// Drives a task that no coroutine produces, from one wait to the next.
class Step : public Continuation {
 public:
  /// Takes the first step now.
  void start() noexcept { resume(); }
  /// Takes it on `context`, or on the pool if that is null. If this throws, nothing has started.
  void start_on(ContextPtr context);

 protected:
  explicit Step(TaskState& result) noexcept : Continuation(&result) { result.capture_flow(); }
  ~Step() = default;

 private:
  /// Returns the task to wait for before the next call, or null once there is a result.
  virtual TaskState* proceed() = 0;
  /// Whether the next step runs where an await would, rather than inside whatever wakes it.
  virtual bool calls_user_next() const noexcept = 0;
  /// Ends all that the steps needed, just before the task finishes.
  virtual void tidy() noexcept = 0;

  TaskState* notify(Dispatch dispatch) noexcept final;
  void resume() noexcept final;
  void drop() noexcept final;
  /// Takes steps, and returns the task if it is now to be finished.
  TaskState* advance() noexcept;
};

/// If this thread has a virtual clock, keeps it from jumping until `task`, which has yet to start,
/// has finished.
void hold_clock(TaskState& task);

}  // namespace mn::detail

#endif  // MN_DETAIL_CONTINUATION_H
