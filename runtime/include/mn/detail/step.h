// Turns a job, which calls functions and waits for their tasks, into a task. Every combinator is
// built on this, and needs no coroutine.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_STEP_H
#define MN_DETAIL_STEP_H

#include <mn/detail/continuation.h>
#include <mn/detail/state.h>

#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace mn {

template <class T = void>
class Task;
template <class T = void>
class SharedTask;

namespace detail {

/// The runtime's way into `Task` and `SharedTask`.
struct Access {
  /// Takes over the consumer's reference.
  template <class T>
  static Task<T> task(TaskResult<T>* state) noexcept {
    return Task<T>(state);
  }

  /// An empty task that tells its producer where it is.
  template <class T>
  static Task<T> task_at(Task<T>*& address) noexcept {
    return Task<T>(address);
  }

  template <class T, class... Args>
  static Task<T> ready(Args&&... args) {
    return Task<T>(std::in_place, std::forward<Args>(args)...);
  }

  template <class T>
  static Slot<T>& value(Task<T>& task) noexcept {
    return task.value_;
  }

  template <class AnyTask>
  static auto& state(AnyTask& task) noexcept {
    return task.state_;
  }

  /// Whether the result can be had without a look at the state.
  template <class AnyTask>
  static bool holds_result(const AnyTask& task) noexcept {
    return task.holds_result();
  }

  /// The task's state, or null if it has finished.
  template <class AnyTask>
  static TaskState* pending(AnyTask& task) {
    return task.is_completed() ? nullptr : task.state_.get();
  }

  /// Whether a task that has finished has failed.
  template <class AnyTask>
  static bool failed(const AnyTask& task) noexcept {
    return task.state_ && task.state_->failed();
  }
};

template <class Type, template <class> class Template>
inline constexpr bool is_a = false;
template <class Argument, template <class> class Template>
inline constexpr bool is_a<Template<Argument>, Template> = true;

template <class Type>
inline constexpr bool is_any_task =
    is_a<std::decay_t<Type>, Task> || is_a<std::decay_t<Type>, SharedTask>;

/// Consumes a `Task`, named or not, and copies a `SharedTask`.
template <class T>
Task<T> claim(Task<T>& task) {
  return std::move(task);
}
template <class T>
SharedTask<T> claim(const SharedTask<T>& task) {
  return task;
}

/// `T` for a `Task<T>`, and any other type as it is.
template <class Result>
struct Unwrap {
  using type = Result;
};
template <class T>
struct Unwrap<Task<T>> {
  using type = T;
};

template <class F, class... Args>
inline constexpr bool returns_task = is_a<std::invoke_result_t<F&, Args...>, Task>;

/// What the task of a callback gives.
template <class F, class... Args>
using ResultOf = std::remove_cv_t<typename Unwrap<std::invoke_result_t<F&, Args...>>::type>;

/// What a mistaken call would have given, so that one message is all that follows.
template <class F, class = void>
struct Meant {
  using type = typename Unwrap<std::decay_t<F>>::type;
};
template <class F>
struct Meant<F, std::enable_if_t<std::is_invocable_v<F&>>> {
  using type = ResultOf<F>;
};
template <class F>
using MistakenTask = Task<typename Meant<F>::type>;

template <class T>
Task<T> failed_task(std::exception_ptr error) {
  auto* state = new_to_await<TaskResult<T>>(nullptr);
  Task<T> task = Access::task(state);
  state->set_error(std::move(error));
  state->finish(Dispatch::post);
  return task;
}

/// Puts the task that `f(args...)` returns, or a task of its plain result, into the empty `task`.
/// Returns the state to wait for, if there is any need.
template <class T, class F, class... Args>
TaskState* call_into(Task<T>& task, F& f, Args&&... args) {
  if constexpr (returns_task<F, Args...>) {
    task = f(std::forward<Args>(args)...);
    return Access::pending(task);
  } else {
    fill(Access::value(task), [&]() -> decltype(auto) { return f(std::forward<Args>(args)...); });
    return nullptr;
  }
}

/// Moves the result of a finished task into a slot, or throws its failure.
template <class T>
void forward_result(Task<T>& task, Slot<T>& slot) {
  fill(slot, [&]() -> T { return task.await_resume(); });
}

/// The defaults for a job. One also has a `Result` type, and a `proceed(Slot<Result>&)`. See `Step`
/// and `TaskState` for what each member means.
struct Job {
  static constexpr bool outlasts_shutdown = false;
  static bool calls_user_next() noexcept { return false; }
  static void list_awaited(TaskState& current, TaskVisitor& visitor) { visitor.visit(current); }
};

/// A task's state, and the job that produces its result, in one block.
template <class AnyJob>
class JobState final : public TaskResult<typename AnyJob::Result>, public Step {
 public:
  template <class... Args>
  explicit JobState(Args&&... args)
      : Step(static_cast<TaskState&>(*this)), job_(std::in_place, std::forward<Args>(args)...) {}

 private:
  TaskState* proceed() override { return job_->proceed(this->value); }
  bool calls_user_next() const noexcept override { return job_->calls_user_next(); }
  void tidy() noexcept override { job_.reset(); }
  bool outlasts_shutdown() const noexcept override { return AnyJob::outlasts_shutdown; }
  Work* producer() noexcept override { return this; }

  std::size_t list_awaited(TaskVisitor& visitor) const override {
    if (TaskState* current = this->awaited()) job_->list_awaited(*current, visitor);
    return 1;
  }

  std::optional<AnyJob> job_;
};

template <class AnyJob>
Task<typename AnyJob::Result> launch(JobState<AnyJob>* state) noexcept {
  state->start();
  return Access::task<typename AnyJob::Result>(state);
}

/// The task of a job that starts now.
template <class AnyJob, class... Args>
auto start_job(Args&&... args) {
  return detail::launch(new JobState<AnyJob>(std::forward<Args>(args)...));
}

/// The same for a job that is to wait for `started`.
template <class AnyJob, class... Args>
auto start_job_after(TaskState* started, Args&&... args) {
  return detail::launch(new_to_await<JobState<AnyJob>>(started, std::forward<Args>(args)...));
}

/// The task of a job that starts on `context`, or on the pool if that is null.
template <class AnyJob, class... Args>
auto start_job_on(ContextPtr context, Args&&... args) {
  auto state = std::make_unique<JobState<AnyJob>>(std::forward<Args>(args)...);
  state->start_on(std::move(context));
  return Access::task<typename AnyJob::Result>(state.release());
}

/// Calls `f`, and keeps it until its task has finished: an async lambda's captures are in it.
template <class F, bool = returns_task<F>>
class Call : public Job {
 public:
  using Result = ResultOf<F>;

  explicit Call(F&& f) : f_(std::move(f)) {}

  TaskState* proceed(Slot<Result>& result) {
    if (!inner_.valid())
      if (TaskState* pending = call_into(inner_, f_)) return pending;
    forward_result(inner_, result);
    return nullptr;
  }

 private:
  F f_;
  Task<Result> inner_;
};

template <class F>
class Call<F, false> : public Job {
 public:
  using Result = ResultOf<F>;

  explicit Call(F&& f) : f_(std::move(f)) {}

  TaskState* proceed(Slot<Result>& result) {
    fill(result, f_);
    return nullptr;
  }

 private:
  F f_;
};

/// Waits for a task that `f` keeps alive, and then calls `f`.
template <class F, bool LikeAwait>
class CallAfter : public Call<F> {
 public:
  CallAfter(TaskState& trigger, F&& f) : Call<F>(std::move(f)), trigger_(&trigger) {}

  TaskState* proceed(Slot<ResultOf<F>>& result) {
    before_call_ = trigger_ != nullptr;
    return before_call_ ? std::exchange(trigger_, nullptr) : Call<F>::proceed(result);
  }
  bool calls_user_next() const noexcept { return LikeAwait && before_call_; }

 private:
  TaskState* trigger_;
  bool before_call_ = true;
};

/// The task of `f`, which is called now.
template <class F>
Task<ResultOf<F>> call_now(F f) {
  if constexpr (returns_task<F>) {
    return start_job<Call<F>>(std::move(f));
  } else {
    const FlowScope unchanged;
    Task<ResultOf<F>> task;
    if (auto error = catching([&] { call_into(task, f); }))
      return failed_task<ResultOf<F>>(std::move(error));
    return task;
  }
}

/// The task of `f`, which is called as soon as `trigger` has finished, or now if that is null.
/// Unless it is `LikeAwait`, that is on whatever thread, which suits only short callbacks.
template <bool LikeAwait = false, class F>
Task<ResultOf<F>> call_after(TaskState* trigger, F f) {
  if (!trigger) return call_now(std::move(f));
  return start_job_after<CallAfter<F, LikeAwait>>(trigger, *trigger, std::move(f));
}

/// `task.then(f)`.
template <class AnyTask, class F>
auto continue_with(AnyTask task, F f) {
  TaskState* trigger = Access::pending(task);
  return detail::call_after<true>(
      trigger, [task = std::move(task), f = std::move(f)]() mutable { return f(std::move(task)); });
}

}  // namespace detail
}  // namespace mn

#endif  // MN_DETAIL_STEP_H
