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
    if (state_) break_promise();
  }

  /// Lowered code calls this, since `__builtin_FUNCTION` would name its lambda.
  void set_function_name(const char* name) noexcept { function_ = name; }

  template <class Operand>
  decltype(auto) await_transform(Operand&& operand, const char* file = __builtin_FILE(),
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

  void unhandled_exception() {
    slot().reset();  // A local's destructor may throw after the `return`.
    state().set_error(std::current_exception());
  }

  /// Prepares for a suspension, and returns the function's task. Like the other steps of a
  /// suspension, it is kept out of line so that the fast path stays small enough to be inlined.
  [[gnu::noinline]] TaskState* suspend_at(const char* function, const char* file, int line) {
    state().set_site({function_ ? function_ : function, file, line});
    return state_;
  }

 protected:
  /// The caller must return this task as it is, without moving it, until the function suspends.
  Task<T> make_task() noexcept { return Access::task_at(task_); }

  Slot<T>& slot() noexcept { return state_ ? state_->value : Access::value(*task_); }
  bool has_state() const noexcept { return state_ != nullptr; }

  /// Hands over the duty to finish the task. Null if the result is in the task itself.
  TaskState* release_state() noexcept {
    if (state_) state_->leave();
    return std::exchange(state_, nullptr);
  }

  [[gnu::noinline]] void break_promise() noexcept {
    release_state()->break_promise("an async function was destroyed while it was suspended");
  }

 private:
  TaskState& state() {
    if (!state_) {
      state_ = new TaskResult<T>;
      Access::state(*task_) = Ref(state_);
    }
    return *state_;
  }

  template <class AnyTask>
  auto await_task(AnyTask& task, bool on_this_context, const AsyncFrame& site) {
    static_assert(!is_a<std::remove_const_t<AnyTask>, Task> || !std::is_const_v<AnyTask>,
                  "awaiting a Task consumes it, so it can't be const: make the lambda mutable, or "
                  "use share()");
    using Awaited = std::conditional_t<is_a<AnyTask, Task>, AnyTask, const AnyTask>;
    return TaskAwaiter<Awaited>(
        task, on_this_context,
        task.is_completed() ? nullptr : suspend_at(site.function, site.file, site.line));
  }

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
};

template <class T>
class TaskPromise : public EagerPromise<T> {
 public:
  Task<T> get_return_object() noexcept { return this->make_task(); }

  template <class Value = T, std::enable_if_t<std::is_convertible_v<Value&&, T>, int> = 0>
  void return_value(Value&& value) {
    this->slot().emplace(std::in_place, std::forward<Value>(value));
  }
  /// For what converts only as an expression, such as `0` to a pointer.
  void return_value(T&& value) { this->slot().emplace(std::in_place, std::forward<T>(value)); }
};

template <>
class TaskPromise<void>;

}  // namespace mn::detail

#endif  // MN_DETAIL_PROMISE_H
