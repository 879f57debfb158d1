// The pool's queues.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "work_queues.h"

#include <algorithm>
#include <utility>

namespace mn::detail {

WorkQueues::WorkQueues(std::size_t count) noexcept : count_(std::min(count, locals_.size())) {}

void WorkQueues::push_shared(Work& work) noexcept {
  const SpinLock::Guard guard(shared_.lock);
  work.in_pool_ = true;
  shared_.from_outside.push_back(work);
}

void WorkQueues::push_local(Local& queue, Work& work) noexcept {
  const SpinLock::Guard guard(queue.lock);
  work.in_pool_ = true;
  queue.own.push_back(work);
}

Work* WorkQueues::taken_from(Local& queue, Work* work) noexcept {
  if (!work) return nullptr;
  work->in_pool_ = false;
  queue.passed_over = false;
  ++queue.taken;
  return work;
}

Work* WorkQueues::pop_local(Local& queue) noexcept {
  const SpinLock::Guard guard(queue.lock);
  return taken_from(queue,
                    queue.own.empty() ? queue.from_outside.pop_front() : queue.own.pop_back());
}

Work* WorkQueues::pop_shared(Local& queue) noexcept {
  const SpinLock::Guard guard(queue.lock);
  {
    const SpinLock::Guard shared(shared_.lock);
    queue.from_outside.splice(shared_.from_outside);
  }
  return taken_from(queue, queue.from_outside.pop_front());
}

Work* WorkQueues::pop_oldest(Local& queue) noexcept {
  const SpinLock::Guard guard(queue.lock);
  return taken_from(queue, (queue.own.empty() ? queue.from_outside : queue.own).pop_front());
}

Work* WorkQueues::steal_from(Local& victim, Local& thief) noexcept {
  const SpinLock::Guard first(std::min(&victim, &thief)->lock);
  const SpinLock::Guard second(std::max(&victim, &thief)->lock);
  if (Work* work = victim.from_outside.pop_front()) {
    constexpr int most = 64;
    for (int count = 1; count < most && !victim.from_outside.empty(); ++count)
      thief.from_outside.push_back(*victim.from_outside.pop_front());
    return taken_from(thief, work);
  }
  // A thread that posts one item usually takes it at once, as in `await(run(f))`.
  if (victim.own.empty() ||
      (victim.own.front() == victim.own.back() && !std::exchange(victim.passed_over, true)))
    return nullptr;
  return taken_from(victim, victim.own.pop_front());
}

Work* WorkQueues::steal(Local& thief) noexcept {
  const auto own = static_cast<std::size_t>(&thief - locals_.data());
  for (std::size_t distance = 1; distance < count_; ++distance)
    if (Work* work = steal_from(local(own + distance), thief)) return work;
  return nullptr;
}

bool WorkQueues::take_back(Work& work, Local& likeliest) noexcept {
  {
    const SpinLock::Guard guard(likeliest.lock);
    if (likeliest.own.back() == &work) return taken_from(likeliest, likeliest.own.pop_back());
  }
  for (std::size_t index = 0; index < count_; ++index) locals_[index].lock.lock();
  shared_.lock.lock();
  const bool found = work.in_pool_;
  if (found) taken_from(likeliest, &work)->unlink();
  shared_.lock.unlock();
  for (std::size_t index = 0; index < count_; ++index) locals_[index].lock.unlock();
  return found;
}

void WorkQueues::drain(List<Work>& list) noexcept {
  for (std::size_t index = 0; index < count_; ++index)
    while (Work* work = pop_oldest(locals_[index])) list.push_back(*work);
  while (Work* work = pop_oldest(shared_)) list.push_back(*work);
}

WorkQueues::Survey WorkQueues::survey() noexcept {
  Survey survey{false, 0};
  const auto add = [&](Local& queue) {
    const SpinLock::Guard guard(queue.lock);
    survey.any_queued = survey.any_queued || !queue.own.empty() || !queue.from_outside.empty();
    survey.taken += queue.taken;
  };
  add(shared_);
  std::for_each(locals_.begin(), locals_.begin() + count_, add);
  return survey;
}

}  // namespace mn::detail
