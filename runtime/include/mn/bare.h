// Async functions for firmware: C++14, and no heap, threads, exceptions or RTTI. There is no
// library to link.
//
// A function takes its frame from the Arena among its parameters. Only Scheduler::tick may be
// called from an interrupt handler. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_H
#define MN_BARE_H

#include <mn/bare/arena.h>
#include <mn/keywords.h>

#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#if __STDC_HOSTED__ && defined(__unix__)
#include <cstdio>
#endif

#if __cplusplus >= 201703L
#define MN_BARE_NODISCARD [[nodiscard]]
#else
#define MN_BARE_NODISCARD
#endif

namespace mn {
namespace bare {

enum class Status : unsigned char {
  not_started,
  running,
  done,
  /// There was no room for the task's frame, or for that of a task which it awaited.
  out_of_storage,
};

template <class T = void>
class Task;

namespace detail {

/// Where there is nothing to print on, a debugger shows the reason as this function's argument.
[[noreturn, gnu::cold]] inline void stop(const char* reason) noexcept {
#if __STDC_HOSTED__ && defined(__unix__)
  std::fprintf(stderr, "movenext: %s\n", reason);
#else
  static_cast<void>(reason);
#endif
  __builtin_trap();
}

inline Arena* as_arena(Arena* arena) noexcept { return arena; }
inline std::nullptr_t as_arena(const volatile void*) noexcept { return nullptr; }

template <class... None>
Arena* find_arena() noexcept {
  static_assert(sizeof...(None) != 0,
                "an async function of mn::bare needs an mn::bare::Arena& parameter, for its frame");
  return nullptr;
}
template <class... Rest>
Arena* find_arena(Arena* arena, Rest...) noexcept {
  return arena;
}
template <class... Rest>
Arena* find_arena(std::nullptr_t, Rest... rest) noexcept {
  return find_arena(rest...);
}

/// What every promise here has.
struct PromiseBase {
  // Inlined, or GCC warns that a template does not match `operator delete`.
  template <class... Parameters>
  [[gnu::always_inline]] static void* operator new(std::size_t size,
                                                   Parameters&... parameters) noexcept {
    return find_arena(as_arena(__builtin_addressof(parameters))...)->allocate(size);
  }
  static void operator delete(void* frame) noexcept { Arena::deallocate(frame); }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  void unhandled_exception() const noexcept { __builtin_trap(); }
};

/// Owns a frame, or nothing if there was no room for one.
template <class Promise>
class Frame {
 public:
  Frame() = default;
  explicit Frame(Promise& promise) noexcept
      : handle_(std::coroutine_handle<Promise>::from_promise(promise)) {}
  Frame(Frame&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Frame& operator=(Frame other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Frame() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<Promise> get() const noexcept { return handle_; }

 private:
  std::coroutine_handle<Promise> handle_;
};

struct TaskPromiseBase : PromiseBase {
  struct Finish : std::suspend_always {
    template <class Promise>
    std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> self) const noexcept {
      TaskPromiseBase& promise = self.promise();
      if (!promise.returned) stop("an async function ended without returning a value");
      promise.status = Status::done;
      if (!promise.parent) return std::noop_coroutine();
      return promise.parent->handle;
    }
  };

  /// Either of two tasks may be destroyed while one awaits the other.
  ~TaskPromiseBase() {
    if (parent) parent->awaited = nullptr;
    if (awaited) awaited->parent = nullptr;
  }

  Finish final_suspend() const noexcept { return {}; }

  /// With no exception to throw, a task that can't go on stops, and so do those that await it.
  void run_out() noexcept {
    for (TaskPromiseBase* task = this; task; task = task->parent)
      task->status = Status::out_of_storage;
  }

  TaskPromiseBase* parent = nullptr;
  TaskPromiseBase* awaited = nullptr;
  std::coroutine_handle<> handle;
  Status status = Status::not_started;
  bool returned = false;
};

template <class T>
struct TaskPromise : TaskPromiseBase {
  TaskPromise() noexcept {}
  ~TaskPromise() {
    if (returned) value.~T();
  }

  template <class Value = T, std::enable_if_t<std::is_convertible<Value, T>::value, int> = 0>
  void return_value(Value&& result) {
    new (__builtin_addressof(value)) T(std::forward<Value>(result));
    returned = true;
  }
  T take() { return std::move(value); }

  union {
    T value;
  };
};

template <>
struct TaskPromise<void> : TaskPromiseBase {
  void return_void() noexcept { returned = true; }
  void take() const noexcept {}
};

/// A member of a circular list, which leaves it when it is destroyed. A copy is in no list.
class Link {
 public:
  Link() = default;
  Link(const Link&) noexcept {}
  Link& operator=(const Link&) = delete;
  ~Link() { unlink(); }

  bool alone() const noexcept { return next_ == this; }
  Link& next() const noexcept { return *next_; }

  void move_before(Link& other) noexcept {
    unlink();
    previous_ = std::exchange(other.previous_, this);
    previous_->next_ = this;
    next_ = &other;
  }

  void unlink() noexcept {
    previous_->next_ = next_;
    next_->previous_ = previous_;
    previous_ = next_ = this;
  }

 private:
  Link* previous_ = this;
  Link* next_ = this;
};

struct Sleeper : Link {
  bool (*is_due)(Sleeper&) = nullptr;
  std::coroutine_handle<> handle;
};

/// Suspends until `Condition` holds.
template <class Condition>
class MN_BARE_NODISCARD Until : Sleeper {
 public:
  Until(Link& sleepers, Condition condition, bool always_suspend)
      : sleepers_(sleepers), condition_(std::move(condition)), always_suspend_(always_suspend) {}

  bool await_ready() { return !always_suspend_ && condition_(); }
  void await_suspend(std::coroutine_handle<> suspended) noexcept {
    is_due = [](Sleeper& self) -> bool { return static_cast<Until&>(self).condition_(); };
    handle = suspended;
    move_before(sleepers_);
  }
  void await_resume() const noexcept {}

 private:
  Link& sleepers_;
  Condition condition_;
  bool always_suspend_;
};

}  // namespace detail

/// A function that starts when it is awaited or `start`ed. Destroying the task stops it, runs the
/// destructors of its locals, and frees its frame.
template <class T>
class MN_BARE_NODISCARD Task {
 public:
  struct promise_type : detail::TaskPromise<T> {
    Task get_return_object() noexcept { return Task(*this); }
    static Task get_return_object_on_allocation_failure() noexcept { return {}; }
  };

  /// A task with no frame, whose status is `out_of_storage`.
  Task() = default;

#ifdef MN_EDITOR
  template <class Value, std::enable_if_t<std::is_convertible<Value, T>::value, int> = 0>
  Task(Value&& value);
#endif

  Status status() const noexcept {
    return frame_.get() ? frame_.get().promise().status : Status::out_of_storage;
  }
  /// False if the task has run out of storage.
  explicit operator bool() const noexcept { return status() != Status::out_of_storage; }

  /// Runs the function to its first suspension, unless it has started already.
  Status start() {
    if (status() == Status::not_started) {
      frame_.get().promise().status = Status::running;
      frame_.get().resume();
    }
    return status();
  }

  /// Moves the result out. The status must be `done`.
  T result() {
    if (status() != Status::done) detail::stop("result() was called on a task that is not done");
    return frame_.get().promise().take();
  }

  // Only another task can await one. Awaiting it consumes it.
  bool await_ready() { return start() == Status::done; }
  template <class Promise>
  void await_suspend(std::coroutine_handle<Promise> handle) noexcept {
    detail::TaskPromiseBase& parent = handle.promise();
    if (!*this) return parent.run_out();
    frame_.get().promise().parent = &parent;
    parent.awaited = &frame_.get().promise();
    parent.handle = handle;
  }
  T await_resume() { return Task(std::move(*this)).result(); }

 private:
  explicit Task(promise_type& promise) noexcept : frame_(promise) {}

  detail::Frame<promise_type> frame_;
};

/// The values that a function yields, each as a `const T&`.
template <class T>
class MN_BARE_NODISCARD Generator {
 public:
  struct promise_type : detail::PromiseBase {
    Generator get_return_object() noexcept { return Generator(*this); }
    static Generator get_return_object_on_allocation_failure() noexcept {
      Generator failed;
      failed.unnoticed_shortage_ = true;
      return failed;
    }
    std::suspend_always final_suspend() const noexcept { return {}; }
    void return_void() const noexcept {}
    std::suspend_always yield_value(const T& value) noexcept {
      current = __builtin_addressof(value);
      return {};
    }
    template <class Operand>
    void await_transform(Operand&&) = delete;

    const T* current = nullptr;
  };

  /// Enough for a range-for.
  class Cursor {
   public:
    const T& operator*() const noexcept { return *handle_.promise().current; }
    void operator++() { handle_.resume(); }
    bool operator!=(const Cursor&) const noexcept { return handle_ && !handle_.done(); }

   private:
    friend Generator;
    explicit Cursor(std::coroutine_handle<promise_type> handle) noexcept : handle_(handle) {}
    std::coroutine_handle<promise_type> handle_;
  };

  Generator() = default;

  /// False if there was no room for the frame. Once that has been seen, the sequence is empty.
  explicit operator bool() const noexcept {
    unnoticed_shortage_ = false;
    return static_cast<bool>(frame_.get());
  }

  Cursor begin() {
    if (unnoticed_shortage_) detail::stop("the arena had no room for a generator's frame");
    const auto handle = frame_.get();
    if (handle && !handle.done() && !handle.promise().current) handle.resume();
    return Cursor(handle);
  }
  Cursor end() const noexcept { return Cursor(nullptr); }

 private:
  explicit Generator(promise_type& promise) noexcept : frame_(promise) {}

  detail::Frame<promise_type> frame_;
  mutable bool unnoticed_shortage_ = false;
};

/// Keeps time in ticks, and resumes the tasks that wait for them, or for a condition.
class Scheduler {
 public:
  /// The count may wrap around.
  using Ticks = std::uint32_t;

  Scheduler() = default;
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  /// Advances time. Call it from one place only, which may be an interrupt handler.
  void tick(Ticks count = 1) noexcept { now_ = now_ + count; }
  Ticks now() const noexcept { return now_; }

  /// Gives one turn to each task that is due, in the order in which they began to wait. Returns
  /// false if none was, so that the processor may sleep until the next interrupt.
  bool poll() {
    detail::Link unvisited;
    while (!sleepers_.alone()) sleepers_.next().move_before(unvisited);
    detail::Link not_due;  // These stay ahead of the tasks that wait again during this call.
    bool any = false;
    while (!unvisited.alone()) {
      auto& sleeper = static_cast<detail::Sleeper&>(unvisited.next());
      if (sleeper.is_due(sleeper)) {
        any = true;
        sleeper.unlink();
        sleeper.handle.resume();
      } else {
        sleeper.move_before(not_due);
      }
    }
    detail::Link& first = sleepers_.next();
    while (!not_due.alone()) not_due.next().move_before(first);
    return any;
  }

  /// Await this to wait for `ticks` ticks. With 0, it lets the other tasks have a turn.
  auto sleep(Ticks ticks) noexcept {
    auto elapsed = [this, start = now(), ticks] { return Ticks(now() - start) >= ticks; };
    return detail::Until<decltype(elapsed)>(sleepers_, elapsed, true);
  }

  /// Await this to wait until `condition()` is true. It is tried at once, then at each `poll`.
  template <class Condition>
  detail::Until<Condition> until(Condition condition) {
    return {sleepers_, std::move(condition), false};
  }

 private:
  volatile Ticks now_ = 0;
  detail::Link sleepers_;
};

}  // namespace bare
}  // namespace mn

#undef MN_BARE_NODISCARD

#endif  // MN_BARE_H
