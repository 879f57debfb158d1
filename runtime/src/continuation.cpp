// Where and when the code that waits for a task runs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/detail/continuation.h>
#include <mn/detail/spin_lock.h>

#include "process.h"

namespace mn::detail {
namespace {

// A task that finishes resumes the function that awaits it, which may finish in turn. Past this
// depth, a continuation is put off until the one that is running returns, so that a chain of any
// length needs bounded stack, with no help from tail calls, and stays on its thread.
constexpr int max_inline_depth = 16;

void run_continuations(ThreadData& thread) {
  struct Nested {
    ~Nested() { --depth; }
    int& depth;
  } const nested{++thread.inline_depth};
  while (Work* work = thread.deferred.pop_front()) work->run();
}

}  // namespace

void run_deferred() {
  ThreadData& thread = thread_data();
  do {
    NestedGenerator::resume_all();
    run_continuations(thread);
  } while (thread.has_put_off);
}

// Continuation.

void Continuation::capture_context(bool on_this_context) noexcept {
  context_ = on_this_context ? thread_context() : nullptr;
  may_be_adopted_ = on_this_context && !context_;
}

bool Continuation::wait_for(TaskState* awaited) noexcept {
  if (awaited) return awaited->add_waiter(*this);
  const ContextPtr context = context_;  // `*this` may be gone before `schedule` has returned.
  if (context) {
    schedule(context.get(), *this);
  } else {
    process().pool.post_last(*this);
  }
  return true;
}

TaskState* Continuation::notify(Dispatch dispatch) noexcept {
  ThreadData& thread = thread_data();
  if (may_be_adopted_ && thread.context && thread.context->adopts_waiters())
    context_ = thread.context;
  if (dispatch == Dispatch::may_inline && context_ == thread.context) {
    thread.deferred.push_back(*this);
    if (thread.inline_depth < max_inline_depth) run_continuations(thread);
  } else {
    const ContextPtr context = context_;
    schedule(context.get(), *this);
  }
  return nullptr;
}

void Continuation::run() {
  const ContextScope scope(std::move(context_));
  resume();
}

// Activation.

void Activation::begin() noexcept {
  dependent->capture_flow();
  end_call();
  dependent->enter();
}

void Activation::end() noexcept {
  dependent->forget_flow();
  if (unawaited_) {
    stage_ = Stage::ending;
    capture_context(false);
    if (wait_for(unawaited_.get())) return;
  }
  dependent->finish(Dispatch::may_inline);
}

bool Activation::suspend(std::coroutine_handle<> handle, Abandon abandon, TaskState* awaited,
                         bool on_this_context) noexcept {
  stage_ = Stage::waiting;
  handle_ = handle;
  abandon_ = abandon;
  capture_context(on_this_context);
  dependent->leave();
  dependent->begin_wait(awaited, context());
  if (wait_for(awaited)) return true;
  stage_ = Stage::running;
  dependent->enter();
  set_context(nullptr);
  return false;
}

void Activation::interrupt(TaskState* awaited) noexcept {
  if (stage_ == Stage::running) {
    // There was no memory to suspend in. The function has failed, but its caller must not hear of
    // that while `awaited` may still be using what it borrowed.
    unawaited_ = Ref(awaited);
  } else if (stage_ == Stage::waiting) {
    // The function is being destroyed.
    dependent->end_wait();
    stage_ = Stage::withdrawn;
    if (awaited && awaited->remove_waiter(*this)) return set_context(nullptr);
    dependent->add_ref();  // For the queue that this is in, or on its way to.
  }
}

void Activation::end_await(Activation* interrupted, TaskState& awaited) noexcept {
  if (interrupted) interrupted->interrupt(&awaited);
  awaited.release();
}

void Activation::resume() {
  if (stage_ == Stage::withdrawn) return dependent->release();
  if (stage_ == Stage::ending) return dependent->finish(Dispatch::may_inline);
  stage_ = Stage::running;
  dependent->enter();
  handle_.resume();
}

void Activation::drop() noexcept {
  const ContextPtr gone = take_context();
  if (stage_ != Stage::waiting) return resume();
  stage_ = Stage::abandoned;
  dependent->end_wait();
  abandon_(handle_);
}

// Another library's coroutine.

/// It is shared by the awaiter and by whatever is to run it.
class Resumption final : public Continuation, public Recycled {
 public:
  Resumption(std::coroutine_handle<> handle, TaskState* awaited) noexcept
      : Continuation(nullptr), handle_(handle), awaited_(awaited) {}

  bool begin(bool on_this_context) noexcept {
    capture_context(on_this_context);
    return wait_for(awaited_.get());
  }

  void withdraw() noexcept {
    Stage expected = Stage::waiting;
    if (stage_.compare_exchange_strong(expected, Stage::over)) {
      if (awaited_ && awaited_->remove_waiter(*this)) release();
    } else if (expected == Stage::resuming) {
      // Resuming a machine only marks it, and its owner may destroy it just then.
      for (Backoff backoff; stage_ != Stage::over && resumer_ != &this_thread();) backoff.pause();
    }
  }

  void release() noexcept {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

 private:
  enum class Stage : unsigned char { waiting, resuming, over };

  void resume() override {
    struct End {
      ~End() {
        self.stage_.store(Stage::over, std::memory_order_release);
        self.release();
      }
      Resumption& self;
    } const end{*this};
    resumer_.store(&this_thread(), std::memory_order_relaxed);
    Stage expected = Stage::waiting;
    if (!stage_.compare_exchange_strong(expected, Stage::resuming)) return;
    const FlowScope scope(std::move(flow_));
    handle_.resume();
  }

  void drop() noexcept override {
    stage_ = Stage::over;
    set_context(nullptr);
    release();
  }

  std::atomic<Stage> stage_{Stage::waiting};
  std::atomic<unsigned> references_{2};
  std::atomic<const Thread*> resumer_{nullptr};
  std::coroutine_handle<> handle_;
  Ref<TaskState> awaited_;
  Ref<Flow> flow_ = this_thread().flow;
};

bool ForeignWait::begin(std::coroutine_handle<> handle, TaskState* awaited, bool on_this_context) {
  end(true);
  resumption_ = new_to_await<Resumption>(awaited, handle, awaited);
  if (resumption_->begin(on_this_context)) return true;
  delete std::exchange(resumption_, nullptr);
  return false;
}

void ForeignWait::withdraw(Resumption& resumption, bool resumed) noexcept {
  if (!resumed) resumption.withdraw();
  resumption.release();
}

// Step.

void Step::start_on(ContextPtr context) {
  if (context) {
    hold_clock(*dependent);
    dependent->begin_wait(nullptr, context.get());
    set_context(std::move(context));
    wait_for(nullptr);
    return;
  }
  ThreadPool& pool = process().pool;
  if (pool.is_exiting() && outlasts_shutdown()) return run();
  pool.require_thread();
  hold_clock(*dependent);
  // Writes to files start in the order of their calls, as far as the pool keeps one.
  outlasts_shutdown() ? pool.post_last(*this) : pool.post(*this);
}

TaskState* Step::notify(Dispatch dispatch) noexcept {
  if (!calls_user_next()) return advance();
  if (context()) dependent->begin_wait(nullptr, context());  // It may not have known before.
  return Continuation::notify(dispatch);
}

void Step::resume() noexcept {
  // What a shutdown runs must not lead on to more of the program.
  const Dispatch dispatch = outlasts_shutdown() ? Dispatch::post : Dispatch::may_inline;
  if (TaskState* result = advance()) result->finish(dispatch);
}

void Step::drop() noexcept {
  dependent->end_wait();
  set_context(nullptr);
  tidy();
  dependent->break_promise("the context that was to run a callback is gone");
}

TaskState* Step::advance() noexcept {
  TaskState& result = *dependent;
  for (;;) {
    TaskState* awaited = nullptr;
    result.enter();
    result.set_error(catching([&] { awaited = proceed(); }));
    if (!awaited) break;
    result.leave();
    capture_context(true);
    result.begin_wait(awaited, calls_user_next() ? context() : nullptr);
    if (wait_for(awaited)) return nullptr;
  }
  tidy();
  result.leave();
  result.forget_flow();
  set_context(nullptr);
  return &result;
}

}  // namespace mn::detail
