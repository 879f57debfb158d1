// A queue that allocates only when it holds more than ever before.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_RING_H
#define MN_DETAIL_RING_H

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

namespace mn::detail {

template <class T>
class Ring {
 public:
  explicit Ring(std::size_t room) : cells_(std::make_unique<Cell[]>(room)), room_(room) {}

  std::size_t size() const noexcept { return size_; }
  T& front() noexcept { return *cells_[first_]; }

  /// If this throws, nothing has changed.
  template <class Value>
  void push(Value&& value) {
    if (size_ == room_) grow();
    at(size_).emplace(std::forward<Value>(value));
    ++size_;
  }

  void pop() noexcept {
    cells_[first_].reset();
    if (++first_ == room_) first_ = 0;
    --size_;
  }

 private:
  using Cell = std::optional<T>;

  Cell& at(std::size_t index) noexcept {
    index += first_;
    return cells_[index < room_ ? index : index - room_];
  }

  void grow() {
    auto larger = std::make_unique<Cell[]>(2 * room_);
    for (std::size_t i = 0; i < size_; ++i) larger[i].emplace(std::move_if_noexcept(*at(i)));
    cells_ = std::move(larger);
    room_ *= 2;
    first_ = 0;
  }

  std::unique_ptr<Cell[]> cells_;
  std::size_t room_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace mn::detail

#endif  // MN_DETAIL_RING_H
