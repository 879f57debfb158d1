// What a task that could not finish at once shares with whatever will finish it.
//
// States form a graph. Each knows what it awaits, which is how a deadlock is found, and who waits
// for it, which is how they are resumed and how a backtrace is made. SPDX-License-Identifier:
// Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_STATE_H
#define MN_DETAIL_STATE_H

#include <mn/backtrace.h>
#include <mn/context.h>
#include <mn/errors.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <optional>
#include <utility>
#include <vector>

// For what an async function calls on its frame. A frame whose address stays unseen costs nothing.
#ifdef __OPTIMIZE__
#define MN_FAST_PATH [[gnu::always_inline]]
#else
#define MN_FAST_PATH
#endif

namespace mn::detail {

class TaskState;

/// Whether a continuation may run inside the call that finishes a task.
enum class Dispatch : bool { post, may_inline };

/// A waiter's place in a task's list. It has no virtual function, so that a debugger knows its
/// layout even if the runtime was built without debug information.
struct WaitLink {
  TaskState* dependent = nullptr;  // The task on whose behalf it waits, if there is one.
  WaitLink* next = nullptr;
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

/// A counted reference to a state.
template <class State>
class Ref {
 public:
  Ref() = default;
  explicit Ref(State* state) noexcept : state_(state) {
    if (state_) state_->add_ref();
  }
  Ref(const Ref& other) noexcept : Ref(other.state_) {}
  Ref(Ref&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~Ref() {
    if (state_) state_->release();
  }

  State* get() const noexcept { return state_; }
  /// Hands the reference over to the caller.
  State* detach() noexcept { return std::exchange(state_, nullptr); }
  State* operator->() const noexcept { return state_; }
  explicit operator bool() const noexcept { return state_ != nullptr; }

 private:
  State* state_ = nullptr;
};

/// Made with one reference, the producer's, which `finish` gives up.
class TaskState {
 public:
  TaskState() = default;
  TaskState(const TaskState&) = delete;
  TaskState& operator=(const TaskState&) = delete;

  void add_ref() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept;

  // For the producer.

  void set_error(std::exception_ptr error) noexcept { error_ = std::move(error); }
  /// Publishes the result and tells the waiters.
  void finish(Dispatch dispatch) noexcept;
  /// Finishes with `BrokenPromise`, which is not worth a report if nobody looks.
  void break_promise(const char* message) noexcept;

  /// Records that the producer goes on once `awaited` has finished, and only on `context`. Either
  /// may be null. The producer keeps both alive until `end_wait`.
  void begin_wait(TaskState* awaited, const SynchronizationContext* context) noexcept;
  void end_wait() noexcept;
  void set_site(const AsyncFrame& site) noexcept { site_ = site; }
  /// These bracket the time that the producer runs on this thread.
  void enter() noexcept;
  void leave() noexcept;

  // For consumers.

  bool finished() const noexcept { return finished_.load(std::memory_order_acquire); }
  /// False, with nothing added, if the task has finished.
  bool add_waiter(Waiter& waiter) noexcept;
  /// False if it is too late: the waiter has been notified, or is about to be.
  bool remove_waiter(Waiter& waiter) noexcept;
  /// Blocks this thread until the task has finished, or throws `DeadlockError`.
  void block();

  bool failed() const noexcept { return static_cast<bool>(error_); }
  /// The failure or null, for the only consumer.
  std::exception_ptr take_error() noexcept { return std::exchange(error_, nullptr); }
  /// Throws the failure, for one consumer of many.
  [[noreturn]] void rethrow_shared();

 protected:
  virtual ~TaskState() = default;

  /// Lists the tasks that this one awaits, and returns how many of them must be stuck for it to be
  /// stuck too. Called with the state's lock held.
  virtual std::size_t list_awaited(std::vector<TaskState*>& awaited) const {
    if (awaited_) awaited.push_back(awaited_);
    return 1;
  }

 private:
  friend class Inspector;
  friend class ThreadPool;

  /// Marks the task finished, gives up the producer's reference, and returns the waiters in the
  /// order in which they came, followed by `rest`.
  WaitLink* publish(WaitLink* rest) noexcept;

  std::atomic<unsigned> references_{1};
  std::atomic<bool> finished_{false};
  std::atomic<bool> observed_{false};

  // Guarded by the state's lock.
  bool blocks_a_thread_ = false;
  WaitLink* waiters_ = nullptr;
  TaskState* awaited_ = nullptr;
  const SynchronizationContext* resumes_on_ = nullptr;

  // Written by the producer alone, and read by others only while it waits or once it has finished.
  std::exception_ptr error_;
  AsyncFrame site_;
  TaskState* interrupted_ = nullptr;  // What this thread was running before `enter`.

  Work* queued_producer_ = nullptr;  // Guarded by the pool's lock.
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
  /// The result, for the only consumer.
  T take() {
    if (failed()) std::rethrow_exception(take_error());
    return detail::take(value);
  }

  /// The result, for one consumer of many.
  decltype(auto) peek() {
    if (failed()) rethrow_shared();
    return value->peek();
  }

  Slot<T> value;
};

}  // namespace mn::detail

#endif  // MN_DETAIL_STATE_H
