// Asking work to stop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_CANCELLATION_H
#define MN_CANCELLATION_H

#include <mn/errors.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace mn {

/// Any `std::chrono` duration converts to this, without overflow.
using Duration = std::chrono::duration<double>;

namespace detail {
class CancellationState;
}  // namespace detail

/// Keeps a callback registered. Once it has been destroyed or reset, the callback will not start,
/// and is not running on any other thread.
class [[nodiscard]] CancellationRegistration {
 public:
  CancellationRegistration() = default;
  CancellationRegistration(CancellationRegistration&&) noexcept = default;
  CancellationRegistration& operator=(CancellationRegistration&& other) noexcept;
  ~CancellationRegistration() { reset(); }

  void reset() noexcept;

 private:
  friend class CancellationToken;
  std::shared_ptr<detail::CancellationState> state_;
  std::uint64_t id_ = 0;
};

/// The side that is asked to stop. A default token is never canceled.
class CancellationToken {
 public:
  CancellationToken() = default;

  bool can_be_canceled() const noexcept { return state_ != nullptr; }
  bool is_canceled() const noexcept;
  /// Throws `OperationCanceled`.
  void throw_if_canceled() const;

  /// Calls `f` inside `cancel()`, or now if that has happened already.
  template <class F>
  CancellationRegistration on_cancel(F f) const {
    if constexpr (std::is_copy_constructible_v<F>) {
      return add_callback(std::move(f));
    } else {
      return add_callback([shared = std::make_shared<F>(std::move(f))] { (*shared)(); });
    }
  }

 private:
  friend class CancellationSource;
  CancellationRegistration add_callback(std::function<void()> callback) const;

  std::shared_ptr<detail::CancellationState> state_;
};

/// The side that asks. Copies are the same source, and any thread may use one.
class CancellationSource {
 public:
  CancellationSource();

  /// A source that is also canceled when any of `parents` is.
  explicit CancellationSource(const std::vector<CancellationToken>& parents);
  template <class... Tokens>
  explicit CancellationSource(const CancellationToken& parent, const Tokens&... others)
      : CancellationSource(std::vector<CancellationToken>{parent, others...}) {}

  // There is no move, so that no source is ever empty.
  CancellationSource(const CancellationSource&) = default;
  CancellationSource& operator=(const CancellationSource&) = default;
  ~CancellationSource() = default;

  CancellationToken token() const noexcept { return token_; }
  bool is_canceled() const noexcept { return token_.is_canceled(); }

  /// Calls every callback, the newest first, then rethrows the first exception that one threw.
  void cancel() const;

  /// Cancels on the pool when `duration` has passed. A later call replaces an earlier one.
  void cancel_after(Duration duration) const;

 private:
  CancellationToken token_;
};

}  // namespace mn

#endif  // MN_CANCELLATION_H
