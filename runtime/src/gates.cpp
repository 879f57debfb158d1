// Waiting for all or any of several tasks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/detail/gates.h>
#include <mn/task_group.h>

#include <deque>
#include <limits>

#include "internal.h"

namespace mn {
namespace detail {
namespace {

/// Finishes with the first of its tasks, and then stops waiting for the others, so that a task
/// which loses many races does not collect waiters.
class AnyGate final : public TaskState {
 public:
  explicit AnyGate(const std::vector<TaskState*>& tasks) {
    for (TaskState* task : tasks) edges_.emplace_back(*this, *task, edges_.size());
  }

  void open() noexcept {
    for (Edge& edge : edges_) {
      add_ref();  // The edge's, until it is notified or removed.
      if (edge.task->add_waiter(edge)) continue;
      edge.notify(Dispatch::post);
      break;
    }
    if (arrive()) finish(Dispatch::post);
  }

  std::size_t winner() const noexcept { return winner_; }

 private:
  static constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();

  struct Edge final : Waiter {
    Edge(AnyGate& gate, TaskState& awaited, std::size_t position) noexcept
        : Waiter(&gate), task(&awaited), index(position) {}

    TaskState* notify(Dispatch) noexcept override {
      auto& gate = static_cast<AnyGate&>(*dependent);
      std::size_t expected = nobody;
      const bool last = gate.winner_.compare_exchange_strong(expected, index) && gate.arrive();
      gate.release();
      return last ? &gate : nullptr;
    }

    Ref<TaskState> task;
    std::size_t index;
  };

  /// Called by `open` and by the winner. The second of them tidies up, and is to finish the gate.
  bool arrive() noexcept {
    if (!one_arrived_.exchange(true)) return false;
    for (Edge& edge : edges_)
      if (edge.task->remove_waiter(edge)) release();
    return true;
  }

  std::size_t list_awaited(std::vector<TaskState*>& awaited) const override {
    for (const Edge& edge : edges_) awaited.push_back(edge.task.get());
    return edges_.size();
  }

  std::deque<Edge> edges_;
  std::atomic<std::size_t> winner_{nobody};
  std::atomic<bool> one_arrived_{false};
};

}  // namespace

void AllGate::add(TaskState& task) {
  std::unique_lock lock(mutex_of(*this));
  const auto edge = edges_.emplace(edges_.end(), *this, task);
  edge->position = edge;
  lock.unlock();
  if (task.add_waiter(*edge)) return;
  if (edge->notify(Dispatch::post)) finish(Dispatch::post);
}

void AllGate::close() noexcept {
  std::unique_lock lock(mutex_of(*this));
  closed_ = true;
  const bool done = edges_.empty();
  lock.unlock();
  if (done) finish(Dispatch::post);
}

TaskState* AllGate::Edge::notify(Dispatch) noexcept {
  auto& gate = static_cast<AllGate&>(*dependent);
  if (gate.observer_) gate.observer_(*task.get());
  std::list<Edge> self;  // Destroyed after the lock is released: it may hold the user's result.
  const std::lock_guard lock(mutex_of(gate));
  self.splice(self.end(), gate.edges_, position);
  return gate.closed_ && gate.edges_.empty() ? &gate : nullptr;
}

std::size_t AllGate::list_awaited(std::vector<TaskState*>& awaited) const {
  for (const Edge& edge : edges_) awaited.push_back(edge.task.get());
  return 1;
}

Ref<TaskState> all_of(const std::vector<TaskState*>& tasks) {
  if (tasks.empty()) return {};
  auto* gate = new AllGate;
  Ref<TaskState> result(gate);
  for (TaskState* task : tasks) gate->add(*task);
  gate->close();
  return result;
}

Ref<TaskState> any_of(const std::vector<TaskState*>& tasks) {
  if (tasks.empty()) throw std::invalid_argument("mn::when_any needs at least one task");
  auto* gate = new AnyGate(tasks);
  Ref<TaskState> result(gate);
  gate->open();
  return result;
}

std::size_t winner_of(const TaskState& gate) noexcept {
  return static_cast<const AnyGate&>(gate).winner();
}

void keep_first_failure(std::exception_ptr& first, std::exception_ptr& next) noexcept {
  if (!first || (next && is_cancellation(first) && !is_cancellation(next))) std::swap(first, next);
}

}  // namespace detail

TaskGroup::TaskGroup(const CancellationToken& parent)
    : source_(parent),
      gate_(new detail::AllGate([this](detail::TaskState& task) { on_finished(task); })) {}

void TaskGroup::on_finished(detail::TaskState& task) noexcept {
  if (!task.failed()) return;
  {
    std::exception_ptr error = task.take_error();  // If it is not kept, it outlives the lock.
    const std::lock_guard lock(detail::mutex_of(*gate_.get()));
    detail::keep_first_failure(failure_, error);
  }
  if (const auto error = detail::catching([this] { source_.cancel(); }))
    detail::report_unobserved(error);
}

}  // namespace mn
