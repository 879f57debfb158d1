// Lazy sequences whose function may await.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_ASYNC_GENERATOR_H
#define MN_ASYNC_GENERATOR_H

#include <mn/detail/nested_generator.h>
#include <mn/task.h>

#include <atomic>
#include <coroutine>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace mn {

/// The values that an async function yields: `while (auto item = await(g.next())) use(*item);`
/// The function runs only as far as they are asked for.
template <class T>
class [[nodiscard]] AsyncGenerator {
 public:
  /// A value, or nothing at the end. For a generator of references it is a pointer.
  using Item = std::conditional_t<std::is_reference_v<T>, std::add_pointer_t<T>, std::optional<T>>;

  /// Each stretch from a `next()` to a `yield` produces one task, as a whole async function would.
  class promise_type : public detail::Promise<Item>, private detail::NestedGenerator {
    using Handle = std::coroutine_handle<promise_type>;

    struct Pause : std::suspend_always {
      void await_suspend(Handle handle) const noexcept { handle.promise().pause(); }
    };

   public:
    AsyncGenerator get_return_object() noexcept { return AsyncGenerator(this); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    Pause final_suspend() noexcept {
      ended_ = true;
      return {};
    }
    void return_void() noexcept { this->slot().emplace(std::in_place); }

    Pause yield_value(T&& value) {
      if constexpr (std::is_reference_v<T>) {
        this->slot().emplace(std::in_place, std::addressof(value));
      } else {
        this->slot().emplace(std::in_place, std::in_place, std::move(value));
      }
      return {};
    }

    template <class Same = T, std::enable_if_t<!std::is_reference_v<Same>, int> = 0>
    Pause yield_value(const std::remove_reference_t<T>& value) {
      this->slot().emplace(std::in_place, std::in_place, value);
      return {};
    }

    /// The function will never be resumed, but its frame still belongs to the generator.
    static void abandon(Handle handle) noexcept {
      promise_type& promise = handle.promise();
      promise.ended_ = true;
      detail::TaskState* state = promise.stop_producing()->dependent;
      promise.abandoned_ = detail::Ref(state);
      promise.let_go();
      state->break_promise("an async generator's context is gone");
    }

   private:
    friend AsyncGenerator;

    Task<Item> next() {
      if (shared_.load(std::memory_order_acquire))
        detail::throw_misuse("AsyncGenerator::next() was called before the last call had finished");
      if (ended_) return detail::Access::ready<Item>();
      shared_.store(true, std::memory_order_relaxed);
      Task<Item> task = this->make_task();
      const Nesting nesting;
      if (!nesting.is_deep() || !put_off()) Handle::from_promise(*this).resume();
      return task;
    }

    /// Leaves the step to the outermost `next`. False if there is no memory for that.
    bool put_off() noexcept {
      if (detail::catching([this] { this->suspend_at({})->dependent->leave(); })) return false;
      resume_later(Handle::from_promise(*this), *this->own_state());
      return true;
    }

    void pause() noexcept {
      if (detail::Activation* step = this->stop_producing()) {
        let_go();
        step->end();
      } else {
        shared_.store(false, std::memory_order_release);  // Still inside `next`.
      }
    }

    /// Called by the running function and by the generator. The last of them frees the frame.
    void let_go() noexcept {
      if (!shared_.load(std::memory_order_acquire) ||
          !shared_.exchange(false, std::memory_order_acq_rel))
        destroy(Handle::from_promise(*this));
    }

    // Both the generator and a `next()` in progress need the frame.
    std::atomic<bool> shared_{false};
    bool ended_ = false;
    detail::Ref<detail::TaskState> abandoned_;  // The frame's last awaiter still points into it.
  };

  /// An empty sequence.
  AsyncGenerator() = default;
  AsyncGenerator(AsyncGenerator&& other) noexcept
      : promise_(std::exchange(other.promise_, nullptr)) {}
  AsyncGenerator& operator=(AsyncGenerator other) noexcept {
    std::swap(promise_, other.promise_);
    return *this;
  }
  /// Ends the function's locals: now, or at its next `yield` if a `next()` is in progress.
  ~AsyncGenerator() {
    if (promise_) promise_->let_go();
  }

  /// Runs the function to its next value. The task of the call before must have finished.
  Task<Item> next() { return promise_ ? promise_->next() : detail::Access::ready<Item>(); }

 private:
  explicit AsyncGenerator(promise_type* promise) noexcept : promise_(promise) {}

  promise_type* promise_ = nullptr;
};

}  // namespace mn

#endif  // MN_ASYNC_GENERATOR_H
