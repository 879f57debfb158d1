// Waiting for any of several tasks, or for all of a group's.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/detail/any_gate.h>
#include <mn/task_group.h>

#include <limits>
#include <memory>

namespace mn::detail {
namespace {
constexpr std::size_t no_winner = std::numeric_limits<std::size_t>::max();
}  // namespace

// NOLINTBEGIN(bugprone-pointer-arithmetic-on-polymorphic-object): an edge is final.
struct AnyGate::Edge final : Waiter {
  Edge(AnyGate& gate, TaskState& awaited) noexcept : Waiter(&gate), task(awaited) {}

  TaskState* notify(Dispatch) noexcept override {
    auto& gate = static_cast<AnyGate&>(*dependent);
    const auto index = static_cast<std::size_t>(this - gate.edges_);
    std::size_t expected = no_winner;
    const bool last = gate.winner_.compare_exchange_strong(expected, index) && gate.arrive();
    gate.release();
    return last ? &gate : nullptr;
  }

  TaskState& task;
};

AnyGate::AnyGate(std::size_t count)
    : edges_(static_cast<Edge*>(allocate_to_await(count * sizeof(Edge), nullptr))),
      count_(count),
      winner_(no_winner) {}

AnyGate::~AnyGate() { deallocate(edges_, count_ * sizeof(Edge)); }

void AnyGate::add(TaskState& task) noexcept { ::new (&edges_[added_++]) Edge(*this, task); }

void AnyGate::open() noexcept {
  for (Edge* edge = edges_; edge != edges_ + count_; ++edge) {
    add_ref();  // The edge's, until it is notified or removed.
    if (edge->task.add_waiter(*edge)) continue;
    edge->notify(Dispatch::post);
    break;
  }
  if (arrive()) finish(Dispatch::post);
}

/// Called by `open` and by the winner. The second of them tidies up, and is to finish the gate.
bool AnyGate::arrive() noexcept {
  if (!one_arrived_.exchange(true)) return false;
  for (Edge* edge = edges_; edge != edges_ + count_; ++edge)
    if (edge->task.remove_waiter(*edge)) release();
  return true;
}

std::size_t AnyGate::list_awaited(TaskVisitor& visitor) const {
  for (const Edge* edge = edges_; edge != edges_ + count_; ++edge) visitor.visit(edge->task);
  return count_;
}
// NOLINTEND(bugprone-pointer-arithmetic-on-polymorphic-object)

struct GroupGate::Member final : Waiter, Link, Recycled {
  Member(GroupGate& gate, TaskState& awaited, bool shared) noexcept
      : Waiter(&gate), task(&awaited), is_shared(shared) {}

  TaskState* notify(Dispatch) noexcept override {
    auto& gate = static_cast<GroupGate&>(*dependent);
    if (task->failed()) gate.fail(task->read_error(is_shared));
    {
      const Unfinished lock(gate);
      unlink();
    }
    delete this;  // The task's result ends before the group does.
    return gate.count_down() ? &gate : nullptr;
  }

  Ref<TaskState> task;
  bool is_shared;
};

void GroupGate::add(TaskState& task, bool is_shared) {
  auto* member = new_to_await<Member>(&task, *this, task, is_shared);
  open_.fetch_add(1, std::memory_order_relaxed);
  {
    const Unfinished lock(*this);
    members_.push_back(*member);
  }
  if (!task.add_waiter(*member) && member->notify(Dispatch::post)) finish(Dispatch::post);
}

void GroupGate::close() noexcept {
  if (count_down()) finish(Dispatch::post);
}

void GroupGate::fail(std::exception_ptr error) noexcept {
  if (!error) return;
  {
    const Unfinished lock(*this);
    keep_first_failure(failure_, error);
  }
  if (const auto thrown = catching([this] { source.cancel(); })) report_unobserved(thrown);
}

std::size_t GroupGate::list_awaited(TaskVisitor& visitor) const {
  for (const Member* member = members_.front(); member; member = members_.after(*member))
    visitor.visit(*member->task);
  return 1;
}

}  // namespace mn::detail
