// The thread pool, and shutdown.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "pool.h"

#include <mn/scheduling.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>

#include "process.h"

namespace mn {
namespace detail {

ThreadPool::ThreadPool() noexcept
    : cores_(std::max(2U, std::thread::hardware_concurrency())), queues_(cores_) {}

// Posting.

void ThreadPool::post(Work& work) noexcept {
  WorkQueues::Local* queue = thread_data().worker.queue;
  if (!queue) return post_last(work);
  WorkQueues::push_local(*queue, work);
  signal();
}

void ThreadPool::post_last(Work& work) noexcept {
  queues_.push_shared(work);
  signal();
}

bool ThreadPool::take_back(Work& work) noexcept {
  WorkQueues::Local* queue = thread_data().worker.queue;
  return queue && !stopping_ && queues_.take_back(work, *queue);
}

inline void ThreadPool::signal() noexcept {
  if (!wants_signal_ || searching_ > 0) return;
  const std::lock_guard lock(mutex_);
  find_thread();
}

// The number of threads.

/// Sees to it that what is queued will run.
void ThreadPool::find_thread() noexcept {
  if (paused_ || stopping_ || searching_ > 0) return;
  if (idle_ > wakeups_) {
    ++wakeups_;
    ++searching_;
    called_.notify_one();
  } else if (workers_ < cores_ + blocked_) {
    // If the system has no thread to give, those that exist must do.
    if (add_worker() && workers_ <= blocked_ && !needs_help_.exchange(true))
      process().sleepers.wake_all();
  } else if (!watching_) {
    has_watchdog_ = has_watchdog_ || !start_thread(&ThreadPool::watch);
    watching_ = has_watchdog_;
    backlog_.notify_one();
  }
  update_signal();
}

void ThreadPool::update_signal() noexcept {
  const bool wanted = idle_ > wakeups_ || workers_ < cores_ + blocked_ || !watching_;
  if (wants_signal_ != wanted) wants_signal_ = wanted;
}

void ThreadPool::start_first_worker() {
  const std::lock_guard lock(mutex_);
  if (workers_ > 0 || paused_ || stopping_) return;
  if (const auto error = add_worker()) std::rethrow_exception(error);
}

std::exception_ptr ThreadPool::add_worker() noexcept {
  if (auto error = start_thread(&ThreadPool::work)) return error;
  ++workers_;
  ++searching_;
  has_worker_ = true;
  needs_help_ = false;
  return nullptr;
}

std::exception_ptr ThreadPool::start_thread(void (ThreadPool::*body)(Self, unsigned)) noexcept {
  arrange_exit();
  return catching([&] {
    std::list<std::thread> added(1);
    added.front() = std::thread(body, this, added.begin(), generation_.load());
    threads_.splice(threads_.end(), added);
  });
}

/// A thread can't join itself, so each joins the one that retired before it.
void ThreadPool::retire(Self self, std::unique_lock<std::mutex>& lock) {
  --workers_;
  update_signal();
  std::list<std::thread> earlier;
  earlier.swap(retired_);
  retired_.splice(retired_.end(), threads_, self);
  lock.unlock();
  for (std::thread& thread : earlier) thread.join();
}

ThreadPool::Blocking::Blocking() noexcept {
  if (!thread_data().worker.queue) return;
  pool_ = &process().pool;
  const std::lock_guard lock(pool_->mutex_);
  ++pool_->blocked_;
  pool_->update_signal();
  if (pool_->queues_.survey().any_queued) pool_->find_thread();
}

ThreadPool::Blocking::~Blocking() {
  if (!pool_) return;
  const std::lock_guard lock(pool_->mutex_);
  --pool_->blocked_;
}

void ThreadPool::help() {
  if (!needs_help_) return;
  std::unique_lock lock(mutex_);
  WorkQueues::Local& queue = queues_.local(0);
  Work* work = nullptr;
  if (!stopping_) {
    work = queues_.pop_shared(queue);
    for (unsigned index = 0; !work && index < cores_; ++index)
      work = WorkQueues::pop_oldest(queues_.local(index));
  }
  if (!work) needs_help_ = false;
  lock.unlock();
  const ContextScope none(nullptr);
  if (work) work->run();
}

/// Adds threads while work is queued and none starts. If the process is using the processor, its
/// threads may be busy rather than blocked, and more would not help, so they come slowly.
void ThreadPool::watch(Self, unsigned) {
  constexpr std::chrono::milliseconds tick(20);
  constexpr std::clock_t busy_tick = CLOCKS_PER_SEC / 200;
  constexpr unsigned ticks_if_busy = 25;
  unsigned stalled_ticks = 0;
  unsigned batch = 1;
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const WorkQueues::Survey before = queues_.survey();
    const std::clock_t used = std::clock();
    if (backlog_.wait_for(lock, tick, [this] { return stopping_.load(); })) return;

    watching_ = false;
    update_signal();
    const WorkQueues::Survey after = queues_.survey();
    const bool stalled = before.any_queued && after.any_queued && before.taken == after.taken;
    const bool busy = std::clock() - used >= busy_tick;
    stalled_ticks = stalled ? stalled_ticks + 1 : 0;
    if (busy || !after.any_queued) batch = 1;
    if (stalled_ticks >= (busy ? ticks_if_busy : 1)) {
      for (unsigned i = 0; i < batch && !add_worker();) ++i;
      ++batch;
      stalled_ticks = 0;
    }
    watching_ = after.any_queued;
    update_signal();
    backlog_.wait(lock, [this] { return watching_ || stopping_; });
  }
}

// A worker's life.

void ThreadPool::work(Self self, unsigned generation) {
  Worker& worker = thread_data().worker;
  {
    const std::lock_guard lock(mutex_);
    worker.queue = &queues_.local(started_++);
  }
  // Here the thread counts as searching.
  while (!stopping_) {
    Work* work = search(worker);
    if (!work) {
      if (sleep(self)) continue;
      return;
    }
    // Posts have left it to the searchers to call the next thread.
    if (--searching_ == 0 && wants_signal_ && queues_.survey().any_queued) signal();
    for (; work; work = next_work(worker)) {
      work->run();
      if (stopping_ || generation != generation_) return;
    }
    ++searching_;
  }
}

/// Now and then it looks beyond its own newest work, so that no work waits for ever.
Work* ThreadPool::next_work(Worker& worker) noexcept {
  constexpr unsigned turns_for_shared = 61;
  constexpr unsigned turns_for_oldest = 509;
  const unsigned turn = ++worker.turns;
  Work* work = nullptr;
  if (turn % turns_for_oldest == 0) {
    work = WorkQueues::pop_oldest(queues_.local(turn / turns_for_oldest));
  } else if (turn % turns_for_shared == 0) {
    work = queues_.pop_shared(*worker.queue);
    if (work) signal();  // A thread may have gone to sleep as the work changed queues.
  }
  return work ? work : WorkQueues::pop_local(*worker.queue);
}

/// Gives null once it has seen the pool quiet for a while.
Work* ThreadPool::search(Worker& worker) noexcept {
  constexpr int looks = 8;
  constexpr int pauses_between_looks = 64;
  for (unsigned taken_before = 0;;) {
    for (int look = 0; look < looks; ++look) {
      if (stopping_) return nullptr;
      Work* work = WorkQueues::pop_local(*worker.queue);
      // What another thread has taken from the shared queue is older than what is still there.
      if (!work) work = queues_.steal(*worker.queue);
      if (!work) work = queues_.pop_shared(*worker.queue);
      if (work) return work;
      if (look == 0 && taken_before == 0) taken_before = queues_.survey().taken;
      for (int pause = 0; pause < pauses_between_looks; ++pause) relax_processor();
      if (look >= looks / 2) std::this_thread::yield();
    }
    // While others take their own work as fast as they post it, one thread keeps watch, with naps.
    // If it slept, each of their posts would wake it.
    const unsigned taken = queues_.survey().taken;
    if (taken == std::exchange(taken_before, taken) || searching_ > 1) return nullptr;
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

/// Stops searching until it is called. False if the thread is to end.
bool ThreadPool::sleep(Self self) {
  constexpr std::chrono::seconds retire_after(5);
  std::unique_lock lock(mutex_);
  ++idle_;
  update_signal();
  if (--searching_ == 0 && queues_.survey().any_queued) find_thread();

  const auto called = [this] { return wakeups_ > 0 || stopping_; };
  if (!called_.wait_for(lock, retire_after, called)) {
    if (workers_ > cores_ + blocked_) {
      --idle_;
      retire(self, lock);
      return false;
    }
    if (idle_ == workers_) process().depot.clear();
    called_.wait(lock, called);
  }
  --idle_;
  if (stopping_) return false;
  --wakeups_;
  return true;
}

// Shutdown.

void ThreadPool::unpause() noexcept {
  if (!paused_) return;
  const std::lock_guard lock(mutex_);
  paused_ = false;
  if (queues_.survey().any_queued) find_thread();
}

void ThreadPool::arrange_exit() noexcept {
  pid_t none = 0;
  if (owner_.compare_exchange_strong(none, getpid()))
    std::atexit([] { process().pool.shut_down_for_exit(); });
}

void ThreadPool::shut_down_for_exit() {
  if (owner_ == 0 || owner_ == getpid()) shut_down(true);
}

void ThreadPool::drop_queued(std::unique_lock<std::mutex>& lock) {
  for (;;) {
    List<Work> queued;
    List<Work> essential;
    queues_.drain(queued);
    while (Work* work = queued.pop_front())
      (work->outlasts_shutdown() ? essential : dropped_).push_back(*work);
    if (essential.empty()) return;
    lock.unlock();
    while (Work* work = essential.pop_front()) work->run();
    lock.lock();
  }
}

void ThreadPool::shut_down(bool exiting) {
  std::unique_lock lock(mutex_);
  if (exiting) exiting_ = true;
  if (stopping_) {
    // A thread of the pool must not wait, since the first caller is waiting for it.
    const unsigned generation = generation_;
    if (!thread_data().worker.queue) stopped_.wait(lock, [&] { return generation_ != generation; });
    return;
  }
  stopping_ = true;
  std::list<std::thread> threads;
  threads.splice(threads.end(), threads_);
  threads.splice(threads.end(), retired_);
  lock.unlock();

  called_.notify_all();
  backlog_.notify_all();
  process().timers.stop();
  process().sleepers.wake_all();
  for (std::thread& thread : threads) {
    if (thread.get_id() == std::this_thread::get_id()) {
      thread.detach();
    } else {
      thread.join();
    }
  }
  process().timers.restart();
  process().depot.clear();

  lock.lock();
  workers_ = started_ = wakeups_ = 0;
  searching_ = 0;
  has_worker_ = has_watchdog_ = watching_ = false;
  update_signal();
  drop_queued(lock);
  paused_ = exiting_.load();
  stopping_ = false;
  ++generation_;
  stopped_.notify_all();
}

}  // namespace detail

void shutdown() { detail::process().pool.shut_down(false); }

}  // namespace mn
