// What a task that could not finish at once shares with whatever will finish it.
//
// States form a graph. Each knows what it awaits, which is how a deadlock is found, and who waits
// for it, which is how they are resumed and how a backtrace is made.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_STATE_H
#define MN_DETAIL_STATE_H

#include <mn/backtrace.h>
#include <mn/context.h>
#include <mn/detail/memory.h>
#include <mn/detail/ref.h>
#include <mn/errors.h>

#include <atomic>
#include <coroutine>
#include <cstddef>
#include <exception>
#include <optional>
#include <utility>

namespace mn::detail {

/// Whether a continuation may run inside the call that finishes a task.
enum class Dispatch : bool { post, may_inline };

/// A waiter's place in a task's ring. It has no virtual function, so that a debugger knows its
/// layout even if the runtime was built without debug information.
struct WaitLink {
  TaskState* dependent = nullptr;  // The task on whose behalf it waits, if there is one.
  WaitLink* older = nullptr;
  WaitLink* newer = nullptr;
};

/// Hears, once, that a task has finished.
class Waiter : public WaitLink {
 public:
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;

  /// Returns a state that is to be finished in turn, or null. Leaving that to the caller keeps the
  /// stack flat along a chain of combinators.
  virtual TaskState* notify(Dispatch dispatch) noexcept = 0;

 protected:
  explicit Waiter(TaskState* on_behalf_of) noexcept : WaitLink{on_behalf_of} {}
  ~Waiter() = default;
};

/// Is shown the tasks that another awaits.
class TaskVisitor {
 public:
  virtual void visit(TaskState& task) = 0;

 protected:
  ~TaskVisitor() = default;
};

class Resumption;

/// An await by another library's coroutine, or by a machine. Once this has been destroyed, the
/// handle will not be resumed, and is not being resumed on another thread.
class ForeignWait {
 public:
  ForeignWait() = default;
  ForeignWait(ForeignWait&& other) noexcept
      : resumption_(std::exchange(other.resumption_, nullptr)) {}
  ForeignWait& operator=(ForeignWait&&) = delete;
  ~ForeignWait() { end(false); }

  /// Resumes `handle` after `awaited`, or from the back of the queue if that is null. False, with
  /// nothing done, if it has finished already.
  bool begin(std::coroutine_handle<> handle, TaskState* awaited, bool on_this_context);

  /// The same for an awaiter that cannot tell when its coroutine is destroyed.
  static bool begin_unwatched(std::coroutine_handle<> handle, TaskState* awaited) {
    ForeignWait wait;
    const bool suspended = wait.begin(handle, awaited, true);
    wait.end(true);
    return suspended;
  }

  /// With `resumed`, it only lets go, and the handle may still be resumed.
  void end(bool resumed) noexcept {
    if (resumption_) withdraw(*std::exchange(resumption_, nullptr), resumed);
  }

 private:
  static void withdraw(Resumption& resumption, bool resumed) noexcept;

  Resumption* resumption_ = nullptr;
};

/// Made with one reference, the consumer's. The producer needs none: a state lasts until it has
/// finished, and has no reference.
class TaskState : public Recycled {
 public:
  TaskState() = default;
  TaskState(const TaskState&) = delete;
  TaskState& operator=(const TaskState&) = delete;
  virtual ~TaskState() = default;

  void add_ref() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept;

  // For the producer.

  void set_error(std::exception_ptr error) noexcept { error_ = std::move(error); }
  /// Publishes the result and tells the waiters.
  void finish(Dispatch dispatch) noexcept {
    lock();
    finish_locked(dispatch);
  }
  /// The same in two steps, for producers that race. `lock` is false if the task has finished.
  bool lock() noexcept {
    Phase seen = Phase::pending;
    return phase_.compare_exchange_strong(seen, Phase::locked, std::memory_order_acquire) ||
           (seen == Phase::locked && lock_after_others());
  }
  void finish_locked(Dispatch dispatch) noexcept;
  /// Sets `BrokenPromise`, which is not worth a report if nobody looks.
  void set_broken(const char* message) noexcept;
  void break_promise(const char* message) noexcept {
    set_broken(message);
    finish(Dispatch::post);
  }
  /// Whether nobody is left to take the result.
  bool abandoned() const noexcept { return references_.load(std::memory_order_acquire) == 0; }

  /// Records that the producer goes on once `awaited` has finished, and only on `context`. Either
  /// may be null. The producer keeps both alive until `end_wait`.
  void begin_wait(TaskState* awaited, const SynchronizationContext* context) noexcept {
    awaited_.store(awaited, std::memory_order_release);
    resumes_on_.store(context, std::memory_order_release);
  }
  void end_wait() noexcept;
  void set_site(const AsyncFrame& site) noexcept { site_ = site; }
  /// The producer will see the `AsyncLocal`s as they are on this thread now.
  void capture_flow() noexcept { flow_ = this_thread().flow; }
  void forget_flow() noexcept { flow_ = {}; }
  /// These bracket the time that the producer runs on this thread. Each may be repeated.
  void enter() noexcept;
  void leave() noexcept;

  // For consumers.

  bool finished() const noexcept {
    return phase_.load(std::memory_order_acquire) == Phase::finished;
  }
  /// False, with nothing added, if the task has finished.
  bool add_waiter(Waiter& waiter) noexcept;
  /// Adds a waiter that hears only after all the others have. Only before the state is shared.
  void add_last_waiter(Waiter& waiter) noexcept;
  /// False if it is too late: the waiter has been notified, or is about to be.
  bool remove_waiter(Waiter& waiter) noexcept;
  /// Tells a backtrace that `whole` cannot finish before this task, though it is not a waiter.
  void set_part_of(TaskState& whole) noexcept { part_of_.store(&whole, std::memory_order_release); }
  /// Blocks this thread until the task has finished, or throws `DeadlockError`.
  void block();

  /// For a `Task` that is itself the awaiter, and has no room for this.
  ForeignWait& direct_wait() noexcept { return direct_wait_; }
  /// `release`, for a `Task`.
  void release_task() noexcept;

  bool failed() const noexcept { return static_cast<bool>(error_); }
  /// The failure or null, for the only consumer.
  std::exception_ptr take_error() noexcept { return std::exchange(error_, nullptr); }
  /// The same, unless it `is_shared` with other consumers, who keep it.
  std::exception_ptr read_error(bool is_shared) noexcept;
  [[noreturn]] void rethrow(bool is_shared);

 protected:
  explicit TaskState(unsigned references) noexcept : references_(references) {}

  /// Holds the state's lock, under which it cannot finish. If it has finished, this is false.
  class Unfinished {
   public:
    explicit Unfinished(TaskState& state) noexcept : state_(state), held_(state.lock()) {}
    Unfinished(const Unfinished&) = delete;
    Unfinished& operator=(const Unfinished&) = delete;
    ~Unfinished() {
      if (held_) state_.phase_.store(Phase::pending, std::memory_order_release);
    }
    explicit operator bool() const noexcept { return held_; }

   private:
    TaskState& state_;
    bool held_;
  };

  TaskState* awaited() const noexcept { return awaited_.load(std::memory_order_acquire); }

 private:
  friend class Inspector;
  enum class Phase : unsigned char { pending, locked, finished };

  /// Shows the tasks that this one awaits, and returns how many of them must be stuck for it to be
  /// stuck too. Called with the state's lock held.
  virtual std::size_t list_awaited(TaskVisitor& visitor) const;
  /// The work that produces the result, if that may be in the pool's queues.
  virtual Work* producer() noexcept { return nullptr; }

  bool lock_after_others() noexcept;
  void destroy() noexcept;
  /// Turns the lock into the mark of a finished task, and returns the waiters in the order in which
  /// they are to hear, followed by `rest`.
  WaitLink* publish(WaitLink* rest) noexcept;

  std::atomic<unsigned> references_{1};
  std::atomic<Phase> phase_{Phase::pending};
  std::atomic<bool> observed_{false};
  bool oldest_hears_last_ = false;
  bool entered_ = false;

  WaitLink* waiters_ = nullptr;  // The oldest. Guarded by the state's lock.
  std::atomic<TaskState*> part_of_{nullptr};
  ForeignWait direct_wait_;

  // Written by the producer alone, and read by others only while it waits or once it has finished.
  std::exception_ptr error_;
  std::atomic<TaskState*> awaited_{nullptr};
  std::atomic<const SynchronizationContext*> resumes_on_{nullptr};
  AsyncFrame site_;

  // Between `enter` and `leave`, these hold what the thread had before.
  Ref<Flow> flow_;
  TaskState* interrupted_ = nullptr;
  int interrupted_calls_ = 0;
};

/// A result of any type, `void` and references included, as an object.
template <class T>
struct Box {
  template <class... Args>
  explicit Box(std::in_place_t, Args&&... args) : value(std::forward<Args>(args)...) {}
  T take() { return std::move(value); }
  const T& peek() const noexcept { return value; }

  T value;
};

template <class T>
struct Box<T&> {
  Box(std::in_place_t, T& target) noexcept : value(std::addressof(target)) {}
  T& take() const noexcept { return *value; }
  T& peek() const noexcept { return *value; }

  T* value;
};

template <>
struct Box<void> {
  explicit Box(std::in_place_t) noexcept {}
  void take() const noexcept {}
  void peek() const noexcept {}
};

/// Room for a result.
template <class T>
using Slot = std::optional<Box<T>>;

/// Moves the result out, and leaves the slot empty.
template <class T>
T take(Slot<T>& slot) {
  struct Clear {
    ~Clear() { target.reset(); }
    Slot<T>& target;
  } clear{slot};
  return slot->take();
}

/// Puts what `f` returns into the slot.
template <class T, class F>
void fill(Slot<T>& slot, F&& f) {
  if constexpr (std::is_void_v<T>) {
    std::forward<F>(f)();
    slot.emplace(std::in_place);
  } else {
    slot.emplace(std::in_place, std::forward<F>(f)());
  }
}

template <class T>
class TaskResult : public TaskState {
 public:
  using TaskState::TaskState;

  /// The result, for the only consumer.
  T take() {
    if (failed()) rethrow(false);
    return detail::take(value);
  }

  /// The result, for one consumer of many.
  decltype(auto) peek() {
    if (failed()) rethrow(true);
    return value->peek();
  }

  Slot<T> value;
};

}  // namespace mn::detail

#endif  // MN_DETAIL_STATE_H
