// Where and when the code that waits for a task runs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/detail/continuation.h>

#include "internal.h"

namespace mn::detail {
namespace {

// A task that finishes resumes the function that awaits it, which may finish in turn. Past this
// depth, a continuation is put off until the one that is running returns, so that a chain of any
// length needs bounded stack, with no help from tail calls, and stays on its thread.
constexpr int max_inline_depth = 16;
thread_local int inline_depth = 0;
thread_local WorkQueue deferred;

void run_inline(Work& work) {
  deferred.push(work);
  if (inline_depth < max_inline_depth) run_deferred();
}

/// The rest of an async function.
class Resume final : public Continuation {
 public:
  Resume(const Suspension& suspension, bool on_this_context) noexcept
      : Continuation(suspension.task), handle_(suspension.handle), abandon_(suspension.abandon) {
    if (on_this_context) set_context(thread_context());
  }

  using Continuation::post;
  using Continuation::wait_for;

 private:
  void resume() override {
    const auto handle = handle_;
    delete this;
    handle.resume();
  }

  void drop() noexcept override {
    if (dependent) {
      dependent->end_wait();
      abandon_(handle_);
    }
    delete this;
  }

  std::coroutine_handle<> handle_;
  void (*abandon_)(std::coroutine_handle<>);
};

}  // namespace

void run_deferred() {
  struct Nested {
    Nested() noexcept { ++inline_depth; }
    ~Nested() { --inline_depth; }
  } const nested;
  while (Work* work = deferred.pop()) work->run();
}

TaskState* Continuation::notify(Dispatch dispatch) noexcept {
  if (dispatch == Dispatch::may_inline && context_ == thread_context()) {
    run_inline(*this);
  } else {
    const ContextPtr context = context_;  // `*this` may be gone before `post` has returned.
    schedule(context.get(), *this);
  }
  return nullptr;
}

void Continuation::run() {
  const ContextScope scope(std::move(context_));
  resume();
}

void Continuation::suspend_dependent(TaskState* awaited) noexcept {
  if (!dependent) return;
  dependent->leave();
  dependent->begin_wait(awaited, context_.get());
}

bool Continuation::wait_for(TaskState& awaited) noexcept {
  suspend_dependent(&awaited);
  if (awaited.add_waiter(*this)) return true;
  if (dependent) dependent->end_wait();
  return false;
}

void Continuation::post() noexcept {
  suspend_dependent(nullptr);
  Continuation::notify(Dispatch::post);
}

bool resume_after(TaskState& awaited, const Suspension& suspension, bool on_this_context) {
  auto* resume = new Resume(suspension, on_this_context);
  if (resume->wait_for(awaited)) return true;
  delete resume;
  return false;
}

void resume_later(const Suspension& suspension) { (new Resume(suspension, true))->post(); }

void Step::start_after(TaskState* trigger) noexcept {
  if (!trigger || !wait_for(*trigger)) resume();
}

void Step::continue_after(TaskState* trigger) noexcept {
  like_await_ = true;
  set_context(thread_context());
  start_after(trigger);
}

void Step::start_on(ContextPtr context) noexcept {
  if (!context) return post_to_pool(*this, dependent);
  set_context(std::move(context));
  post();
}

TaskState* Step::notify(Dispatch dispatch) noexcept {
  return like_await_ && !called_ ? Continuation::notify(dispatch) : advance();
}

void Step::resume() {
  if (TaskState* result = advance()) result->finish(Dispatch::may_inline);
}

void Step::drop() noexcept {
  TaskState* result = dependent;
  result->end_wait();
  delete this;
  result->break_promise("the context that was to run a callback is gone");
}

TaskState* Step::advance() noexcept {
  TaskState* result = dependent;
  std::exception_ptr error;
  if (!std::exchange(called_, true)) {
    TaskState* inner = nullptr;
    result->enter();
    error = catching([&] { inner = call(); });
    result->leave();
    if (inner) {
      set_context(nullptr);
      if (wait_for(*inner)) return nullptr;
      error = catching([&] { forward(); });
    }
  } else {
    result->end_wait();
    error = catching([&] { forward(); });
  }
  result->set_error(std::exchange(error, nullptr));
  delete this;
  return result;
}

}  // namespace mn::detail
