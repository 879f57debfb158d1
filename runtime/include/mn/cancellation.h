// Asking work to stop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_CANCELLATION_H
#define MN_CANCELLATION_H

#include <mn/clock.h>
#include <mn/detail/list.h>
#include <mn/errors.h>

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace mn {

class CancellationToken;

namespace detail {

class CancellationState;

/// A callback that lives in its owner, so that attaching it cannot fail.
class CancellationHook : public Link {
 public:
  using Callback = void (*)(CancellationHook&);

  explicit CancellationHook(Callback callback) noexcept : callback_(callback) {}
  CancellationHook(const CancellationHook&) = delete;
  CancellationHook& operator=(const CancellationHook&) = delete;

  /// False, with nothing done, if the token has been canceled already.
  bool attach(const CancellationToken& token) noexcept;
  /// Afterwards the callback will not start, and is not running on any other thread. The owner
  /// calls this before it destroys anything that the callback uses.
  void detach() noexcept;

 protected:
  ~CancellationHook() = default;

 private:
  friend CancellationState;
  Callback callback_;
  std::shared_ptr<CancellationState> state_;
};

class CancellationCallback;

/// Whether the token was canceled by its own source's `cancel_after`.
bool has_timed_out(const CancellationToken& token) noexcept;

}  // namespace detail

/// Keeps a callback registered. Once it has been destroyed or reset, the callback will not start,
/// and is not running on any other thread.
class [[nodiscard]] CancellationRegistration {
 public:
  CancellationRegistration() = default;
  CancellationRegistration(CancellationRegistration&& other) noexcept
      : callback_(std::exchange(other.callback_, nullptr)) {}
  CancellationRegistration& operator=(CancellationRegistration other) noexcept {
    std::swap(callback_, other.callback_);
    other.reset();
    return *this;
  }
  ~CancellationRegistration() { reset(); }

  void reset() noexcept;

 private:
  friend CancellationToken;
  detail::CancellationCallback* callback_ = nullptr;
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
  friend detail::CancellationHook;
  friend bool detail::has_timed_out(const CancellationToken&) noexcept;

  CancellationRegistration add_callback(std::function<void()> callback) const;

  std::shared_ptr<detail::CancellationState> state_;
};

/// The side that asks. Copies are the same source, and any thread may use one.
class CancellationSource {
 public:
  CancellationSource();

  /// A source that is also canceled when any of `parents` is.
  explicit CancellationSource(const std::vector<CancellationToken>& parents)
      : CancellationSource() {
    for (const CancellationToken& parent : parents) link_to(parent);
  }
  template <class... Tokens>
  explicit CancellationSource(const CancellationToken& parent, const Tokens&... others)
      : CancellationSource() {
    link_to(parent);
    (link_to(others), ...);
  }

  // There is no move, so that no source is ever empty.
  CancellationSource(const CancellationSource&) = default;
  CancellationSource& operator=(const CancellationSource&) = default;
  ~CancellationSource() = default;

  CancellationToken token() const noexcept { return token_; }
  bool is_canceled() const noexcept { return token_.is_canceled(); }

  /// Calls every callback, the newest first, then rethrows the first exception that one threw.
  void cancel() const;

  /// Cancels when `duration` has passed: on the pool, or on the loop whose virtual time it is. A
  /// later call replaces an earlier one.
  void cancel_after(Duration duration) const;

 private:
  void link_to(const CancellationToken& parent) const;

  CancellationToken token_;
};

}  // namespace mn

#endif  // MN_CANCELLATION_H
