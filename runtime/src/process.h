// All that the runtime keeps for a process, and for each of its threads.
//
// A program, its shared libraries and its plugins may each link a copy of the runtime's code. So
// no state is in a variable of its own: every copy works on the first one's `Process`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_PROCESS_H
#define MN_SRC_PROCESS_H

#include <mn/detail/list.h>
#include <mn/detail/nested_generator.h>
#include <mn/detail/thread.h>
#include <mn/detail/work.h>
#include <mn/errors.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "blocks.h"
#include "pool.h"
#include "sleepers.h"
#include "timers.h"

namespace mn::detail {

struct Process;
struct SavedFlow;
struct ParentLink;
class Wait;

/// Things that are put off while a like thing is in progress further up the stack, so that a chain
/// of them needs no more stack than one.
template <class T>
struct Backlog {
  /// Calls `f` for each item, unless a call further up will.
  template <class F>
  void drain(F f) noexcept {
    if (std::exchange(draining, true)) return;
    while (T* item = items.pop_front()) f(*item);
    draining = false;
  }

  List<T> items;
  bool draining = false;
};

struct ThreadData : Thread {
  explicit ThreadData(Process& own) noexcept : process(own) {}

  Process& process;
  Worker worker;
  SavedFlow* saved_flow = nullptr;

  int inline_depth = 0;
  List<Work> deferred;
  Backlog<Work> dropped_work;
  Backlog<Wait> ended_waits;
  ParentLink* doomed_links = nullptr;
  bool deleting_links = false;

  List<NestedGenerator> generators_to_resume;
  List<NestedGenerator> generators_to_destroy;
  int destroying_generators = 0;
  const char* stack_middle = nullptr;

  BlockCache blocks;
};

/// It is never destroyed, so that static destructors and late threads can still use it.
struct Process {
  ThreadData& (*thread_data)(Process&) noexcept = nullptr;
  std::atomic<bool> counts_calls{false};
  std::atomic<bool> all_count_calls{false};
  ThreadPool pool;
  TimerThread timers;
  Sleepers sleepers;
  std::mutex unobserved_mutex;
  std::shared_ptr<const UnobservedExceptionHandler> unobserved_handler;
  Depot depot;
  Reserve reserve;
};

inline ThreadData& thread_data() noexcept { return static_cast<ThreadData&>(this_thread()); }
inline Process& process() noexcept { return thread_data().process; }

/// Sets `counts_calls` in every copy.
void start_counting_calls() noexcept;

/// Runs the continuations that this thread has put off. It must, before it blocks.
void run_deferred();

/// Throws `DeadlockError` if `task` cannot finish while `context` is blocked.
void throw_if_needs(TaskState& task, const SynchronizationContext& context);

}  // namespace mn::detail

#endif  // MN_SRC_PROCESS_H
