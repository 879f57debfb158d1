// States that finish when all, or any, of some others have.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_GATES_H
#define MN_DETAIL_GATES_H

#include <mn/detail/state.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <vector>

namespace mn::detail {

/// Finishes once it has been closed and every task in it has finished.
class AllGate final : public TaskState {
 public:
  /// Told of each task as it finishes, on any thread.
  using Observer = std::function<void(TaskState&)>;

  explicit AllGate(Observer observer = {}) : observer_(std::move(observer)) {}

  /// Allowed before `close`, and after it while some task in the gate has yet to finish.
  void add(TaskState& task);
  void close() noexcept;

 private:
  struct Edge final : Waiter {
    Edge(AllGate& gate, TaskState& awaited) noexcept : Waiter(&gate), task(&awaited) {}
    TaskState* notify(Dispatch dispatch) noexcept override;

    Ref<TaskState> task;
    std::list<Edge>::iterator position;
  };

  std::size_t list_awaited(std::vector<TaskState*>& awaited) const override;

  Observer observer_;
  std::list<Edge> edges_;  // This and `closed_` are guarded by the state's lock.
  bool closed_ = false;
};

/// A gate that finishes when all of `tasks` have, or null if there are none.
Ref<TaskState> all_of(const std::vector<TaskState*>& tasks);

/// A gate that finishes when one of `tasks` has. Throws `std::invalid_argument` if there are none.
Ref<TaskState> any_of(const std::vector<TaskState*>& tasks);

/// The index of the task that finished a gate made by `any_of`.
std::size_t winner_of(const TaskState& gate) noexcept;

/// Keeps the earlier of two failures, either of which may be null, except that a real failure
/// displaces a cancellation: it is the likelier cause. The other is left in `next`.
void keep_first_failure(std::exception_ptr& first, std::exception_ptr& next) noexcept;

}  // namespace mn::detail

#endif  // MN_DETAIL_GATES_H
