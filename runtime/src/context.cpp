// The current context, and the work that is sent to one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/context.h>
#include <mn/task.h>

#include "process.h"

namespace mn {
namespace detail {
namespace {

class PostedFunction final : public Work, public Recycled {
 public:
  explicit PostedFunction(std::function<void()> function) noexcept
      : function_(std::move(function)) {}

  void run() override {
    const std::unique_ptr<PostedFunction> self(this);
    const ContextScope restore(thread_context());
    const FlowScope scope(std::move(flow_));
    function_();
  }

  void drop() noexcept override { delete this; }

 private:
  std::function<void()> function_;
  Ref<Flow> flow_ = this_thread().flow;
};

/// The failure of an async `void` function, on its way to its context.
class Rethrow final : public Work, public Recycled {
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

}  // namespace

void drop_work(Work& work) noexcept {
  Backlog<Work>& doomed = thread_data().dropped_work;
  doomed.items.push_back(work);
  doomed.drain([](Work& next) { next.drop(); });
}

void schedule(SynchronizationContext* context, Work& work) noexcept {
  if (!context) return process().pool.post(work);
  if (const auto error = catching([&] { context->post_work(work); })) {
    report_unobserved(error);
    drop_work(work);
  }
}

void schedule(SynchronizationContext* context, std::function<void()> work) {
  if (context) return schedule(context, *new PostedFunction(std::move(work)));
  process().pool.require_thread();
  process().pool.post_last(*new PostedFunction(std::move(work)));
}

void rethrow_on(const ContextPtr& context) noexcept {
  if (!context) std::terminate();
  schedule(context.get(), *new_to_await<Rethrow>(nullptr));
}

}  // namespace detail

std::shared_ptr<SynchronizationContext> SynchronizationContext::current() noexcept {
  return detail::thread_context();
}

void SynchronizationContext::set_current(std::shared_ptr<SynchronizationContext> context) noexcept {
  detail::thread_context().swap(context);
}

}  // namespace mn
