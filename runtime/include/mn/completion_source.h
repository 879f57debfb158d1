// A task that is finished by hand.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_COMPLETION_SOURCE_H
#define MN_COMPLETION_SOURCE_H

#include <mn/errors.h>
#include <mn/task.h>

#include <atomic>
#include <exception>
#include <type_traits>
#include <utility>

namespace mn {

/// The producer's side of a task. Copies are the same source, and any thread may use one. If the
/// last is destroyed with no result set, the task fails with `BrokenPromise`.
///
/// No continuation runs inside a setter, and the source may be destroyed as soon as its task is
/// seen to have finished, even if the setter has yet to return.
template <class T = void>
class TaskCompletionSource {
  struct NoValue {};
  using Value = std::conditional_t<std::is_void_v<T>, NoValue, T>;

 public:
  /// The task. There is only one, so this may be called only once.
  Task<T> task() const {
    if (shared().task_taken.exchange(true, std::memory_order_relaxed))
      detail::throw_misuse(
          "TaskCompletionSource::task() was called twice; for several consumers, call share() on "
          "the first task");
    return detail::Access::task<T>(&shared_->state);
  }

  // The `try_` forms return false if the task has been finished already, and the others throw
  // `std::logic_error`.

  bool try_set_result(Value value) const {
    return finish([&](auto& state) {
      state.set_error(detail::catching(
          [&] { state.value.emplace(std::in_place, std::forward<Value>(value)); }));
    });
  }
  template <class Void = T, std::enable_if_t<std::is_void_v<Void>, int> = 0>
  bool try_set_result() const {
    return finish([](auto& state) { state.value.emplace(std::in_place); });
  }
  bool try_set_exception(std::exception_ptr error) const {
    if (!error) detail::throw_misuse("set_exception needs an exception, and was given null");
    return finish([&](auto& state) { state.set_error(std::exchange(error, nullptr)); });
  }
  bool try_set_canceled() const {
    return try_set_exception(detail::make_error<OperationCanceled>());
  }

  void set_result(Value value) const { require(try_set_result(std::forward<Value>(value))); }
  template <class Void = T, std::enable_if_t<std::is_void_v<Void>, int> = 0>
  void set_result() const {
    require(try_set_result());
  }
  void set_exception(std::exception_ptr error) const {
    require(try_set_exception(std::move(error)));
  }
  void set_canceled() const { require(try_set_canceled()); }

 private:
  /// Counts the copies of the source, which hold one reference to the state between them.
  struct Sources {
    void add_ref() noexcept { copies.fetch_add(1, std::memory_order_relaxed); }
    void release() noexcept {
      if (copies.load(std::memory_order_acquire) != 1 &&
          copies.fetch_sub(1, std::memory_order_acq_rel) != 1)
        return;
      if (!task_taken.load(std::memory_order_relaxed)) state.release();
      if (!state.finished())
        state.break_promise("a TaskCompletionSource was destroyed without a result");
      state.release();
    }

    detail::TaskResult<T>& state;
    std::atomic<unsigned> copies{1};
    std::atomic<bool> task_taken{false};
  };

  struct State final : detail::TaskResult<T> {
    State() noexcept : detail::TaskResult<T>(2) {}
    Sources sources{*this};
  };

  Sources& shared() const {
    if (!shared_) detail::throw_misuse("this TaskCompletionSource was moved from");
    return *shared_;
  }

  template <class Store>
  bool finish(Store store) const {
    detail::TaskResult<T>& state = shared().state;
    if (!state.lock()) return false;
    store(state);
    state.finish_locked(detail::Dispatch::post);  // From here on, `*this` may be gone.
    return true;
  }

  static void require(bool first) {
    if (!first)
      detail::throw_misuse(
          "this TaskCompletionSource already has a result; where setters may race, use the try_ "
          "forms");
  }

  detail::Ref<Sources> shared_ = detail::Ref<Sources>::adopt(&(new State)->sources);
};

}  // namespace mn

#endif  // MN_COMPLETION_SOURCE_H
