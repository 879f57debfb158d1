// The thread pool.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_POOL_H
#define MN_SRC_POOL_H

#include <sys/types.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <thread>

#include "work_queues.h"

namespace mn::detail {

/// Tells the processor that this thread is waiting for another.
inline void relax_processor() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// A thread's part in the pool.
struct Worker {
  WorkQueues::Local* queue = nullptr;  // Null unless it is the pool's.
  unsigned turns = 0;
};

/// Keeps one thread at work for each core. A thread that blocks on a task says so, and is replaced
/// at once. A watchdog notices those that block on anything else.
///
/// A thread that runs out of work searches for a while, and then sleeps. While one is searching,
/// a post wakes nobody, and takes no lock but that of its queue.
class ThreadPool {
 public:
  /// Tells the pool that this thread may block, until the end of the scope.
  class Blocking {
   public:
    Blocking() noexcept;
    Blocking(const Blocking&) = delete;
    Blocking& operator=(const Blocking&) = delete;
    ~Blocking();

    /// True if the pool is waiting for this thread to end.
    bool interrupted() const noexcept { return pool_ && pool_->stopping_; }

   private:
    ThreadPool* pool_ = nullptr;  // Null unless the thread is the pool's.
  };

  ThreadPool() noexcept;

  /// Throws if the pool has no thread, and cannot start one.
  void require_thread() {
    if (!has_worker_.load(std::memory_order_relaxed)) start_first_worker();
  }

  void post(Work& work) noexcept;
  /// Queues `work` behind all that this thread would run.
  void post_last(Work& work) noexcept;
  /// On a thread of the pool, takes the work out of the queues, if no thread has started it.
  bool take_back(Work& work) noexcept;

  /// Whether work is queued, with no thread to run it and none to be had. A thread that would block
  /// must then call `help`, which runs some.
  bool needs_help() const noexcept { return needs_help_; }
  void help();

  /// Called before a wait. At exit the pool starts no work, unless a static destructor needs it.
  void unpause() noexcept;
  bool is_exiting() const noexcept { return exiting_.load(std::memory_order_relaxed); }
  bool is_stopping() const noexcept { return stopping_; }

  /// Called before the runtime starts a thread.
  void arrange_exit() noexcept;
  void shut_down(bool exiting);
  void shut_down_for_exit();

 private:
  using Self = std::list<std::thread>::iterator;

  void start_first_worker();
  void signal() noexcept;

  // These are called with the mutex held.
  void find_thread() noexcept;
  void update_signal() noexcept;
  std::exception_ptr add_worker() noexcept;
  std::exception_ptr start_thread(void (ThreadPool::*body)(Self, unsigned)) noexcept;
  void retire(Self self, std::unique_lock<std::mutex>& lock);
  void drop_queued(std::unique_lock<std::mutex>& lock);

  void work(Self self, unsigned generation);
  Work* next_work(Worker& worker) noexcept;
  Work* search(Worker& worker) noexcept;
  bool sleep(Self self);
  void watch(Self self, unsigned generation);

  const unsigned cores_;
  WorkQueues queues_;

  // Read for every item, and seldom written.
  alignas(128) std::atomic<bool> wants_signal_{true};  // A post may have a thread to call.
  std::atomic<bool> has_worker_{false};
  std::atomic<bool> needs_help_{false};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> exiting_{false};
  std::atomic<bool> paused_{false};
  std::atomic<unsigned> generation_{0};  // Ends a worker that shut the pool down itself.
  // The process that started the threads. A child of `fork` has none of them to join.
  std::atomic<pid_t> owner_{0};

  alignas(128) std::atomic<unsigned> searching_{0};

  alignas(128) std::mutex mutex_;
  std::condition_variable called_;
  std::condition_variable backlog_;
  std::condition_variable stopped_;
  // Never run, and never destroyed either: what it borrowed from `main` may be gone.
  List<Work> dropped_;
  std::list<std::thread> threads_;
  std::list<std::thread> retired_;
  unsigned workers_ = 0;
  unsigned started_ = 0;
  unsigned idle_ = 0;
  unsigned wakeups_ = 0;  // Idle workers that have been called, and have yet to wake.
  unsigned blocked_ = 0;
  bool has_watchdog_ = false;
  bool watching_ = false;
};

}  // namespace mn::detail

#endif  // MN_SRC_POOL_H
