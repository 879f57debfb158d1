// A limit on how many tasks do something at once.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SEMAPHORE_H
#define MN_SEMAPHORE_H

#include <mn/cancellation.h>
#include <mn/detail/wait_queue.h>
#include <mn/task.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace mn {

/// Permits, which are handed out first come, first served. Any thread may use one. If it is
/// destroyed, the waits fail with `BrokenPromise`, and the guards stay harmless.
class Semaphore {
  struct Permits;

 public:
  /// Holds a permit until it is destroyed or released, on any thread.
  class [[nodiscard]] Guard {
   public:
    Guard() = default;
    Guard(Guard&&) noexcept = default;
    Guard& operator=(Guard other) noexcept {
      permits_.swap(other.permits_);
      other.release();
      return *this;
    }
    ~Guard() { release(); }

    /// Whether it holds a permit.
    explicit operator bool() const noexcept { return permits_ != nullptr; }
    void release() noexcept {
      if (permits_) give_back(std::move(permits_));
    }

   private:
    friend Semaphore;
    explicit Guard(std::shared_ptr<Permits> permits) noexcept : permits_(std::move(permits)) {}

    std::shared_ptr<Permits> permits_;
  };

  /// Throws `std::invalid_argument` if `count` is negative.
  template <class Count, std::enable_if_t<std::is_convertible_v<Count, std::ptrdiff_t>, int> = 0>
  explicit Semaphore(Count count) : permits_(std::make_shared<Permits>()) {
    release(static_cast<std::ptrdiff_t>(count));
  }
  Semaphore(const Semaphore&) = delete;
  Semaphore& operator=(const Semaphore&) = delete;
  ~Semaphore() {
    detail::Turn turn(*permits_);
    permits_->waits.break_all(turn,
                              "a Semaphore or Mutex was destroyed while a task waited for it");
  }

  /// Waits for a permit. If it is canceled, it has taken none.
  Task<Guard> acquire(const CancellationToken& token = {}) {
    if (token.is_canceled()) return detail::canceled_task<Guard>();
    Waiting* wait = nullptr;
    {
      detail::Turn turn(*permits_);
      if (permits_->free > 0) {
        --permits_->free;
        return from_result(Guard(permits_));
      }
      wait = new Waiting(permits_);
      permits_->waits.push(*wait, turn);
    }
    return detail::task_of(*wait, token);
  }

  /// A permit, if one is free now.
  std::optional<Guard> try_acquire() noexcept {
    const detail::Turn turn(*permits_);
    if (permits_->free == 0) return std::nullopt;
    --permits_->free;
    return Guard(permits_);
  }

  /// Adds permits, beyond those that the guards give back.
  void release(std::ptrdiff_t count = 1) {
    if (count < 0) detail::throw_invalid("the count of an mn::Semaphore must not be negative");
    const std::shared_ptr<Permits> permits = permits_;
    detail::Turn turn(*permits);
    for (; count > 0 && permits->waits.front(turn); --count) serve(permits, turn);
    permits->free += count;
  }

  std::ptrdiff_t available() const noexcept {
    const detail::Turn turn(*permits_);
    return permits_->free;
  }

 private:
  using Waiting = detail::WaitFor<Guard>;

  struct Permits : detail::Monitor {
    std::ptrdiff_t free = 0;  // While there are any, nobody waits.
    detail::WaitQueue waits{detail::WaitQueue::Purpose::result};
  };

  /// Gives one permit to the first wait, or else to the store.
  static void serve(const std::shared_ptr<Permits>& permits, detail::Turn& turn) noexcept {
    if (detail::Wait* wait = permits->waits.front(turn)) {
      static_cast<Waiting*>(wait)->value.emplace(std::in_place, Guard(permits));
      detail::WaitQueue::end(*wait, turn);
    } else {
      ++permits->free;
    }
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): it must outlast the turn.
  static void give_back(std::shared_ptr<Permits> permits) noexcept {
    detail::Turn turn(*permits);
    serve(permits, turn);
  }

  std::shared_ptr<Permits> permits_;
};

}  // namespace mn

#endif  // MN_SEMAPHORE_H
