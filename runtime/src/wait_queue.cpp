// Tasks that wait their turn at a semaphore or a channel.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/detail/wait_queue.h>

#include "process.h"

namespace mn::detail {

void Wait::listen(const CancellationToken& token) noexcept {
  if (!hook_.attach(token)) cancel();
}

void Wait::cancel() noexcept {
  {
    const SpinLock::Guard guard(monitor_->lock);
    if (!std::exchange(queued_, false)) return;
    unlink();
  }
  state.set_error(make_error<OperationCanceled>());
  state.finish(Dispatch::post);
}

// A result that nobody takes may be a guard, whose end serves the next wait, and so on.
void Turn::finish_ended() noexcept {
  Backlog<Wait>& backlog = thread_data().ended_waits;
  backlog.items.splice(ended_);
  backlog.drain([](Wait& wait) { wait.state.finish(Dispatch::post); });
}

void WaitQueue::push(Wait& wait, Turn& turn) noexcept {
  // Now and then, so that those who keep losing a `when_any` do not pile up behind one who stays.
  if (purpose_ == Purpose::result && pushes_until_sweep_-- == 0) {
    pushes_until_sweep_ = 8;
    for (Wait* next = waits_.front(); next;) {
      Wait& each = *std::exchange(next, waits_.after(*next));
      each.state.abandoned() ? end(each, turn) : void(++pushes_until_sweep_);
    }
  }
  wait.queued_ = true;
  waits_.push_back(wait);
}

Wait* WaitQueue::first_wanted(Turn& turn) noexcept {
  Wait* wait = waits_.front();
  for (; wait && purpose_ == Purpose::result && wait->state.abandoned(); wait = waits_.front())
    end(*wait, turn);
  return wait;
}

void WaitQueue::break_all(Turn& turn, const char* message) noexcept {
  while (Wait* wait = waits_.front()) {
    wait->state.set_broken(message);
    end(*wait, turn);
  }
}

}  // namespace mn::detail
