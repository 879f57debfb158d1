// The promises of async functions.
//
// Until it first suspends, a function is inside its caller's call, and the task that it will return
// cannot have moved. So the promise points at that task, and a function that never suspends writes
// its result straight there: no state, lock or atomic step. Every await passes through
// `await_transform`, which makes the state just before the first suspension.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_PROMISE_H
#define MN_DETAIL_PROMISE_H

#include <mn/detail/awaiters.h>
#include <mn/detail/step.h>

#include <coroutine>
#include <exception>
#include <type_traits>
#include <utility>

namespace mn::detail {

/// Produces a `Task<T>`.
template <class T>
class Promise {
 public:
  Promise() = default;
  Promise(const Promise&) = delete;
  Promise& operator=(const Promise&) = delete;
  ~Promise() {
    if (has_state()) break_promise();
  }

  /// Lowered code calls this, since `__builtin_FUNCTION` would name its lambda.
  void set_function_name(const char* name) noexcept { function_ = name; }

  template <class Operand>
  MN_FAST_PATH decltype(auto) await_transform(Operand&& operand,
                                              const char* file = __builtin_FILE(),
                                              int line = __builtin_LINE(),
                                              const char* function = __builtin_FUNCTION()) {
    using Plain = std::remove_cv_t<std::remove_reference_t<Operand>>;
    const AsyncFrame site{function, file, line};
    if constexpr (is_a<Plain, Task> || is_a<Plain, SharedTask>) {
      return await_task(operand, true, site);
    } else if constexpr (is_a<Plain, Configured>) {
      return await_task(operand.task, operand.on_this_context, site);
    } else if constexpr (std::is_same_v<Plain, Yield>) {
      return YieldAwaiter{suspend_at(function, file, line)};
    } else if constexpr (is_awaiter<Operand>) {
      return ForeignAwaiter<std::remove_reference_t<Operand>>(operand, site);
    } else {
      // Only the compiler can find this operand's awaiter, so assume that it will suspend.
      suspend_at(function, file, line)->leave();
      return std::forward<Operand>(operand);
    }
  }

  MN_FAST_PATH void unhandled_exception() { adopt(fail(task_, state_)); }

  /// Prepares for a suspension, and returns the function's task.
  MN_FAST_PATH TaskState* suspend_at(const char* function, const char* file, int line) {
    adopt(prepare(task_, state_, function_ ? function_ : function, file, line));
    return state_;
  }

 protected:
  /// The caller must return this task as it is, without moving it, until the function suspends.
  Task<T> make_task() noexcept { return Access::task_at(task_); }

  MN_FAST_PATH Slot<T>& slot() noexcept {
    return __builtin_expect(!!task_, 1) ? Access::value(*task_) : state_->value;
  }
  bool has_state() const noexcept { return __builtin_expect(!task_, 0) && state_; }

  /// Hands over the duty to finish the task. Null if the result is in the task itself.
  MN_FAST_PATH TaskState* release_state() noexcept {
    if (state_) state_->leave();
    return std::exchange(state_, nullptr);
  }

  [[gnu::noinline]] void break_promise() noexcept {
    release_state()->break_promise("an async function was destroyed while it was suspended");
  }

 private:
  // These two stay out of line, so that the fast path is small, and are not given the promise.

  [[gnu::noinline]] static TaskResult<T>* prepare(Task<T>* task, TaskResult<T>* state,
                                                  const char* function, const char* file,
                                                  int line) {
    if (!state) state = make_state(*task);
    state->set_site({function, file, line});
    return state;
  }

  [[gnu::noinline]] static TaskResult<T>* fail(Task<T>* task, TaskResult<T>* state) {
    // A local's destructor may throw after the `return`.
    (state ? state->value : Access::value(*task)).reset();
    if (!state) state = make_state(*task);
    state->set_error(std::current_exception());
    return state;
  }

  static TaskResult<T>* make_state(Task<T>& task) {
    auto* state = new TaskResult<T>;
    Access::state(task) = Ref(state);
    return state;
  }

  MN_FAST_PATH void adopt(TaskResult<T>* state) noexcept {
    task_ = nullptr;
    state_ = state;
  }

  template <class AnyTask>
  MN_FAST_PATH auto await_task(AnyTask& task, bool on_this_context, const AsyncFrame& site) {
    static_assert(!is_a<std::remove_const_t<AnyTask>, Task> || !std::is_const_v<AnyTask>,
                  "awaiting a Task consumes it, so it can't be const: make the lambda mutable, or "
                  "use share()");
    using Awaited = std::conditional_t<is_a<AnyTask, Task>, AnyTask, const AnyTask>;
    if (__builtin_expect(Access::holds_result(task), 1) || task.is_completed())
      return TaskAwaiter<Awaited>(task);
    return TaskAwaiter<Awaited>(task, on_this_context,
                                suspend_at(site.function, site.file, site.line));
  }

  // At most one of these is set. The fast path tests only the first.
  Task<T>* task_ = nullptr;
  TaskResult<T>* state_ = nullptr;
  const char* function_ = nullptr;
};

/// The promise of a function that starts at once, and whose frame frees itself.
template <class T>
class EagerPromise : public Promise<T> {
  struct Finish {
    bool await_ready() const noexcept { return !has_state; }

    // The parameters end before anybody hears that the task has: they may borrow from the caller.
    template <class Derived>
    [[gnu::noinline]] void await_suspend(std::coroutine_handle<Derived> handle) const noexcept {
      TaskState* state = handle.promise().release_state();
      handle.destroy();
      state->finish(Dispatch::may_inline);
    }

    void await_resume() const noexcept {}

    bool has_state;
  };

 public:
  std::suspend_never initial_suspend() const noexcept { return {}; }
  Finish final_suspend() const noexcept { return {this->has_state()}; }
  static void abandon(std::coroutine_handle<> handle) noexcept { handle.destroy(); }

  /// Ends a function that has no frame of its own to free. See <mn/lowered/moving.h>.
  MN_FAST_PATH void end_unsuspended() noexcept {
    if (this->has_state()) this->release_state()->finish(Dispatch::may_inline);
  }
};

template <class T>
class TaskPromise : public EagerPromise<T> {
 public:
  using EagerPromise<T>::end_unsuspended;

  Task<T> get_return_object() noexcept { return this->make_task(); }

  template <class Value = T, std::enable_if_t<std::is_convertible_v<Value&&, T>, int> = 0>
  MN_FAST_PATH void return_value(Value&& value) {
    this->slot().emplace(std::in_place, std::forward<Value>(value));
  }
  /// For what converts only as an expression, such as `0` to a pointer.
  MN_FAST_PATH void return_value(T&& value) {
    this->slot().emplace(std::in_place, std::forward<T>(value));
  }
};

template <>
class TaskPromise<void>;

}  // namespace mn::detail

#endif  // MN_DETAIL_PROMISE_H
