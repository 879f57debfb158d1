// Turns a callback into a task. Every combinator is built on this, and needs no coroutine.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_STEP_H
#define MN_DETAIL_STEP_H

#include <mn/detail/continuation.h>
#include <mn/detail/state.h>

#include <exception>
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
};

/// `T` for a `Task<T>`, and any other type as it is.
template <class Result>
struct Unwrap {
  using type = Result;
};
template <class T>
struct Unwrap<Task<T>> {
  using type = T;
};

template <class F>
inline constexpr bool returns_task =
    !std::is_same_v<typename Unwrap<std::invoke_result_t<F&>>::type, std::invoke_result_t<F&>>;

/// What the task of a callback gives.
template <class F>
using ResultOf = std::remove_cv_t<typename Unwrap<std::invoke_result_t<F&>>::type>;

template <class T>
Task<T> failed_task(std::exception_ptr error) {
  auto* state = new TaskResult<T>;
  Task<T> task = Access::task(state);
  state->set_error(std::move(error));
  state->finish(Dispatch::post);
  return task;
}

/// Keeps the callback until its task has finished: an async lambda's captures are in it.
template <class F>
class StepOf final : public Step {
  using T = ResultOf<F>;

 public:
  explicit StepOf(F&& f) : StepOf(std::move(f), std::make_unique<TaskResult<T>>()) {}

  /// To be called before the step is started.
  Task<T> task() noexcept { return Access::task(&result()); }

 private:
  StepOf(F&& f, std::unique_ptr<TaskResult<T>> state) : Step(state.get()), f_(std::move(f)) {
    static_cast<void>(state.release());  // Only now, since moving `f` may throw.
  }

  TaskResult<T>& result() const noexcept { return static_cast<TaskResult<T>&>(*dependent); }

  TaskState* call() override {
    if constexpr (returns_task<F>) {
      inner_ = f_();
      if (TaskState* pending = Access::pending(inner_)) return pending;
      forward();
    } else {
      fill(result().value, f_);
    }
    return nullptr;
  }

  void forward() override {
    fill(result().value, [this]() -> T { return inner_.get(); });
  }

  F f_;
  Task<T> inner_;
};

/// The task of `f`, which `start(step)` sets going.
template <class F, class Start>
Task<ResultOf<F>> make_step(F f, Start start) {
  auto* step = new StepOf<F>(std::move(f));
  auto task = step->task();
  start(*step);
  return task;
}

/// The task of `f`, which is called now.
template <class F>
Task<ResultOf<F>> call_now(F f) {
  if constexpr (returns_task<F>) {
    return make_step(std::move(f), [](Step& step) { step.start_after(nullptr); });
  } else {
    Task<ResultOf<F>> task;
    if (auto error = catching([&] { fill(Access::value(task), f); }))
      return failed_task<ResultOf<F>>(std::move(error));
    return task;
  }
}

/// The task of `f`, which is called as soon as `trigger` has finished, on whatever thread that
/// happens. It is for the runtime's own short callbacks. `f` must keep `trigger` alive.
template <class F>
Task<ResultOf<F>> call_after(TaskState* trigger, F f) {
  if (!trigger) return call_now(std::move(f));
  return make_step(std::move(f), [trigger](Step& step) { step.start_after(trigger); });
}

/// The task of `f`, which is called on `context`, or on the pool if that is null.
template <class F>
Task<ResultOf<F>> call_on(ContextPtr context, F f) {
  return make_step(std::move(f), [&](Step& step) { step.start_on(std::move(context)); });
}

/// `task.then(f)`.
template <class AnyTask, class F>
auto continue_with(AnyTask task, F f) {
  TaskState* trigger = Access::pending(task);
  auto call = [task = std::move(task), f = std::move(f)]() mutable { return f(std::move(task)); };
  if (!trigger) return call_now(std::move(call));
  return make_step(std::move(call), [trigger](Step& step) { step.continue_after(trigger); });
}

}  // namespace detail
}  // namespace mn

#endif  // MN_DETAIL_STEP_H
