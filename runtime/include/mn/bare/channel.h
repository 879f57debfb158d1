// A queue from interrupt handlers and tasks to tasks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_CHANNEL_H
#define MN_BARE_CHANNEL_H

#include <mn/bare/ring.h>
#include <mn/bare/wait_queue.h>

namespace mn {
namespace bare {

/// Holds up to `Capacity` items, in order, for any number of writers and readers. All but `read`
/// and `write` may be called from an interrupt handler. Moving a `T` must not throw.
template <class T, std::size_t Capacity>
class Channel {
  static_assert(Capacity > 0, "a Channel needs room for at least one item");

  struct Read {
    detail::WaitQueue& queue() const noexcept { return channel.readers_; }
    bool possible() const noexcept { return channel.items_.can_pop(); }
    bool attempt() noexcept { return channel.take(item); }
    T result() noexcept { return std::move(*item); }

    Channel& channel;
    detail::Maybe<T> item;
  };

  struct Write {
    detail::WaitQueue& queue() const noexcept { return channel.writers_; }
    bool possible() const noexcept { return channel.items_.can_push(); }
    bool attempt() noexcept { return channel.try_write(std::move(item)); }
    void result() const noexcept {}

    Channel& channel;
    T item;
  };

 public:
  constexpr Channel() noexcept {}

  /// Await this for the oldest item. A read that loses a race has taken none.
  detail::Awaiter<detail::Queued<Read>> read() noexcept { return detail::queued(Read{*this, {}}); }
  /// Await this to add an item, once there is room.
  detail::Awaiter<detail::Queued<Write>> write(T item) {
    return detail::queued(Write{*this, std::move(item)});
  }

  /// False if the channel is full. The item is then as it was.
  bool try_write(T&& item) noexcept {
    if (!items_.push(std::move(item))) return false;
    readers_.post();
    return true;
  }
  bool try_write(const T& item) { return try_write(T(item)); }

  /// Gives something like an optional, which is false if the channel is empty.
  detail::Maybe<T> try_read() noexcept {
    detail::Maybe<T> item;
    take(item);
    return item;
  }
  bool try_read(T& item) {
    detail::Maybe<T> taken = try_read();
    if (taken) item = std::move(*taken);
    return taken.has_value();
  }

  std::size_t size() const noexcept { return items_.size(); }
  bool empty() const noexcept { return size() == 0; }
  bool full() const noexcept { return size() == Capacity; }
  static constexpr std::size_t capacity() noexcept { return Capacity; }

 private:
  bool take(detail::Maybe<T>& item) noexcept {
    if (!items_.pop(item)) return false;
    writers_.post();
    return true;
  }

  detail::WaitQueue readers_, writers_;
  detail::Ring<T, Capacity> items_;
};

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_CHANNEL_H
