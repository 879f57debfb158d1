// A queue between tasks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_CHANNEL_H
#define MN_CHANNEL_H

#include <mn/cancellation.h>
#include <mn/detail/ring.h>
#include <mn/detail/wait_queue.h>
#include <mn/errors.h>
#include <mn/task.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

/// Each member is called during a turn. Readers wait only while there are no items, and writers
/// only while there is no room.
template <class T>
struct ChannelState : Monitor {
  using Item = std::optional<T>;
  using Reader = WaitFor<Item>;
  struct Writer final : WaitFor<void> {
    Writer(std::shared_ptr<Monitor> monitor, T&& offered)
        : WaitFor<void>(std::move(monitor)), item(std::move(offered)) {}
    T item;
  };

  ChannelState(std::size_t most, std::size_t room) : capacity(most), items(room) {}

  /// False, with the value untouched, if there is no room.
  template <class Value>
  bool put(Value&& value, Turn& turn) {
    if (Wait* reader = readers.front(turn)) {
      static_cast<Reader*>(reader)->value.emplace(std::in_place, std::in_place,
                                                  std::forward<Value>(value));
      WaitQueue::end(*reader, turn);
      return true;
    }
    if (items.size() == capacity) return false;
    items.push(std::forward<Value>(value));
    return true;
  }

  /// Gives `make(item)` for the first item, and then removes that.
  template <class Make>
  auto take(Turn& turn, Make make) {
    auto result = make(std::move(items.front()));
    items.pop();
    admit_writer(turn);
    return result;
  }

  void admit_writer(Turn& turn) noexcept {
    while (items.size() < capacity) {
      auto* writer = static_cast<Writer*>(writers.front(turn));
      if (!writer) return;
      writer->set_error(catching([&] {
        items.push(std::move(writer->item));
        writer->value.emplace(std::in_place);
      }));
      WaitQueue::end(*writer, turn);
    }
  }

  void close(std::exception_ptr failure, Turn& turn) noexcept {
    closed = true;
    error = std::move(failure);
    while (auto* reader = static_cast<Reader*>(readers.front(turn))) {
      if (!error) reader->value.emplace(std::in_place);
      reader->set_error(error);
      WaitQueue::end(*reader, turn);
    }
    while (Wait* writer = writers.front(turn)) {
      writer->state.set_error(make_error<ChannelClosed>());
      WaitQueue::end(*writer, turn);
    }
  }

  const std::size_t capacity;
  Ring<T> items;
  WaitQueue readers{WaitQueue::Purpose::result};
  WaitQueue writers{WaitQueue::Purpose::effect};
  bool closed = false;
  std::exception_ptr error;
};

}  // namespace detail

/// Carries items from any number of writers to any number of readers, in order. Copies are the same
/// channel, and any thread may use one. If the last is destroyed, the waits fail with
/// `BrokenPromise`.
template <class T>
class Channel {
  static_assert(std::is_object_v<T>, "a Channel holds objects; send a pointer, not a reference");
  using State = detail::ChannelState<T>;
  using Item = std::optional<T>;

 public:
  /// A channel with no limit, whose writes never wait.
  Channel() : Channel(SIZE_MAX, 4096) {}

  /// One that holds at most `capacity` items. Throws `std::invalid_argument` if that is below 1.
  template <class Count, std::enable_if_t<std::is_convertible_v<Count, std::size_t>, int> = 0>
  explicit Channel(Count capacity)
      : Channel(capacity > 0 ? static_cast<std::size_t>(capacity) : 0, 1 << 20) {}

  // There is no move, so that no channel is ever empty.
  Channel(const Channel&) = default;
  Channel& operator=(const Channel&) = default;
  ~Channel() = default;

  /// Waits for room. It fails with `ChannelClosed` if the channel is closed first. If it fails or
  /// is canceled, the item has not been written.
  Task<> write(T item, const CancellationToken& token = {}) const {
    if (token.is_canceled()) return detail::canceled_task<void>();
    typename State::Writer* wait = nullptr;
    {
      detail::Turn turn(state());
      if (state().closed) return detail::failed_task<void>(detail::make_error<ChannelClosed>());
      if (state().put(std::move(item), turn)) return completed_task();
      // NOLINTNEXTLINE(bugprone-use-after-move): `put` has refused it.
      wait = new typename State::Writer(owner_->state, std::move(item));
      state().writers.push(*wait, turn);
    }
    return detail::task_of<void>(*wait, token);
  }

  /// Waits for an item. Once the channel is closed and empty, it gives nothing, or throws what
  /// `close` was given. If it is canceled, it has taken no item.
  Task<Item> read(const CancellationToken& token = {}) const {
    if (token.is_canceled()) return detail::canceled_task<Item>();
    typename State::Reader* wait = nullptr;
    {
      detail::Turn turn(state());
      if (state().items.size() > 0)
        return state().take(turn, [](T&& item) {
          return detail::Access::ready<Item>(std::in_place, std::move(item));
        });
      if (state().error) return detail::failed_task<Item>(state().error);
      if (state().closed) return detail::Access::ready<Item>();
      wait = new typename State::Reader(owner_->state);
      state().readers.push(*wait, turn);
    }
    return detail::task_of(*wait, token);
  }

  /// False, with the item untouched, if the channel is full or closed.
  bool try_write(T&& item) const { return offer(std::move(item)); }
  bool try_write(const T& item) const { return offer(item); }

  /// An item, if there is one now.
  Item try_read() const {
    detail::Turn turn(state());
    if (state().items.size() == 0) return std::nullopt;
    return state().take(turn, [](T&& item) { return Item(std::in_place, std::move(item)); });
  }

  /// Ends the writing. What has been written can still be read. False if it was closed already.
  bool close(std::exception_ptr error = nullptr) const noexcept {
    detail::Turn turn(state());
    if (state().closed) return false;
    state().close(std::move(error), turn);
    return true;
  }

  bool is_closed() const noexcept {
    const detail::Turn turn(state());
    return state().closed;
  }

  /// How many items it holds now.
  std::size_t size() const noexcept {
    const detail::Turn turn(state());
    return state().items.size();
  }

 private:
  /// What the copies share. The waits share only the state, so that they cannot keep this alive.
  struct Owner {
    explicit Owner(std::shared_ptr<State> owned) noexcept : state(std::move(owned)) {}
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() {
      detail::Turn turn(*state);
      state->readers.break_all(turn, "a Channel was destroyed while a task waited to read");
      state->writers.break_all(turn, "a Channel was destroyed while a task waited to write");
    }

    std::shared_ptr<State> state;
  };

  /// It starts with room for its capacity, or for as much of that as fits in `bytes`.
  Channel(std::size_t capacity, std::size_t bytes) {
    if (capacity == 0) detail::throw_invalid("the capacity of an mn::Channel must be at least 1");
    const std::size_t room = 1 + bytes / sizeof(Item);
    owner_ = std::make_shared<Owner>(
        std::make_shared<State>(capacity, capacity < room ? capacity : room));
  }

  State& state() const noexcept { return *owner_->state; }

  template <class Value>
  bool offer(Value&& item) const {
    detail::Turn turn(state());
    return !state().closed && state().put(std::forward<Value>(item), turn);
  }

  std::shared_ptr<Owner> owner_;
};

}  // namespace mn

#endif  // MN_CHANNEL_H
