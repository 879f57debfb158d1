// Cancellation sources, tokens and callbacks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/cancellation.h>

#include <condition_variable>
#include <map>
#include <optional>
#include <thread>

#include "internal.h"

namespace mn {
namespace detail {

class CancellationState {
 public:
  ~CancellationState() {
    if (timer_) cancel_timer(*timer_);
  }

  bool canceled() const noexcept { return canceled_.load(std::memory_order_acquire); }

  /// Returns the callback's id, or 0, leaving `callback` as it is, if it is too late.
  std::uint64_t add(std::function<void()>& callback) {
    const std::lock_guard lock(mutex_);
    if (canceled()) return 0;
    callbacks_.emplace_hint(callbacks_.end(), ++last_id_, std::move(callback));
    return last_id_;
  }

  void remove(std::uint64_t id) noexcept {
    Callbacks::node_type removed;  // Destroyed after the lock is released: it is the user's.
    std::unique_lock lock(mutex_);
    removed = callbacks_.extract(id);
    if (canceling_thread_ != std::this_thread::get_id())
      callback_ended_.wait(lock, [&] { return running_id_ != id; });
  }

  void cancel() {
    std::exception_ptr first_error;
    std::unique_lock lock(mutex_);
    if (canceled_.exchange(true, std::memory_order_acq_rel)) return;
    if (timer_) cancel_timer(*timer_);
    canceling_thread_ = std::this_thread::get_id();
    while (!callbacks_.empty()) {
      auto newest = callbacks_.extract(std::prev(callbacks_.end()));
      running_id_ = newest.key();
      lock.unlock();
      auto error = catching(std::exchange(newest.mapped(), nullptr));
      if (!first_error) first_error = error;
      lock.lock();
      running_id_ = 0;
      callback_ended_.notify_all();
    }
    if (first_error) std::rethrow_exception(first_error);
  }

  void set_timer(Duration duration, std::function<void()> expire) {
    const std::lock_guard lock(mutex_);
    if (canceled()) return;
    if (timer_) cancel_timer(*timer_);
    timer_ = start_timer(duration, std::move(expire));
  }

  /// Only before the state is shared.
  void keep(CancellationRegistration link) { parents_.push_back(std::move(link)); }

 private:
  using Callbacks = std::map<std::uint64_t, std::function<void()>>;

  std::atomic<bool> canceled_{false};
  std::mutex mutex_;
  std::condition_variable callback_ended_;
  Callbacks callbacks_;
  std::uint64_t last_id_ = 0;
  std::uint64_t running_id_ = 0;
  std::thread::id canceling_thread_;
  std::optional<TimerId> timer_;
  std::vector<CancellationRegistration> parents_;
};

namespace {

/// Neither a parent nor a timer keeps a source alive.
auto canceler_of(std::weak_ptr<CancellationState> weak) {
  return [weak = std::move(weak)] {
    if (const auto state = weak.lock()) state->cancel();
  };
}

}  // namespace
}  // namespace detail

CancellationRegistration& CancellationRegistration::operator=(
    CancellationRegistration&& other) noexcept {
  if (this == &other) return *this;
  reset();
  state_ = std::move(other.state_);
  id_ = other.id_;
  return *this;
}

void CancellationRegistration::reset() noexcept {
  if (const auto state = std::move(state_)) state->remove(id_);
}

bool CancellationToken::is_canceled() const noexcept { return state_ && state_->canceled(); }

void CancellationToken::throw_if_canceled() const {
  if (is_canceled()) throw OperationCanceled();
}

CancellationRegistration CancellationToken::add_callback(std::function<void()> callback) const {
  CancellationRegistration registration;
  if (!state_) return registration;
  registration.id_ = state_->add(callback);
  if (registration.id_ != 0) {
    registration.state_ = state_;
  } else {
    callback();
  }
  return registration;
}

CancellationSource::CancellationSource() {
  token_.state_ = std::make_shared<detail::CancellationState>();
}

CancellationSource::CancellationSource(const std::vector<CancellationToken>& parents)
    : CancellationSource() {
  for (const CancellationToken& parent : parents)
    token_.state_->keep(parent.on_cancel(detail::canceler_of(token_.state_)));
}

void CancellationSource::cancel() const {
  const auto state = token_.state_;  // A callback may destroy this source.
  state->cancel();
}

void CancellationSource::cancel_after(Duration duration) const {
  token_.state_->set_timer(duration, [cancel = detail::canceler_of(token_.state_)] {
    detail::schedule(nullptr, [cancel] {
      if (const auto error = detail::catching(cancel)) detail::report_unobserved(error);
    });
  });
}

}  // namespace mn
