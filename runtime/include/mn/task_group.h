// Tasks that cannot outlive the await that started them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_TASK_GROUP_H
#define MN_TASK_GROUP_H

#include <mn/cancellation.h>
#include <mn/detail/gates.h>
#include <mn/task.h>

#include <exception>
#include <memory>
#include <utility>

namespace mn {

template <class F>
auto with_task_group(F f, const CancellationToken& parent = {});

/// The tasks of one `with_task_group`. Its function, and the tasks in it, may add to it from any
/// thread.
class TaskGroup {
 public:
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup() = default;

  /// Consumes `task`, and discards its value.
  template <class T>
  void add(Task<T>&& task) {
    Task<T> owned = std::move(task);
    watch(owned);
  }
  template <class T>
  void add(Task<T>& task) {
    add(std::move(task));
  }
  template <class T>
  void add(const SharedTask<T>& task) {
    add(Task<T>(task));
  }

  /// Canceled as soon as anything in the group fails.
  CancellationToken token() const noexcept { return source_.token(); }

 private:
  template <class F>
  friend auto with_task_group(F f, const CancellationToken& parent);

  explicit TaskGroup(const CancellationToken& parent);

  template <class T>
  void watch(Task<T>& task) {
    if (!task.is_completed() || detail::Access::state(task))
      gate_->add(*detail::Access::state(task).get());
  }

  void on_finished(detail::TaskState& task) noexcept;

  CancellationSource source_;
  detail::Ref<detail::AllGate> gate_;
  std::exception_ptr failure_;  // Guarded by the gate's lock.
};

/// Calls `f(group)`, and finishes when it and every task added to the group have ended. Gives the
/// result of `f`, or throws the first failure. `parent` also cancels the group's token.
template <class F>
auto with_task_group(F f, const CancellationToken& parent) {
  // The function lasts as long as the group, so that the tasks may borrow its captures.
  auto function = std::make_unique<F>(std::move(f));
  std::unique_ptr<TaskGroup> group(new TaskGroup(parent));
  auto body = detail::call_now([&call = *function, &tasks = *group] { return call(tasks); });
  group->watch(body);
  group->gate_->close();

  detail::TaskState* gate = group->gate_.get();
  std::exception_ptr& failure = group->failure_;
  return detail::call_after(gate,
                            [&failure, group = std::move(group), function = std::move(function),
                             body = std::move(body)]() mutable {
                              if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
                              return std::move(body);
                            });
}

/// Calls `f(token)`, and gives its result. If `duration` passes first, cancels the token, waits for
/// `f`'s task to end, and throws `TimeoutError`. `parent` also cancels the token.
template <class F>
auto with_timeout(Duration duration, F f, const CancellationToken& parent = {}) {
  const CancellationSource deadline;
  deadline.cancel_after(duration);
  auto work = detail::call_now(
      [f = std::move(f), token = CancellationSource(deadline.token(), parent).token()]() mutable {
        return f(std::as_const(token));
      });

  detail::TaskState* pending = detail::Access::pending(work);
  return detail::call_after(pending, [deadline, work = std::move(work)]() mutable {
    if (deadline.is_canceled()) detail::throw_timeout();
    return std::move(work);
  });
}

}  // namespace mn

#endif  // MN_TASK_GROUP_H
