// A state that finishes when any of some others has.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_ANY_GATE_H
#define MN_DETAIL_ANY_GATE_H

#include <mn/detail/state.h>

#include <atomic>
#include <cstddef>

namespace mn::detail {

/// Finishes with the first of its tasks, and then stops waiting for the others, so that a task
/// which loses many races does not collect waiters. Its maker keeps the tasks alive until then.
class AnyGate final : public TaskState {
 public:
  explicit AnyGate(std::size_t count);
  ~AnyGate() override;

  /// To be called `count` times, and followed by `open`.
  void add(TaskState& task) noexcept;
  void open() noexcept;

  /// The index of the task that finished the gate.
  std::size_t winner() const noexcept { return winner_; }

 private:
  struct Edge;

  bool arrive() noexcept;
  std::size_t list_awaited(TaskVisitor& visitor) const override;

  Edge* edges_;
  std::size_t count_;
  std::size_t added_ = 0;
  std::atomic<std::size_t> winner_;
  std::atomic<bool> one_arrived_{false};
};

}  // namespace mn::detail

#endif  // MN_DETAIL_ANY_GATE_H
