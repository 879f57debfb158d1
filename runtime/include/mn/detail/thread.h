// What the runtime knows of a thread, and how the values of AsyncLocals follow the code.
//
// A call must leave its caller's values as it found them, yet nearly every call changes none. So a
// call only counts itself. The first change inside it saves the values and the count, and starts
// the count again, and the call that takes the count below zero puts them back.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_THREAD_H
#define MN_DETAIL_THREAD_H

#include <mn/detail/ref.h>

#include <atomic>
#include <memory>

// For what an async function calls on its frame. A frame whose address stays unseen costs nothing.
#ifdef __OPTIMIZE__
#define MN_FAST_PATH [[gnu::always_inline]]
#else
#define MN_FAST_PATH
#endif

namespace mn {

class SynchronizationContext;

namespace detail {

class TaskState;
using ContextPtr = std::shared_ptr<SynchronizationContext>;

/// The values of all `AsyncLocal`s. A change makes a new one.
class Flow {
 public:
  void add_ref() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept;

 private:
  std::atomic<unsigned> references_{1};
};

struct Thread {
  TaskState* running_task = nullptr;  // First, where the debugger looks for it.
  Ref<Flow> flow;
  int unsaved_calls = 0;
  int nested_generators = 0;
  bool has_put_off = false;
  ContextPtr context;
};

/// Every copy of the runtime in a process has its own pointer, to the same object.
extern __thread Thread* attached_thread;
[[gnu::cold, gnu::returns_nonnull]] Thread* attach_thread() noexcept;
[[gnu::cold]] void restore_flow() noexcept;

MN_FAST_PATH inline Thread& this_thread() noexcept {
  Thread* thread = attached_thread;
  return *(__builtin_expect(!!thread, 1) ? thread : attach_thread());
}

/// Calls are not counted until the first value is set, anywhere. Those that are in progress then
/// began with no values, and so end with none. Every copy of the runtime has its own flag.
extern std::atomic<bool> counts_calls;

MN_FAST_PATH inline void begin_call() noexcept {
  if (__builtin_expect(counts_calls.load(std::memory_order_relaxed), 0))
    ++this_thread().unsaved_calls;
}
MN_FAST_PATH inline void end_call() noexcept {
  if (__builtin_expect(counts_calls.load(std::memory_order_relaxed), 0) &&
      --this_thread().unsaved_calls < 0)
    restore_flow();
}

/// Makes `flow` this thread's until the end of the scope.
class FlowScope {
 public:
  explicit FlowScope(Ref<Flow> flow = this_thread().flow) noexcept : outer_(std::move(flow)) {
    outer_.swap(thread_.flow);
  }
  FlowScope(const FlowScope&) = delete;
  FlowScope& operator=(const FlowScope&) = delete;
  ~FlowScope() {
    outer_.swap(thread_.flow);
    thread_.unsaved_calls = outer_calls_;
  }

 private:
  Thread& thread_ = this_thread();
  int outer_calls_ = std::exchange(thread_.unsaved_calls, 0);
  Ref<Flow> outer_;
};

}  // namespace detail
}  // namespace mn

#endif  // MN_DETAIL_THREAD_H
