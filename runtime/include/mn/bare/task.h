// An async function whose frame is in an Arena.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_TASK_H
#define MN_BARE_TASK_H

#include <mn/bare/frame.h>
#include <mn/lowered/polled.h>

namespace mn {
namespace bare {

enum class Status : unsigned char {
  not_started,
  running,
  done,
  /// There was no room for the task's frame, or for that of a task which it awaited.
  out_of_storage,
};

template <class T = void>
class Task;

namespace detail {

struct TaskPromiseBase : PromiseBase {
  struct Finish : std::suspend_always {
    template <class Promise>
    std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> self) const noexcept {
      TaskPromiseBase& promise = self.promise();
      if (!promise.returned) mn::detail::stop("an async function ended without returning a value");
      promise.status = Status::done;
      if (promise.parent()) return promise.parent()->handle;
      promise.wake_machine();
      return std::noop_coroutine();
    }
  };

  /// Either of two tasks may be destroyed while one awaits the other.
  ~TaskPromiseBase() {
    if (parent()) parent()->awaited = nullptr;
    if (awaited) awaited->waiter = nullptr;
  }

  Finish final_suspend() const noexcept { return {}; }

  /// With no exception to throw, a task that can't go on stops, and so do those that await it.
  void run_out() noexcept {
    status = Status::out_of_storage;
    TaskPromiseBase* outermost = this;
    while (outermost->parent()) (outermost = outermost->parent())->status = status;
    outermost->wake_machine();
  }

  TaskPromiseBase* parent() const noexcept {
    return waiter_is_owner ? nullptr : static_cast<TaskPromiseBase*>(waiter);
  }
  /// This task may be gone afterwards.
  void wake_machine() const {
    auto* const owner = static_cast<mn::detail::MachineOwner*>(waiter);
    if (owner && owner->wake()) owner->run();
  }

  void* waiter = nullptr;  // The task that awaits this one, or the owner of the machine that does.
  TaskPromiseBase* awaited = nullptr;
  std::coroutine_handle<> handle;
  Status status = Status::not_started;
  bool returned = false;
  bool waiter_is_owner = false;
};

template <class T>
struct TaskPromise : TaskPromiseBase {
  TaskPromise() noexcept {}
  ~TaskPromise() {
    if (returned) value.~T();
  }

  template <class Value = T, std::enable_if_t<std::is_convertible<Value, T>::value, int> = 0>
  void return_value(Value&& result) {
    new (__builtin_addressof(value)) T(std::forward<Value>(result));
    returned = true;
  }
  T take() { return std::move(value); }

  union {
    T value;
  };
};

template <>
struct TaskPromise<void> : TaskPromiseBase {
  void return_void() noexcept { returned = true; }
  void take() const noexcept {}
};

/// How a machine awaits a task. `Operand` is the task's type, or a reference to it.
template <class Operand>
class TaskWait {
 public:
  TaskWait(Operand&& task) noexcept : task_(MN_FORWARD(task)) {}
  ~TaskWait() { detach(); }

  mnx::Progress poll(bool, mnx::MachineOwner* owner) {
    const Status status = task_.start();
    if (status == Status::done) return mnx::Progress::finished;
    if (status == Status::out_of_storage)
      mn::detail::stop("the arena had no room for a task that a machine awaited");
    task_.set_waiter(owner, true);
    return mnx::Progress::waiting;
  }
  decltype(auto) await_resume() { return task_.await_resume(); }
  bool waiting() const noexcept { return task_.status() == Status::running; }
  void detach() noexcept { task_.set_waiter(nullptr, false); }

 private:
  Operand task_;
};

}  // namespace detail

/// A function that starts when it is awaited or `start`ed. Destroying the task stops it, runs the
/// destructors of its locals, and frees its frame.
template <class T>
class MN_BARE_NODISCARD Task {
 public:
  struct promise_type : detail::TaskPromise<T> {
    Task get_return_object() noexcept { return Task(*this); }
    static Task get_return_object_on_allocation_failure() noexcept { return {}; }
  };

  /// A task with no frame, whose status is `out_of_storage`.
  Task() = default;

#ifdef MN_EDITOR
  template <class Value, std::enable_if_t<std::is_convertible<Value, T>::value, int> = 0>
  Task(Value&& value);
#endif

  Status status() const noexcept {
    return frame_.get() ? frame_.get().promise().status : Status::out_of_storage;
  }
  /// False if the task has run out of storage.
  explicit operator bool() const noexcept { return status() != Status::out_of_storage; }

  /// Runs the function to its first suspension, unless it has started already.
  Status start() {
    if (status() == Status::not_started) {
      frame_.get().promise().status = Status::running;
      frame_.get().resume();
    }
    return status();
  }

  /// Moves the result out. The status must be `done`.
  T result() {
    if (status() != Status::done)
      mn::detail::stop("result() was called on a task that is not done");
    return frame_.get().promise().take();
  }

  // Only another task or a machine can await one. Awaiting it consumes it.
  bool await_ready() { return start() == Status::done; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> handle) noexcept {
    link(handle, std::is_base_of<detail::TaskPromiseBase, Promise>());
  }
  T await_resume() { return Task(std::move(*this)).result(); }

 private:
  template <class>
  friend class detail::TaskWait;

  explicit Task(promise_type& promise) noexcept : frame_(promise) {}

  template <class Promise>
  void link(std::coroutine_handle<Promise> handle, std::true_type) noexcept {
    detail::TaskPromiseBase& parent = handle.promise();
    if (!*this) return parent.run_out();
    set_waiter(&parent, false);
    parent.awaited = &frame_.get().promise();
    parent.handle = handle;
  }
#ifdef __movenext__
  // The parse takes a machine for a coroutine.
  template <class Promise, class = decltype(Promise::yields)>
  void link(std::coroutine_handle<Promise>, std::false_type) noexcept {}
#endif

  void set_waiter(void* waiter, bool is_owner) noexcept {
    if (!frame_.get()) return;
    frame_.get().promise().waiter = waiter;
    frame_.get().promise().waiter_is_owner = is_owner;
  }

  detail::Frame<promise_type> frame_;
};

}  // namespace bare
}  // namespace mn

namespace mnx {
template <class T, class Operand>
struct direct_wait<mn::bare::Task<T>, Operand> : type<mn::bare::detail::TaskWait<Operand>> {};
}  // namespace mnx

#endif  // MN_BARE_TASK_H
