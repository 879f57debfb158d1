// The current context, and the event loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/context.h>
#include <mn/event_loop.h>

#include <array>
#include <condition_variable>

#include "internal.h"

namespace mn {
namespace detail {
namespace {

class Call final : public Work {
 public:
  explicit Call(std::function<void()> function) noexcept : function_(std::move(function)) {}

  void run() override {
    const std::unique_ptr<Call> self(this);
    const ContextScope restore(thread_context());
    function_();
  }

 private:
  std::function<void()> function_;
};

/// The failure of an async `void` function, on its way to its context.
class Rethrow final : public Work {
 public:
  void run() override {
    const std::unique_ptr<Rethrow> self(this);
    std::rethrow_exception(error_);
  }

  void drop() noexcept override {
    report_unobserved(error_);
    delete this;
  }

 private:
  std::exception_ptr error_ = std::current_exception();
};

class LoopContext final : public SynchronizationContext {
 public:
  void post(std::function<void()> work) override { post_work(*new Call(std::move(work))); }
  bool is_single_threaded() const noexcept override { return true; }

  void run_one() {
    run_deferred();
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return !queue_.empty(); });
    Work* work = queue_.pop();
    lock.unlock();
    work->run();
  }

  void close() noexcept {
    std::unique_lock lock(mutex_);
    closed_ = true;
    WorkQueue left = std::exchange(queue_, {});
    lock.unlock();
    while (Work* work = left.pop()) drop_work(*work);
  }

 private:
  void post_work(Work& work) override {
    std::unique_lock lock(mutex_);
    if (closed_) {
      lock.unlock();
      return drop_work(work);
    }
    queue_.push(work);
    posted_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  WorkQueue queue_;
  bool closed_ = false;
};

}  // namespace

ContextPtr& thread_context() noexcept {
  // The pointer is reset when the thread ends, but never destroyed: later destructors may use it.
  struct Reset {
    ~Reset() { ContextPtr().swap(context); }
    ContextPtr& context;
  };
  alignas(ContextPtr) thread_local std::array<char, sizeof(ContextPtr)> storage;
  thread_local ContextPtr& context = *new (storage.data()) ContextPtr;
  thread_local const Reset reset{context};
  return context;
}

void drop_work(Work& work) noexcept {
  thread_local WorkQueue doomed;
  thread_local bool dropping = false;
  doomed.push(work);
  if (std::exchange(dropping, true)) return;
  while (Work* next = doomed.pop()) next->drop();
  dropping = false;
}

void schedule(SynchronizationContext* context, Work& work) noexcept {
  if (context) {
    context->post_work(work);
  } else {
    post_to_pool(work);
  }
}

void schedule(SynchronizationContext* context, std::function<void()> work) {
  schedule(context, *new Call(std::move(work)));
}

void rethrow_on(const ContextPtr& context) {
  if (!context) std::terminate();
  schedule(context.get(), *new Rethrow);
}

}  // namespace detail

std::shared_ptr<SynchronizationContext> SynchronizationContext::current() noexcept {
  return detail::thread_context();
}

void SynchronizationContext::set_current(std::shared_ptr<SynchronizationContext> context) noexcept {
  detail::thread_context().swap(context);
}

EventLoop::EventLoop() : context_(std::make_shared<detail::LoopContext>()) {}

EventLoop::~EventLoop() { static_cast<detail::LoopContext&>(*context_).close(); }

void EventLoop::run_until(detail::TaskState* pending) {
  if (pending) detail::need_pool();
  // Shared, because an exception may end this call before the task has finished.
  const auto stop = std::make_shared<bool>(false);
  detail::call_after(pending, [task = detail::Ref(pending), context = context_, stop] {
    context->post([stop] { *stop = true; });
  }).detach();
  while (!*stop) static_cast<detail::LoopContext&>(*context_).run_one();
}

}  // namespace mn
