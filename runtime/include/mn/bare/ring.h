// A queue of fixed size that tasks and interrupt handlers share, with no lock.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_RING_H
#define MN_BARE_RING_H

#include <mn/detail/atomic.h>
#include <mn/lowered/slot.h>

namespace mn {
namespace bare {
namespace detail {

/// An item, or none.
template <class T>
class Maybe {
 public:
  Maybe() noexcept {}
  Maybe(Maybe&& other) noexcept { *this = std::move(other); }
  Maybe& operator=(Maybe&& other) noexcept {
    if (this != &other) other ? emplace(std::move(*other)) : reset();
    return *this;
  }
  ~Maybe() { reset(); }

  explicit operator bool() const noexcept { return has_value_; }
  bool has_value() const noexcept { return has_value_; }
  T& operator*() noexcept { return room_.get(); }
  const T& operator*() const noexcept { return room_.get(); }
  T* operator->() noexcept { return __builtin_addressof(**this); }
  const T* operator->() const noexcept { return __builtin_addressof(**this); }

  void emplace(T&& item) noexcept {
    reset();
    ::new (room_) T(std::move(item));
    has_value_ = true;
  }
  void reset() noexcept {
    if (std::exchange(has_value_, false)) room_.end();
  }

 private:
  mutable mnx::slot<T> room_;
  bool has_value_ = false;
};

/// A writer or a reader first claims a position, and then moves the item and changes its slot's
/// flag. Whoever interrupts it goes on to the next slot, or finds the queue full or empty. Nobody
/// waits for another.
template <class T, std::size_t Capacity>
class Ring {
 public:
  constexpr Ring() noexcept {}
  ~Ring() {
    for (std::size_t i = 0; i < Capacity; ++i)
      if (filled_[i].load()) items_[i].end();
  }

  std::size_t size() const noexcept {
    const std::size_t read = read_.load(), count = distance(read, written_.load());
    return count < Capacity ? count : Capacity;
  }
  bool can_push() const noexcept { return can_push_at(written_.load()); }
  bool can_pop() const noexcept { return can_pop_at(read_.load()); }

  /// On false, `item` is as it was.
  bool push(T&& item) noexcept {
    const std::size_t slot = claim(written_, [this](std::size_t at) { return can_push_at(at); });
    if (slot == Capacity) return false;
    ::new (items_[slot]) T(std::move(item));
    filled_[slot].store(true);
    return true;
  }

  bool pop(Maybe<T>& item) noexcept {
    const std::size_t slot = claim(read_, [this](std::size_t at) { return can_pop_at(at); });
    if (slot == Capacity) return false;
    item.emplace(items_[slot].take());
    items_[slot].end();
    filled_[slot].store(false);
    return true;
  }

 private:
  using Position = mn::detail::Atomic<std::size_t>;
  /// Positions wrap at a multiple of the capacity.
  static constexpr std::size_t wrap = ~std::size_t() / Capacity * Capacity;

  static std::size_t distance(std::size_t from, std::size_t to) noexcept {
    return to >= from ? to - from : wrap - from + to;
  }
  bool can_push_at(std::size_t at) const noexcept {
    return distance(read_.load(), at) < Capacity && !filled_[at % Capacity].load();
  }
  bool can_pop_at(std::size_t at) const noexcept {
    return at != written_.load() && filled_[at % Capacity].load();
  }

  /// Advances `position` if `is_free` allows. Gives the slot, or `Capacity`.
  template <class Test>
  static std::size_t claim(Position& position, Test is_free) noexcept {
    for (;;) {
      const std::size_t at = position.load();
      if (!is_free(at)) {
        if (position.load() == at) return Capacity;
      } else if (position.replace(at, at + 1 == wrap ? 0 : at + 1)) {
        return at % Capacity;
      }
    }
  }

  Position written_{0}, read_{0};
  mn::detail::Atomic<bool> filled_[Capacity] = {};
  mnx::slot<T> items_[Capacity] = {};
};

}  // namespace detail

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_RING_H
