// The thread pool, and shutdown.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/scheduling.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <ctime>
#include <list>
#include <system_error>
#include <thread>

#include "internal.h"

#ifdef __linux__
#include <sys/syscall.h>
#endif

namespace mn {
namespace detail {

/// Keeps one thread at work for each core. A thread that blocks on a task says so, and is replaced
/// at once. A watchdog notices those that block on anything else.
class ThreadPool {
 public:
  static bool is_this_thread() noexcept { return on_pool_thread; }
  bool stopping() const noexcept { return stopping_; }

  void post(Work& work, TaskState* produces) noexcept {
    const std::lock_guard lock(mutex_);
    if (stopping_) return dropped_.push(work);
    queue_.push(work);
    if (produces) {
      produces->queued_producer_ = &work;
      work.produces_ = produces;
    }
    find_thread();
  }

  /// Takes back the work that produces `task`, if no thread has started it.
  Work* take_producer(TaskState& task) noexcept {
    const std::lock_guard lock(mutex_);
    Work* work = std::exchange(task.queued_producer_, nullptr);
    if (work) queue_.remove(*work);
    return work;
  }

  void begin_blocking() noexcept {
    const std::lock_guard lock(mutex_);
    ++blocked_;
    find_thread();
  }

  void end_blocking() noexcept {
    const std::lock_guard lock(mutex_);
    --blocked_;
  }

  void unpause() noexcept {
    if (!paused_) return;
    const std::lock_guard lock(mutex_);
    paused_ = false;
    find_thread();
  }

  void shut_down(bool exiting) {
    std::unique_lock lock(mutex_);
    if (stopping_.exchange(true)) return;
    while (Work* work = pop()) dropped_.push(*work);
    std::list<std::thread> threads = std::move(threads_);
    threads.splice(threads.end(), retired_);
    threads_.clear();
    lock.unlock();

    posted_.notify_all();
    backlog_.notify_all();
    stop_timers();
    wake_blocked_threads();
    for (std::thread& thread : threads) {
      if (thread.get_id() == std::this_thread::get_id()) {
        thread.detach();
      } else {
        thread.join();
      }
    }
    restart_timers();

    lock.lock();
    ++generation_;
    workers_ = 0;
    has_watchdog_ = false;
    paused_ = exiting;
    stopping_ = false;
  }

 private:
  using Self = std::list<std::thread>::iterator;

  Work* pop() noexcept {
    Work* work = queue_.pop();
    if (work && work->produces_) work->produces_->queued_producer_ = nullptr;
    return work;
  }

  /// Sees to it that what is queued will run.
  void find_thread() noexcept {
    if (queue_.empty() || paused_ || stopping_) return;
    if (idle_ > wakeups_) {
      ++wakeups_;
      posted_.notify_one();
    } else if (workers_ < cores_ + blocked_) {
      add_worker();
    } else if (!has_watchdog_) {
      has_watchdog_ = start_thread(&ThreadPool::watch);
    } else if (!watching_) {
      backlog_.notify_one();
    }
  }

  void add_worker() noexcept {
    if (start_thread(&ThreadPool::work)) ++workers_;
  }

  /// If the system has no thread to give, those that exist must do.
  bool start_thread(void (ThreadPool::*body)(Self, unsigned)) noexcept {
    shut_down_at_exit();
    const auto self = threads_.emplace(threads_.end());
    try {
      *self = std::thread(body, this, self, generation_);
      return true;
    } catch (const std::system_error&) {
      threads_.erase(self);
      if (workers_ == 0) std::terminate();
      return false;
    }
  }

  void work(Self self, unsigned generation) {
    constexpr std::chrono::seconds retire_after(5);
    on_pool_thread = true;
    std::unique_lock lock(mutex_);
    while (!stopping_ && generation == generation_) {
      if (Work* work = pop()) {
        ++started_;
        lock.unlock();
        work->run();
        lock.lock();
        continue;
      }
      ++idle_;
      const bool woken =
          posted_.wait_for(lock, retire_after, [this] { return wakeups_ > 0 || stopping_; });
      --idle_;
      if (wakeups_ > 0) --wakeups_;
      if (!woken && workers_ > cores_ + blocked_) return retire(self, lock);
    }
  }

  /// A thread can't join itself, so each joins the one that retired before it.
  void retire(Self self, std::unique_lock<std::mutex>& lock) {
    --workers_;
    std::list<std::thread> earlier;
    earlier.swap(retired_);
    retired_.splice(retired_.end(), threads_, self);
    lock.unlock();
    for (std::thread& thread : earlier) thread.join();
  }

  /// Adds threads while work is queued and none starts. If the process is using the processor, its
  /// threads may be busy rather than blocked, and more would not help, so they come slowly.
  void watch(Self, unsigned) {
    constexpr std::chrono::milliseconds tick(20);
    constexpr std::clock_t busy_tick = CLOCKS_PER_SEC / 200;
    constexpr unsigned ticks_if_busy = 25;
    unsigned stalled_ticks = 0;
    unsigned batch = 1;
    std::unique_lock lock(mutex_);
    while (!stopping_) {
      watching_ = !queue_.empty();
      if (!watching_) {
        stalled_ticks = 0;
        batch = 1;
        backlog_.wait(lock);
        continue;
      }
      const std::uint64_t started = started_;
      const std::clock_t used = std::clock();
      if (backlog_.wait_for(lock, tick, [this] { return stopping(); })) return;
      stalled_ticks = started == started_ && !queue_.empty() ? stalled_ticks + 1 : 0;
      const bool busy = std::clock() - used >= busy_tick;
      if (busy) batch = 1;
      if (stalled_ticks < (busy ? ticks_if_busy : 1)) continue;
      for (unsigned i = 0; i < batch; ++i) add_worker();
      ++batch;
      stalled_ticks = 0;
    }
  }

  static thread_local bool on_pool_thread;

  const unsigned cores_ = std::max(2U, std::thread::hardware_concurrency());
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable backlog_;
  WorkQueue queue_;
  // Never run, and never destroyed either: what it borrowed from `main` may be gone.
  WorkQueue dropped_;
  std::list<std::thread> threads_;
  std::list<std::thread> retired_;
  unsigned workers_ = 0;
  unsigned idle_ = 0;
  unsigned wakeups_ = 0;  // Idle workers that have been called, and have yet to wake.
  unsigned blocked_ = 0;
  unsigned generation_ = 0;  // Ends a worker that shut the pool down itself.
  std::uint64_t started_ = 0;
  bool has_watchdog_ = false;
  bool watching_ = false;
  std::atomic<bool> stopping_{false};
  std::atomic<bool> paused_{false};  // The program is exiting, so queued work must not start.
};

thread_local bool ThreadPool::on_pool_thread = false;

void post_to_pool(Work& work, TaskState* produces) noexcept {
  immortal<ThreadPool>().post(work, produces);
}

void need_pool() noexcept { immortal<ThreadPool>().unpause(); }

BlockingScope::BlockingScope(TaskState& task) {
  need_pool();
  if (!ThreadPool::is_this_thread()) return;
  auto& pool = immortal<ThreadPool>();
  // Doing the work here keeps recursive `run(...).get()` from needing a thread for each call.
  if (Work* producer = pool.take_producer(task)) producer->run();
  counted_ = !task.finished();
  if (counted_) pool.begin_blocking();
}

BlockingScope::~BlockingScope() {
  if (counted_) immortal<ThreadPool>().end_blocking();
}

bool BlockingScope::interrupted() const noexcept {
  return counted_ && immortal<ThreadPool>().stopping();
}

namespace {

/// The process that started the threads. A child of `fork` has none of them to join.
std::atomic<pid_t> threads_owner{0};

void shut_down_for_exit() {
  if (threads_owner == 0 || threads_owner == getpid()) immortal<ThreadPool>().shut_down(true);
}

#ifdef __linux__
// `atexit` alone would let running work see the end of statics made after the pool started. The
// main thread's thread-locals are destroyed before any static is.
[[maybe_unused]] const bool watching_main_thread = [] {
  struct Guard {
    ~Guard() { shut_down_for_exit(); }
  };
  if (syscall(SYS_gettid) != getpid()) return false;  // Another thread has called `dlopen`.
  thread_local const Guard guard;
  return true;
}();
#endif

}  // namespace

void shut_down_at_exit() {
  pid_t none = 0;
  if (threads_owner.compare_exchange_strong(none, getpid())) std::atexit(shut_down_for_exit);
}

}  // namespace detail

void shutdown() { detail::immortal<detail::ThreadPool>().shut_down(false); }

}  // namespace mn
