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
#include <mn/detail/mistake.h>
#include <mn/detail/step.h>

#include <coroutine>
#include <exception>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace mn::detail {

template <class T>
struct FunctionState final : TaskResult<T> {
  Activation activation{*this};
};

/// Produces a `Task<T>`.
template <class T>
class Promise {
 public:
  Promise() = default;
  Promise(const Promise&) = delete;
  Promise& operator=(const Promise&) = delete;
  MN_FAST_PATH ~Promise() {
    if (__builtin_expect(!!task_, 1)) {
      end_call();
    } else if (state_) {
      break_promise(state_);
    }
  }

  /// Lowered code calls this, since `__builtin_FUNCTION` would name its lambda.
  void mn_set_function_name(const char* name) noexcept { function_ = name; }

  /// Lets lowered code pass the file and the line on from an await's field.
  using takes_await_site = void;

  template <class Operand, std::enable_if_t<await_kind<Operand>() != AwaitKind::unknown, int> = 0>
  MN_FAST_PATH auto await_transform(Operand&& operand, const char* file = __builtin_FILE(),
                                    int line = __builtin_LINE(),
                                    const char* function = __builtin_FUNCTION()) {
    constexpr AwaitKind kind = await_kind<Operand>();
    const AsyncFrame site{function, file, line};
    if constexpr (kind == AwaitKind::task) {
      return await_task(operand, true, site);
    } else if constexpr (kind == AwaitKind::configured) {
      return await_task(operand.task, operand.on_this_context, site);
    } else if constexpr (kind == AwaitKind::yield) {
      return YieldAwaiter{suspend_at(site)};
    } else if constexpr (kind == AwaitKind::direct) {
      return DirectAwaiter<Operand, Promise>(operand, site, *this);
    } else {
      using Operator = std::conditional_t<kind == AwaitKind::member, MemberOperator, FreeOperator>;
      using Awaiter = std::invoke_result_t<Operator, Operand>;
      return ForeignAwaiter<Awaiter>(
          [&]() -> Awaiter { return Operator()(std::forward<Operand>(operand)); }, site);
    }
  }

  template <class Operand, std::enable_if_t<await_kind<Operand>() == AwaitKind::unknown, int> = 0>
  Operand&& await_transform(Operand&& operand, Absence<Promise>&& absence = {},
                            const char* file = __builtin_FILE(), int line = __builtin_LINE(),
                            const char* function = __builtin_FUNCTION()) {
    absence.begin(*this, {function, file, line});
    return std::forward<Operand>(operand);
  }

  MN_FAST_PATH void unhandled_exception() { adopt(fail_with_current(task_, state_)); }

  /// Prepares for a suspension, which is for `awaited` if that is a task.
  MN_FAST_PATH Activation* suspend_at(const AsyncFrame& site, TaskState* awaited = nullptr) {
    adopt(prepare(task_, state_, awaited, function_ ? function_ : site.function, site.file,
                  site.line));
    return &state_->activation;
  }

  /// Null if the function has yet to suspend.
  TaskState* own_state() const noexcept { return state_; }

 protected:
  /// The caller must return this task as it is, without moving it, until the function suspends.
  MN_FAST_PATH Task<T> make_task() noexcept {
    begin_call();
    return Access::task_at(task_);
  }

  MN_FAST_PATH Slot<T>& slot() noexcept {
    return __builtin_expect(!!task_, 1) ? Access::value(*task_) : state_->value;
  }
  bool has_state() const noexcept { return __builtin_expect(!task_, 0) && state_; }

  /// Fails the task if the function has fallen off its end.
  MN_FAST_PATH void require_value() noexcept {
    if (__builtin_expect(!slot(), 0)) adopt(fail_without_value(task_, state_));
  }

  /// Ends the function's hold on the thread, and hands over the duty to finish the task. Null if
  /// the result is in the task itself.
  MN_FAST_PATH Activation* stop_producing() noexcept {
    if (__builtin_expect(!!task_, 1)) {
      task_ = nullptr;
      end_call();
      return nullptr;
    }
    State* state = state_;
    state_ = nullptr;
    state->leave();
    return &state->activation;
  }

 private:
  using State = FunctionState<T>;

  // These stay out of line, so that the fast path is small, and are not given the promise.

  [[gnu::noinline]] static State* prepare(Task<T>* task, State* state, TaskState* awaited,
                                          const char* function, const char* file, int line) {
    if (!state) state = make_state(*task, awaited);
    state->set_site({function, file, line});
    state->enter();
    return state;
  }

  [[gnu::noinline, gnu::cold]] static State* fail_with_current(Task<T>* task, State* state) {
    return fail(task, state, std::current_exception());
  }

  static State* fail(Task<T>* task, State* state, std::exception_ptr error) {
    // A local's destructor may throw after the `return`.
    (state ? state->value : Access::value(*task)).reset();
    if (!state) state = make_state(*task, nullptr);
    state->set_error(std::move(error));
    return state;
  }

  [[gnu::noinline, gnu::cold]] static State* fail_without_value(Task<T>* task,
                                                                State* state) noexcept {
    if (state && state->failed()) return state;
    return fail(task, state,
                make_error<std::logic_error>("an async function ended without returning a value"));
  }

  [[gnu::noinline]] static void break_promise(State* state) noexcept {
    state->activation.interrupt(nullptr);  // It may be queued, after a `yield_now`.
    state->leave();
    state->value.reset();
    state->break_promise("an async function was destroyed while it was suspended");
  }

  static State* make_state(Task<T>& task, TaskState* awaited) {
    auto* state = new_to_await<State>(awaited);
    Access::state(task) = Ref<TaskResult<T>>::adopt(state);
    state->activation.begin();
    return state;
  }

  MN_FAST_PATH void adopt(State* state) noexcept {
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
    return TaskAwaiter<Awaited>(task, on_this_context, suspend_at(site, Access::state(task).get()));
  }

  // At most one of these is set. The fast path tests only the first.
  Task<T>* task_ = nullptr;
  State* state_ = nullptr;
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
      Activation* function = handle.promise().stop_producing();
      handle.destroy();
      function->end();
    }

    void await_resume() const noexcept {}

    bool has_state;
  };

 public:
  std::suspend_never initial_suspend() const noexcept { return {}; }
  MN_FAST_PATH Finish final_suspend() noexcept {
    if constexpr (!std::is_void_v<T>) this->require_value();
    return Finish{this->has_state()};
  }
  static void abandon(std::coroutine_handle<> handle) noexcept { handle.destroy(); }

  /// Ends a function that has no frame of its own to free. See <mn/lowered/moving.h>.
  MN_FAST_PATH void end_unsuspended() noexcept {
    if constexpr (!std::is_void_v<T>) this->require_value();
    if (Activation* function = this->stop_producing()) function->end();
  }
};

template <class T>
class TaskPromise : public EagerPromise<T> {
 public:
  using EagerPromise<T>::end_unsuspended;

  MN_FAST_PATH Task<T> get_return_object() noexcept { return this->make_task(); }

  template <class Value = T, std::enable_if_t<std::is_convertible_v<Value&&, T>, int> = 0>
  MN_FAST_PATH void return_value(Value&& value) {
    this->slot().emplace(std::in_place, std::forward<Value>(value));
  }
  /// For what converts only as an expression, such as `0` to a pointer.
  MN_FAST_PATH void return_value(T&& value) {
    this->slot().emplace(std::in_place, std::forward<T>(value));
  }

  template <class Value,
            std::enable_if_t<is_any_task<Value> && !std::is_convertible_v<Value&&, T>, int> = 0>
  MN_MISTAKE("this returns a task where its result is wanted; await it")
  void return_value(Value&& task);
};

template <>
class TaskPromise<void>;

}  // namespace mn::detail

#endif  // MN_DETAIL_PROMISE_H
