// Where an await continues.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_CONTEXT_H
#define MN_CONTEXT_H

#include <mn/detail/thread.h>
#include <mn/detail/work.h>

#include <functional>
#include <memory>
#include <utility>

namespace mn {

namespace detail {

class Continuation;
class VirtualLoop;

/// Queues `work` on `context`, or on the pool if that is null. If the context throws, the work is
/// dropped.
void schedule(SynchronizationContext* context, Work& work) noexcept;

/// The same for a function.
void schedule(SynchronizationContext* context, std::function<void()> work);

}  // namespace detail

/// A place where code can be sent to run, such as a GUI thread. An await resumes on the context
/// that was current when it suspended.
class SynchronizationContext {
 public:
  SynchronizationContext() = default;
  SynchronizationContext(const SynchronizationContext&) = delete;
  SynchronizationContext& operator=(const SynchronizationContext&) = delete;
  virtual ~SynchronizationContext() = default;

  /// Arranges for `work` to be called once, later. Any thread may call this.
  virtual void post(std::function<void()> work) = 0;

  /// True if nothing posted can run while a thread on which this is current blocks. Such a context
  /// gets a `DeadlockError` instead of a hang.
  virtual bool is_single_threaded() const noexcept { return false; }

  /// This thread's context, or null.
  static std::shared_ptr<SynchronizationContext> current() noexcept;
  static void set_current(std::shared_ptr<SynchronizationContext> context) noexcept;

 private:
  friend void detail::schedule(SynchronizationContext*, detail::Work&) noexcept;
  friend detail::Continuation;
  friend detail::VirtualLoop;

  /// Overridden by the runtime's own contexts, which drop what they will never run.
  virtual void post_work(detail::Work& work) {
    post([&work] { work.run(); });
  }
  /// Whether a function with no context of its own continues here, if this is where it is woken.
  virtual bool adopts_waiters() const noexcept { return false; }
  virtual bool has_virtual_time() const noexcept { return false; }
};

namespace detail {

/// This thread's context, without the cost of sharing it.
inline ContextPtr& thread_context() noexcept { return this_thread().context; }

/// Makes a context current until the end of the scope.
class ContextScope {
 public:
  explicit ContextScope(ContextPtr context) noexcept
      : outer_(std::exchange(thread_context(), std::move(context))) {}
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() { thread_context().swap(outer_); }

 private:
  ContextPtr outer_;
};

}  // namespace detail
}  // namespace mn

#endif  // MN_CONTEXT_H
