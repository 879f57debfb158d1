// Cancellation sources, tokens and callbacks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/cancellation.h>
#include <mn/detail/memory.h>

#include <condition_variable>
#include <mutex>

#include "process.h"

namespace mn {
namespace detail {

using CancellationPtr = std::shared_ptr<CancellationState>;

/// A source's place among its parent's hooks. It has no callback, and does not keep it alive.
struct ParentLink final : CancellationHook {
  ParentLink(const CancellationPtr& source, ParentLink* others) noexcept
      : CancellationHook(nullptr), child(source), next_of_child(others) {}

  std::weak_ptr<CancellationState> child;
  ParentLink* next_of_child;
};

class CancellationCallback final : public CancellationHook {
 public:
  explicit CancellationCallback(std::function<void()> function) noexcept
      : CancellationHook(call), function_(std::move(function)) {}

  /// The function may destroy its own registration.
  static void call(CancellationHook& hook) {
    auto& self = static_cast<CancellationCallback&>(hook);
    const FlowScope scope(std::move(self.flow_));
    std::exchange(self.function_, nullptr)();
  }

 private:
  std::function<void()> function_;
  Ref<Flow> flow_ = this_thread().flow;
};

/// The timer of `cancel_after`. It does not keep its source alive.
class Deadline final : public Timer, Work {
 public:
  explicit Deadline(const CancellationPtr& source) : source_(source) {}

  static void begin(const std::shared_ptr<Deadline>& deadline, Duration duration) noexcept {
    deadline->while_pending_ = deadline;
    deadline->start(duration);
  }

  void stop() noexcept {
    if (cancel()) drop();
  }

 private:
  void expire() noexcept override { loop() ? run() : process().pool.post(*this); }
  void abandon() noexcept override { drop(); }
  void run() noexcept override;
  void drop() noexcept override { const auto last = std::move(while_pending_); }

  std::weak_ptr<CancellationState> source_;
  std::shared_ptr<Deadline> while_pending_;
};

class CancellationState {
 public:
  enum class Cause : unsigned char { none, request, deadline };

  CancellationState() = default;
  CancellationState(const CancellationState&) = delete;
  CancellationState& operator=(const CancellationState&) = delete;

  /// A link may hold the last reference to its parent, and so on up, so they end one at a time.
  ~CancellationState() {
    if (deadline_) deadline_->stop();
    ThreadData& thread = thread_data();
    while (ParentLink* link = parents_)
      parents_ = std::exchange(link->next_of_child, std::exchange(thread.doomed_links, link));
    if (std::exchange(thread.deleting_links, true)) return;
    while (const std::unique_ptr<ParentLink> link{thread.doomed_links}) {
      thread.doomed_links = link->next_of_child;
      link->detach();
    }
    thread.deleting_links = false;
  }

  Cause cause() const noexcept { return cause_.load(std::memory_order_acquire); }

  static bool add(const CancellationPtr& state, CancellationHook& hook) noexcept {
    const std::lock_guard lock(state->mutex_);
    if (state->cause() != Cause::none) return false;
    hook.state_ = state;
    state->hooks_.push_back(hook);
    return true;
  }

  void remove(CancellationHook& hook) noexcept {
    std::unique_lock lock(mutex_);
    if (hook.next) return hook.unlink();
    if (canceling_thread_ != &this_thread())
      callback_ended_.wait(lock, [&] { return running_ != &hook; });
  }

  /// Goes down through linked sources as a recursion would, with the way back kept in them.
  static void cancel(CancellationPtr state, Cause cause) {
    if (!state->begin_canceling(cause)) return;
    std::exception_ptr first_error;
    while (state) {
      if (CancellationPtr child = state->call_hooks(first_error); !child) {
        state = CancellationPtr(std::move(state->canceled_by_));
      } else if (child->begin_canceling(Cause::request)) {
        child->canceled_by_ = std::exchange(state, child);
      }
    }
    if (first_error) std::rethrow_exception(first_error);
  }

  static void set_deadline(const CancellationPtr& state, Duration duration) {
    const auto deadline = std::make_shared<Deadline>(state);
    const std::lock_guard lock(state->mutex_);
    if (state->cause() != Cause::none) return;
    if (const auto earlier = std::exchange(state->deadline_, deadline)) earlier->stop();
    Deadline::begin(deadline, duration);
  }

  /// Only before the state is shared.
  static void link(const CancellationPtr& state, const CancellationToken& parent) {
    state->parents_ = new ParentLink(state, state->parents_);
    if (!state->parents_->attach(parent)) cancel(state, Cause::request);
  }

 private:
  bool begin_canceling(Cause cause) noexcept {
    const std::lock_guard lock(mutex_);
    if (this->cause() != Cause::none) return false;
    cause_.store(cause, std::memory_order_release);
    if (deadline_) deadline_->stop();
    canceling_thread_ = &this_thread();
    return true;
  }

  /// Calls hooks, the newest first, until one leads to a linked source. Returns that.
  CancellationPtr call_hooks(std::exception_ptr& first_error) noexcept {
    std::unique_lock lock(mutex_);
    while (CancellationHook* hook = hooks_.pop_back()) {
      hook->next = nullptr;
      if (!hook->callback_) {
        if (CancellationPtr child = static_cast<ParentLink*>(hook)->child.lock()) return child;
        continue;
      }
      running_ = hook;
      lock.unlock();
      if (auto error = catching([hook] { hook->callback_(*hook); }); !first_error)
        first_error = std::move(error);
      lock.lock();
      running_ = nullptr;
      callback_ended_.notify_all();
    }
    return nullptr;
  }

  std::atomic<Cause> cause_{Cause::none};
  std::mutex mutex_;
  std::condition_variable callback_ended_;
  List<CancellationHook> hooks_;
  const CancellationHook* running_ = nullptr;
  const Thread* canceling_thread_ = nullptr;
  CancellationPtr canceled_by_;  // The parent, while it is canceling this.
  std::shared_ptr<Deadline> deadline_;
  ParentLink* parents_ = nullptr;
};

void Deadline::run() noexcept {
  const auto self = std::move(while_pending_);
  const auto error = catching([this] {
    if (CancellationPtr source = source_.lock())
      CancellationState::cancel(std::move(source), CancellationState::Cause::deadline);
  });
  if (error) report_unobserved(error);
}

bool CancellationHook::attach(const CancellationToken& token) noexcept {
  return !token.state_ || CancellationState::add(token.state_, *this);
}

void CancellationHook::detach() noexcept {
  if (const CancellationPtr state = std::move(state_)) state->remove(*this);
}

bool has_timed_out(const CancellationToken& token) noexcept {
  return token.state_ && token.state_->cause() == CancellationState::Cause::deadline;
}

}  // namespace detail

void CancellationRegistration::reset() noexcept {
  const std::unique_ptr<detail::CancellationCallback> callback(std::exchange(callback_, nullptr));
  if (callback) callback->detach();
}

bool CancellationToken::is_canceled() const noexcept {
  return state_ && state_->cause() != detail::CancellationState::Cause::none;
}

void CancellationToken::throw_if_canceled() const {
  if (is_canceled()) throw OperationCanceled();
}

CancellationRegistration CancellationToken::add_callback(std::function<void()> callback) const {
  CancellationRegistration registration;
  if (!state_) return registration;
  registration.callback_ = new detail::CancellationCallback(std::move(callback));
  if (!registration.callback_->attach(*this))
    detail::CancellationCallback::call(*registration.callback_);
  return registration;
}

CancellationSource::CancellationSource() {
  token_.state_ = std::make_shared<detail::CancellationState>();
}

void CancellationSource::link_to(const CancellationToken& parent) const {
  if (parent.can_be_canceled()) detail::CancellationState::link(token_.state_, parent);
}

void CancellationSource::cancel() const {
  detail::CancellationState::cancel(token_.state_, detail::CancellationState::Cause::request);
}

void CancellationSource::cancel_after(Duration duration) const {
  detail::CancellationState::set_deadline(token_.state_, duration);
}

}  // namespace mn
