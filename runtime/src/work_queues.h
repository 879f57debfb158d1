// The pool's queues: one that any thread posts to, and one for each core.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_WORK_QUEUES_H
#define MN_SRC_WORK_QUEUES_H

#include <mn/detail/list.h>
#include <mn/detail/spin_lock.h>
#include <mn/detail/work.h>

#include <array>
#include <cstddef>

namespace mn::detail {

/// A thread takes the newest of the work that it has posted itself, which is warm in its cache and
/// keeps a tree of tasks small. Work from outside is taken in order. A thread with none steals the
/// oldest of another's.
///
/// Each queue has a spin lock, which its thread nearly always has to itself. That costs what a
/// lock-free deque does, and lets the queues be lists: they never fill or allocate, spare threads
/// can share one, and work can be taken out of the middle.
class WorkQueues {
 public:
  struct alignas(128) Local {
    SpinLock lock;
    bool passed_over = false;  // A thief has left its only item, which nobody has taken since.
    unsigned taken = 0;
    List<Work> own;
    List<Work> from_outside;
  };

  explicit WorkQueues(std::size_t count) noexcept;

  Local& local(std::size_t index) noexcept { return locals_[index % count_]; }

  void push_shared(Work& work) noexcept;
  static void push_local(Local& queue, Work& work) noexcept;

  // Each of these gives null if it finds nothing.

  static Work* pop_local(Local& queue) noexcept;
  /// Moves all shared work to the queue, and takes the first that is there.
  Work* pop_shared(Local& queue) noexcept;
  /// The work that has waited longest in the queue.
  static Work* pop_oldest(Local& queue) noexcept;
  Work* steal(Local& thief) noexcept;

  /// Removes the work from wherever it is. False if it is not in a queue.
  bool take_back(Work& work, Local& likeliest) noexcept;
  /// Moves all work to `list`.
  void drain(List<Work>& list) noexcept;

  struct Survey {
    bool any_queued;
    unsigned taken;  // Changes whenever work is started.
  };
  /// This takes each lock in turn. So if it misses a push, the pusher sees what came before this.
  Survey survey() noexcept;

 private:
  static Work* taken_from(Local& queue, Work* work) noexcept;
  static Work* steal_from(Local& victim, Local& thief) noexcept;

  // Locks are taken in the order of their addresses.
  std::array<Local, 64> locals_;
  Local shared_;
  std::size_t count_;
};

}  // namespace mn::detail

#endif  // MN_SRC_WORK_QUEUES_H
