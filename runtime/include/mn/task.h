// Task and SharedTask: work that has started, and its result.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_TASK_H
#define MN_TASK_H

#include <mn/detail/awaiters.h>
#include <mn/detail/promise.h>
#include <mn/detail/step.h>
#include <mn/errors.h>

#include <coroutine>
#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

namespace mn {

/// The result of work that has already started. It has one consumer: an await, `get`, `then`,
/// `share` or `detach` leaves it empty. The work goes on if the task is destroyed.
template <class T>
class [[nodiscard]] Task {
 public:
  using value_type = T;
  using promise_type = detail::TaskPromise<T>;
  using moves_by_copy = void;  // An await has left it empty. See <mn/lowered/moving.h>.

  /// An empty task. Anything but assignment and `valid` throws `std::logic_error`.
  Task() = default;

  Task(Task&& other) noexcept(std::is_nothrow_move_constructible_v<detail::Box<T>>)
      : value_(std::move(other.value_)), state_(std::move(other.state_)) {
    other.value_.reset();
  }

  Task& operator=(Task&& other) noexcept(std::is_nothrow_move_constructible_v<detail::Box<T>>) {
    if (this == &other) return *this;
    value_.reset();
    if (other.value_) value_.emplace(std::move(*other.value_));
    other.value_.reset();
    if (auto* old = std::exchange(state_, std::move(other.state_)).detach()) old->release_task();
    return *this;
  }

  MN_FAST_PATH ~Task() {
    if (auto* state = state_.detach()) state->release_task();
  }

#ifdef MN_EDITOR
  // To an editor, `return value;` in an async function is a plain return.
  template <class Value = T, std::enable_if_t<std::is_convertible_v<Value, T>, int> = 0>
  Task(Value&& value);
  template <class... Parts, class Value = T, class = decltype(Value{std::declval<Parts>()...}),
            std::enable_if_t<(sizeof...(Parts) > 1), int> = 0>
  Task(Parts&&... parts);
#endif

  bool valid() const noexcept { return value_ || state_; }

  /// True once the work has succeeded, failed or been canceled.
  bool is_completed() const {
    if (__builtin_expect(value_.has_value(), 1)) return true;
    require_valid();
    return state_->finished();
  }

  /// Blocks until the work has ended, however it ends. Throws `DeadlockError` if it never could.
  void wait() const {
    if (!is_completed()) state_->block();
  }

  /// Waits, then returns the result or rethrows the failure.
  T get() {
    wait();
    return await_resume();
  }

  /// Calls `f` with the finished task, where an await would have continued. Gives a task of `f`'s
  /// result, or of that result's own if `f` returns a `Task`.
  template <class F>
  auto then(F f) {
    return detail::continue_with(std::move(*this), std::move(f));
  }

  SharedTask<T> share() {
    require_valid();
    if (value_) {
      auto made = std::make_unique<detail::TaskResult<T>>();
      made->value.emplace(std::move(*value_));
      value_.reset();
      state_ = decltype(state_)::adopt(made.release());
      state_->finish(detail::Dispatch::post);
    }
    return SharedTask<T>(std::move(state_));
  }

  /// Lets the work go on with nobody waiting. A failure goes to the unobserved-exception handler.
  void detach() {
    require_valid();
    *this = Task();
  }

  /// With `false`, an await of the result does not return to the current context.
  detail::Configured<Task> configure_await(bool on_this_context) {
    return {std::move(*this), on_this_context};
  }

  // For the coroutines of any library, which may be destroyed while they wait.
  detail::Configured<Task&> MN_CO_AWAIT() & noexcept { return {*this, true}; }
  detail::Configured<Task> MN_CO_AWAIT() && { return configure_await(true); }

  // A task is an awaiter too, so that an `operator co_await` may return one.
  bool await_ready() const { return is_completed(); }
  bool await_suspend(std::coroutine_handle<> handle) {
    return state_->direct_wait().begin(handle, state_.get(), true);
  }
  T await_resume() {
    if (__builtin_expect(value_.has_value(), 1)) return detail::take(value_);
    return take_from(state_.detach());
  }

 private:
  friend detail::Access;

  explicit Task(detail::TaskResult<T>* state) noexcept : state_(decltype(state_)::adopt(state)) {}
  explicit Task(Task*& address) noexcept { address = this; }
  template <class... Args>
  explicit Task(std::in_place_t, Args&&... args)
      : value_(std::in_place, std::in_place, std::forward<Args>(args)...) {}

  bool holds_result() const noexcept { return value_.has_value(); }

  /// It stays out of line, and is not given the task, so that the fast path is small.
  [[gnu::noinline]] static T take_from(detail::TaskResult<T>* state) {
    if (!state) throw_empty();
    const auto owned = decltype(state_)::adopt(state);
    state->direct_wait().end(true);
    return state->take();
  }

  void require_valid() const {
    if (!valid()) throw_empty();
  }

  [[noreturn]] static void throw_empty() {
    detail::throw_misuse(
        "this mn::Task is empty: it was never started, was moved from, or has been consumed; "
        "to use a result more than once, call share()");
  }

  // At most one of these is set.
  detail::Slot<T> value_;
  detail::Ref<detail::TaskResult<T>> state_;
};

/// A task that can be copied, and awaited any number of times from any thread. Its result is given
/// as a `const T&`, which lasts as long as any copy does.
template <class T>
class SharedTask {
 public:
  using value_type = T;

  SharedTask() = default;
  SharedTask(const SharedTask&) = default;
  SharedTask(SharedTask&& other) noexcept
      : state_(std::move(other.state_)), ready_(std::exchange(other.ready_, nullptr)) {}

  SharedTask& operator=(SharedTask other) noexcept {
    std::swap(state_, other.state_);
    std::swap(ready_, other.ready_);
    return *this;
  }

  ~SharedTask() = default;

  bool valid() const noexcept { return static_cast<bool>(state_); }

  bool is_completed() const {
    if (ready_) return true;
    if (!state_) detail::throw_misuse("this mn::SharedTask is empty: make one with Task::share()");
    return state_->finished();
  }

  void wait() const {
    if (!is_completed()) state_->block();
  }

  decltype(auto) get() const {
    wait();
    return state_->peek();
  }

  template <class F>
  auto then(F f) const {
    return detail::continue_with(*this, std::move(f));
  }

  detail::Configured<const SharedTask&> configure_await(bool on_this_context) const& {
    return {*this, on_this_context};
  }
  detail::Configured<SharedTask> configure_await(bool on_this_context) && {
    return {std::move(*this), on_this_context};
  }

  /// A task of a copy of the result.
  operator Task<T>() const {
    if (is_completed()) return copy_result();
    return detail::call_after(state_.get(), [self = *this] { return self.copy_result(); });
  }

  auto MN_CO_AWAIT() const& { return configure_await(true); }
  auto MN_CO_AWAIT() && { return std::move(*this).configure_await(true); }

  // Many coroutines may use one copy as their awaiter, so these cannot tell if one is destroyed.
  bool await_ready() const { return is_completed(); }
  bool await_suspend(std::coroutine_handle<> handle) const {
    return detail::ForeignWait::begin_unwatched(handle, state_.get());
  }
  decltype(auto) await_resume() const { return ready_ ? ready_->peek() : state_->peek(); }

 private:
  friend detail::Access;
  friend Task<T>;

  explicit SharedTask(detail::Ref<detail::TaskResult<T>> state) noexcept
      : state_(std::move(state)),
        ready_(state_->finished() && !state_->failed() ? &*state_->value : nullptr) {}

  bool holds_result() const noexcept { return ready_; }

  Task<T> copy_result() const {
    return detail::call_now([this]() -> T { return state_->peek(); });
  }

  detail::Ref<detail::TaskResult<T>> state_;
  // The result, if there was one by the time of `share`. Reading it takes no atomic step.
  const detail::Box<T>* ready_ = nullptr;
};

/// A task that has already succeeded. It allocates nothing.
template <class T = void, class Value = T>
auto from_result(Value&& value) {
  using Result = std::conditional_t<std::is_void_v<T>, std::decay_t<Value>, T>;
  return detail::Access::ready<Result>(std::forward<Value>(value));
}

inline Task<> completed_task() { return detail::Access::ready<void>(); }

/// A task that has already failed.
template <class T = void>
Task<T> from_exception(std::exception_ptr error) {
  if (!error) detail::throw_misuse("mn::from_exception needs an exception, and was given null");
  return detail::failed_task<T>(std::move(error));
}

namespace detail {

template <>
class TaskPromise<void> : public EagerPromise<void> {
 public:
  using EagerPromise<void>::end_unsuspended;

  MN_FAST_PATH Task<> get_return_object() noexcept { return make_task(); }
  void return_void() noexcept { slot().emplace(std::in_place); }
};

/// Throws the current exception again on `context`, or ends the program if that is null.
void rethrow_on(const ContextPtr& context) noexcept;

/// What an `MN_ASYNC void` function is lowered to return.
struct AsyncVoid {
  class promise_type : public EagerPromise<void> {
   public:
    AsyncVoid get_return_object() const noexcept { return {}; }
    void return_void() const noexcept {}
    void unhandled_exception() const noexcept { rethrow_on(context_); }

   private:
    Task<> unwatched_ = make_task();
    ContextPtr context_ = SynchronizationContext::current();
  };
};

/// Waits for async `main`, shuts the runtime down, and returns the exit status.
int run_main(Task<int> main);

}  // namespace detail
}  // namespace mn

// The names that lowered code has for those.
namespace mnx {
using async_void = mn::detail::AsyncVoid;
using main_task = mn::Task<int>;
using mn::detail::run_main;
}  // namespace mnx

#endif  // MN_TASK_H
