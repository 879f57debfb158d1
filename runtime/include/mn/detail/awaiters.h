// How the runtime's own async functions await.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_AWAITERS_H
#define MN_DETAIL_AWAITERS_H

#include <mn/detail/continuation.h>
#include <mn/detail/step.h>

#include <coroutine>
#include <type_traits>
#include <utility>

namespace mn::detail {

template <class Promise>
Suspension suspension_of(std::coroutine_handle<Promise> handle, TaskState* task) noexcept {
  return {handle, task, [](std::coroutine_handle<> suspended) {
            Promise::abandon(std::coroutine_handle<Promise>::from_address(suspended.address()));
          }};
}

/// What `configure_await` gives. `Held` is a task or a reference to one.
template <class Held>
struct [[nodiscard]] Configured {
  bool await_ready() const { return task.is_completed(); }
  bool await_suspend(std::coroutine_handle<> handle) {
    return resume_after(*Access::state(task).get(), {handle}, on_this_context);
  }
  decltype(auto) await_resume() { return task.await_resume(); }

  Held task;
  bool on_this_context;
};

/// What `yield_now` gives.
struct [[nodiscard]] Yield : std::suspend_always {
  void await_suspend(std::coroutine_handle<> handle) const { resume_later({handle}); }
};

// In the awaiters below, `waiting` is the task of the function that awaits. It stays null when
// there is no need to suspend, since the function may then never need a state.

/// Awaits a `Task<T>` or a `const SharedTask<T>`. For a finished task, it writes only two words.
template <class AnyTask>
class TaskAwaiter {
  using State = TaskResult<typename AnyTask::value_type>;

 public:
  using moves_by_copy = void;  // See <mn/lowered/moving.h>.

  MN_FAST_PATH explicit TaskAwaiter(AnyTask& finished) noexcept : finished_(&finished) {}

  MN_FAST_PATH TaskAwaiter(AnyTask& pending, bool on_this_context, TaskState* waiting) noexcept
      : waiting_(waiting), on_this_context_(on_this_context) {
    // The task's variable may be moved or assigned to meanwhile. A shared one is copied from.
    awaited_ = Ref<State>(std::move(Access::state(pending))).detach();
  }

  TaskAwaiter(const TaskAwaiter&) = delete;
  TaskAwaiter& operator=(const TaskAwaiter&) = delete;

  MN_FAST_PATH ~TaskAwaiter() {
    if (waiting_) awaited_->release();
  }

  MN_FAST_PATH bool await_ready() const noexcept { return !waiting_; }

  template <class Promise>
  [[gnu::noinline]] bool await_suspend(std::coroutine_handle<Promise> handle) {
    return resume_after(*awaited_, suspension_of(handle, waiting_), on_this_context_);
  }

  MN_FAST_PATH decltype(auto) await_resume() {
    if (!waiting_) return finished_->await_resume();
    waiting_->enter();
    if constexpr (std::is_const_v<AnyTask>) {
      return awaited_->peek();
    } else {
      return awaited_->take();
    }
  }

 private:
  TaskState* waiting_ = nullptr;
  union {
    AnyTask* finished_;
    State* awaited_;  // A counted reference, if the function waits.
  };
  bool on_this_context_;  // Set only then.
};

struct YieldAwaiter {
  bool await_ready() const noexcept { return false; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> handle) const {
    resume_later(suspension_of(handle, waiting));
  }
  void await_resume() const noexcept { waiting->enter(); }

  TaskState* waiting;
};

/// Awaits an awaiter of the user's, which alone decides where the function resumes.
template <class Awaiter>
class ForeignAwaiter {
 public:
  ForeignAwaiter(Awaiter& awaiter, const AsyncFrame& site) noexcept
      : awaiter_(awaiter), site_(site) {}

  bool await_ready() { return static_cast<bool>(awaiter_.await_ready()); }

  template <class Promise>
  auto await_suspend(std::coroutine_handle<Promise> handle) {
    waiting_ = handle.promise().suspend_at(site_.function, site_.file, site_.line);
    waiting_->leave();
    return awaiter_.await_suspend(handle);
  }

  decltype(auto) await_resume() {
    if (waiting_) waiting_->enter();
    return awaiter_.await_resume();
  }

 private:
  Awaiter& awaiter_;
  AsyncFrame site_;
  TaskState* waiting_ = nullptr;
};

template <class Type, template <class> class Template>
inline constexpr bool is_a = false;
template <class Argument, template <class> class Template>
inline constexpr bool is_a<Template<Argument>, Template> = true;

template <class Type, class = void>
inline constexpr bool is_awaiter = false;
template <class Type>
inline constexpr bool is_awaiter<Type, decltype(void(std::declval<Type&>().await_ready()))> = true;

}  // namespace mn::detail

#endif  // MN_DETAIL_AWAITERS_H
