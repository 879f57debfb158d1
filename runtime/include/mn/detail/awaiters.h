// How tasks are awaited, and how the runtime's own async functions await anything.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_AWAITERS_H
#define MN_DETAIL_AWAITERS_H

#include <mn/detail/co_await.h>
#include <mn/detail/continuation.h>
#include <mn/detail/step.h>

#include <coroutine>
#include <type_traits>
#include <utility>

namespace mn::detail {

/// How another library awaits a task, and what `configure_await` gives. `Held` is a task or a
/// reference to one.
template <class Held>
struct [[nodiscard]] Configured {
  bool await_ready() const { return task.is_completed(); }
  bool await_suspend(std::coroutine_handle<> handle) {
    return wait.begin(handle, Access::state(task).get(), on_this_context);
  }
  decltype(auto) await_resume() {
    wait.end(true);
    return task.await_resume();
  }

  Held task;
  bool on_this_context;
  ForeignWait wait = {};
};

/// What `yield_now` gives.
struct [[nodiscard]] Yield : std::suspend_always {
  struct Awaiter : std::suspend_always {
    void await_suspend(std::coroutine_handle<> handle) { wait.begin(handle, nullptr, true); }
    void await_resume() noexcept { wait.end(true); }
    ForeignWait wait;
  };

  Awaiter MN_CO_AWAIT() const noexcept { return {}; }
  void await_suspend(std::coroutine_handle<> handle) const {
    ForeignWait::begin_unwatched(handle, nullptr);
  }
};

template <class Promise>
bool suspend(Activation& function, std::coroutine_handle<Promise> handle, TaskState* awaited,
             bool on_this_context) noexcept {
  const auto abandon = [](std::coroutine_handle<> suspended) {
    Promise::abandon(std::coroutine_handle<Promise>::from_address(suspended.address()));
  };
  return function.suspend(handle, abandon, awaited, on_this_context);
}

/// Awaits a `Task<T>` or a `const SharedTask<T>`. For a finished task, it writes only two words.
template <class AnyTask>
class TaskAwaiter {
  using State = TaskResult<typename AnyTask::value_type>;

 public:
  using moves_by_copy = void;  // See <mn/lowered/moving.h>.

  MN_FAST_PATH explicit TaskAwaiter(AnyTask& finished) noexcept : finished_(&finished) {}

  // The task's variable may be moved or assigned to meanwhile. A shared one is copied from.
  MN_FAST_PATH TaskAwaiter(AnyTask& pending, bool on_this_context, Activation* waiting) noexcept
      : awaited_(Ref<State>(std::move(Access::state(pending))).detach()),
        waiting_(waiting),
        on_this_context_(on_this_context) {}

  TaskAwaiter(const TaskAwaiter&) = delete;
  TaskAwaiter& operator=(const TaskAwaiter&) = delete;

  MN_FAST_PATH ~TaskAwaiter() {
    if (awaited_) Activation::end_await(waiting_, *awaited_);
  }

  MN_FAST_PATH bool await_ready() const noexcept { return !awaited_; }

  template <class Promise>
  [[gnu::noinline]] bool await_suspend(std::coroutine_handle<Promise> handle) noexcept {
    return detail::suspend(*waiting_, handle, awaited_, on_this_context_);
  }

  MN_FAST_PATH decltype(auto) await_resume() {
    if (!awaited_) return finished_->await_resume();
    waiting_ = nullptr;
    if constexpr (std::is_const_v<AnyTask>) {
      return awaited_->peek();
    } else {
      return awaited_->take();
    }
  }

 private:
  State* awaited_ = nullptr;  // A counted reference, if the function waits.
  union {
    AnyTask* finished_;
    Activation* waiting_;  // Until it has resumed.
  };
  bool on_this_context_;  // Set only if it waits.
};

struct YieldAwaiter {
  bool await_ready() const noexcept { return false; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> handle) const noexcept {
    detail::suspend(*waiting, handle, nullptr, true);
  }
  void await_resume() const noexcept {}

  Activation* waiting;
};

/// Awaits an awaiter of the user's, which alone decides where the function resumes. `Awaiter` is
/// a reference, or what an `operator co_await` returns.
template <class Awaiter>
class ForeignAwaiter {
 public:
  template <class Make>
  ForeignAwaiter(Make make, const AsyncFrame& site) : awaiter_(make()), site_(site) {}
  ForeignAwaiter(const ForeignAwaiter&) = delete;
  ForeignAwaiter& operator=(const ForeignAwaiter&) = delete;
  ~ForeignAwaiter() { come_back(); }  // `await_suspend` may have thrown.

  bool await_ready() { return static_cast<bool>(awaiter_.await_ready()); }

  template <class Promise>
  auto await_suspend(std::coroutine_handle<Promise> handle) {
    waiting_ = handle.promise().suspend_at(site_)->dependent;
    waiting_->leave();
    return awaiter_.await_suspend(handle);
  }

  decltype(auto) await_resume() {
    come_back();
    return awaiter_.await_resume();
  }

 protected:
  Awaiter awaiter_;
  AsyncFrame site_;

 private:
  void come_back() noexcept {
    if (waiting_) std::exchange(waiting_, nullptr)->enter();
  }

  TaskState* waiting_ = nullptr;
};

/// For an await whose awaiter only the compiler can find. It is assumed to suspend, and the
/// function is seen to come back when this ends, with the full expression.
template <class Promise>
class Absence {
 public:
  Absence() = default;
  Absence(const Absence&) = delete;
  Absence& operator=(const Absence&) = delete;
  ~Absence() {
    if (promise_ && promise_->own_state()) promise_->own_state()->enter();
  }

  void begin(Promise& promise, const AsyncFrame& site) {
    promise.suspend_at(site)->dependent->leave();
    promise_ = &promise;
  }

 private:
  Promise* promise_ = nullptr;
};

/// Awaits an operand that is its own awaiter. An `operator co_await` that is visible only where the
/// await stands still finds it, through the conversion.
template <class Operand, class Promise>
class DirectAwaiter : public ForeignAwaiter<Operand&> {
 public:
  DirectAwaiter(Operand& operand, const AsyncFrame& site, Promise& promise)
      : ForeignAwaiter<Operand&>([&]() -> Operand& { return operand; }, site), promise_(promise) {}

  operator Operand&&() {
    absence_.begin(promise_, this->site_);
    return static_cast<Operand&&>(this->awaiter_);
  }

 private:
  Promise& promise_;
  Absence<Promise> absence_;
};

template <class Type, class = void>
inline constexpr bool is_awaiter = false;
template <class Type>
inline constexpr bool is_awaiter<Type, decltype(void(std::declval<Type&>().await_ready()))> = true;

/// The two forms of `operator co_await`.
struct MemberOperator {
  template <class T>
  auto operator()(T&& operand) const -> decltype(std::forward<T>(operand).MN_CO_AWAIT()) {
    return std::forward<T>(operand).MN_CO_AWAIT();
  }
};
struct FreeOperator {
  template <class T>
  auto operator()(T&& operand) const -> decltype(MN_CO_AWAIT(std::forward<T>(operand))) {
    return MN_CO_AWAIT(std::forward<T>(operand));
  }
};

enum class AwaitKind : unsigned char { task, configured, yield, member, free, direct, unknown };

/// Finds the awaiter as the language does, so that a function can be seen to leave and come back.
template <class Operand>
constexpr AwaitKind await_kind() {
  using Plain = std::remove_cv_t<std::remove_reference_t<Operand>>;
  if constexpr (is_any_task<Plain>) {
    return AwaitKind::task;
  } else if constexpr (is_a<Plain, Configured>) {
    return AwaitKind::configured;
  } else if constexpr (std::is_same_v<Plain, Yield>) {
    return AwaitKind::yield;
  } else if constexpr (std::is_invocable_v<MemberOperator, Operand>) {
    return std::is_invocable_v<FreeOperator, Operand> ? AwaitKind::unknown : AwaitKind::member;
  } else if constexpr (std::is_invocable_v<FreeOperator, Operand>) {
    return AwaitKind::free;
  } else {
    return is_awaiter<Operand> ? AwaitKind::direct : AwaitKind::unknown;
  }
}

}  // namespace mn::detail

#endif  // MN_DETAIL_AWAITERS_H
