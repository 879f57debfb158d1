// Tasks that cannot outlive the await that started them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_TASK_GROUP_H
#define MN_TASK_GROUP_H

#include <mn/cancellation.h>
#include <mn/detail/list.h>
#include <mn/detail/mistake.h>
#include <mn/task.h>
#include <mn/with_timeout.h>  // IWYU pragma: export

#include <atomic>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

template <class F>
class GroupJob;

/// Finishes once it has been closed and every task in it has finished.
class GroupGate final : public TaskState {
 public:
  explicit GroupGate(const CancellationToken& parent) : source(parent) {}

  /// Allowed before `close`, and after it while some task in the gate has yet to finish.
  void add(TaskState& task, bool is_shared);
  void close() noexcept;

  void fail(std::exception_ptr error) noexcept;
  /// Only once it has finished.
  std::exception_ptr take_failure() noexcept { return std::exchange(failure_, nullptr); }

  const CancellationSource source;

 private:
  struct Member;

  bool count_down() noexcept { return open_.fetch_sub(1, std::memory_order_acq_rel) == 1; }
  std::size_t list_awaited(TaskVisitor& visitor) const override;

  std::atomic<std::size_t> open_{1};  // The members, and one more until `close`.
  List<Member> members_;              // This and the failure are guarded by the state's lock.
  std::exception_ptr failure_;
};

/// Waits for a task, and gives its failure, if it has one, to `on_failure`.
template <class AnyTask, class F>
class OnFailureJob : public Job {
 public:
  using Result = ResultOf<F, std::exception_ptr>;

  OnFailureJob(F&& on_failure, AnyTask& task)
      : on_failure_(std::move(on_failure)), task_(std::move(task)) {}

  TaskState* proceed(Slot<Result>& result) {
    if (!handling_.valid()) {
      if (TaskState* pending = Access::pending(task_)) return pending;
      if (!Access::failed(task_)) return nullptr;  // The group reads no value.
      std::exception_ptr failure = Access::state(task_)->read_error(is_a<AnyTask, SharedTask>);
      task_ = {};
      if (TaskState* pending = call_into(handling_, on_failure_, std::move(failure)))
        return pending;
    }
    forward_result(handling_, result);
    return nullptr;
  }

  bool calls_user_next() const noexcept {
    return task_.valid() && Access::state(task_)->finished() && Access::failed(task_);
  }

 private:
  F on_failure_;
  AnyTask task_;
  Task<Result> handling_;
};

}  // namespace detail

/// The tasks of one `with_task_group`. Its function, and the tasks in it, may add to it from any
/// thread. It keeps nothing of a task that has ended.
class TaskGroup {
 public:
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup() = default;

  /// Consumes a `Task`, named or not, or copies a `SharedTask`. The value is discarded.
  template <class T>
  void add(Task<T>&& task) {
    watch(Task<T>(std::move(task)));
  }
  template <class T>
  void add(Task<T>& task) {
    add(std::move(task));
  }
  template <class T>
  void add(const SharedTask<T>& task) {
    watch(task);
  }

  /// The same, but a failure cancels nothing: `on_failure(exception_ptr)` is called with it, where
  /// an await would continue. The group waits for that too, and fails if that does.
  template <class AnyTask, class F, std::enable_if_t<detail::is_any_task<AnyTask>, int> = 0>
  void add(AnyTask&& task, F on_failure) {
    static_assert(std::is_invocable_v<F&, std::exception_ptr>,
                  "the function that is told of a failure must take a std::exception_ptr");
    auto owned = detail::claim(task);
    using Job = detail::OnFailureJob<decltype(owned), F>;
    detail::TaskState* pending = detail::Access::pending(owned);
    if (!pending && !detail::Access::failed(owned)) return;
    const std::exception_ptr error = detail::catching(
        [&] { add(detail::start_job_after<Job>(pending, std::move(on_failure), owned)); });
    if (!error) return;
    if (owned.valid()) watch(owned);
    std::rethrow_exception(error);
  }

  /// Canceled as soon as anything in the group fails.
  CancellationToken token() const noexcept { return gate_->source.token(); }
  /// Cancels the token.
  void cancel() const { gate_->source.cancel(); }

 private:
  template <class F>
  friend class detail::GroupJob;

  explicit TaskGroup(const CancellationToken& parent)
      : gate_(detail::Ref<detail::GroupGate>::adopt(new detail::GroupGate(parent))) {}

  template <class AnyTask>
  void watch(const AnyTask& task) {
    if (!task.is_completed() || detail::Access::failed(task))
      gate_->add(*detail::Access::state(task), detail::is_a<AnyTask, SharedTask>);
  }

  detail::Ref<detail::GroupGate> gate_;
};

namespace detail {

/// The function lasts as long as the group, so that the tasks may borrow its captures. All that the
/// group needs to wait for them exists before the function is called.
template <class F>
class GroupJob : public Job {
 public:
  using Result = ResultOf<F, TaskGroup&>;

  GroupJob(F&& f, const CancellationToken& parent) : f_(std::move(f)), group_(parent) {}

  TaskState* proceed(Slot<Result>& result) {
    GroupGate& gate = *group_.gate_;
    if (!gate.finished()) {
      gate.fail(catching([this] {
        call_into(body_, f_, group_);
        group_.watch(body_);
      }));
      gate.close();
      return &gate;
    }
    if (std::exception_ptr failure = gate.take_failure())
      std::rethrow_exception(std::move(failure));
    forward_result(body_, result);
    return nullptr;
  }

 private:
  F f_;
  TaskGroup group_;
  Task<Result> body_;
};

}  // namespace detail

/// Calls `f(group)`, and finishes when it and every task added to the group have ended. Gives the
/// result of `f`, or throws the first failure. `parent` also cancels the group's token.
template <class F, std::enable_if_t<std::is_invocable_v<F&, TaskGroup&>, int> = 0>
auto with_task_group(F f, const CancellationToken& parent = {}) {
  return detail::start_job<detail::GroupJob<F>>(std::move(f), parent);
}

template <class F, std::enable_if_t<!std::is_invocable_v<F&, TaskGroup&>, int> = 0>
MN_MISTAKE("with_task_group takes a function with one parameter, an mn::TaskGroup&")
detail::MistakenTask<F> with_task_group(F f, const CancellationToken& parent = {});

}  // namespace mn

#endif  // MN_TASK_GROUP_H
