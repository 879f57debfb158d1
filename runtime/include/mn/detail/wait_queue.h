// Tasks that wait their turn at a semaphore or a channel, and can be canceled.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_WAIT_QUEUE_H
#define MN_DETAIL_WAIT_QUEUE_H

#include <mn/cancellation.h>
#include <mn/detail/list.h>
#include <mn/detail/spin_lock.h>
#include <mn/task.h>

#include <cstddef>
#include <memory>
#include <utility>

namespace mn::detail {

/// What the waits of one semaphore or channel keep alive.
struct Monitor {
  SpinLock lock;
};

/// A task's place in a queue. Whoever takes it out, under the monitor's lock, gives it its result:
/// so it is either served or canceled, and never both.
class Wait : public Link {
 public:
  /// Called without the lock, once the wait has been queued, and while its task is held.
  void listen(const CancellationToken& token) noexcept;

  TaskState& state;

 protected:
  Wait(TaskState& own, std::shared_ptr<Monitor> monitor) noexcept
      : state(own), monitor_(std::move(monitor)) {}
  ~Wait() { hook_.detach(); }

 private:
  friend class WaitQueue;

  struct Hook final : CancellationHook {
    explicit Hook(Wait& owner) noexcept
        : CancellationHook([](CancellationHook& self) { static_cast<Hook&>(self).wait.cancel(); }),
          wait(owner) {}
    Wait& wait;
  };

  void cancel() noexcept;

  std::shared_ptr<Monitor> monitor_;
  Hook hook_{*this};
  bool queued_ = false;
};

/// The state of a wait that gives a `T`.
template <class T>
struct WaitFor : TaskResult<T>, Wait {
  explicit WaitFor(std::shared_ptr<Monitor> monitor) noexcept
      : Wait(static_cast<TaskState&>(*this), std::move(monitor)) {}
};

/// Holds a monitor's lock. The waits that are ended meanwhile finish once it has been released.
class Turn {
 public:
  explicit Turn(Monitor& monitor) noexcept : monitor_(monitor) { monitor.lock.lock(); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    monitor_.lock.unlock();
    if (!ended_.empty()) finish_ended();
  }

 private:
  friend class WaitQueue;
  void finish_ended() noexcept;

  Monitor& monitor_;
  List<Wait> ended_;
};

/// First come, first served. Each member is called during a `Turn`.
class WaitQueue {
 public:
  /// A wait that is only for a result is pointless once its task has been dropped, and is skipped.
  enum class Purpose : bool { result, effect };
  explicit WaitQueue(Purpose purpose) noexcept : purpose_(purpose) {}

  void push(Wait& wait, Turn& turn) noexcept;
  /// The wait to serve next, or null.
  Wait* front(Turn& turn) noexcept { return waits_.empty() ? nullptr : first_wanted(turn); }

  /// Takes out a wait that has been given its result.
  static void end(Wait& wait, Turn& turn) noexcept {
    wait.unlink();
    wait.queued_ = false;
    turn.ended_.push_back(wait);
  }

  /// Fails every wait with `BrokenPromise`.
  void break_all(Turn& turn, const char* message) noexcept;

 private:
  Wait* first_wanted(Turn& turn) noexcept;

  List<Wait> waits_;
  std::size_t pushes_until_sweep_ = 0;
  Purpose purpose_;
};

template <class T>
Task<T> canceled_task() {
  return failed_task<T>(make_error<OperationCanceled>());
}

/// The task of a wait that has been queued.
template <class T>
Task<T> task_of(WaitFor<T>& wait, const CancellationToken& token) noexcept {
  if (token.can_be_canceled()) wait.listen(token);
  return Access::task<T>(&wait);
}

}  // namespace mn::detail

#endif  // MN_DETAIL_WAIT_QUEUE_H
