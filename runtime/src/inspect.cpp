// Walks the graph of tasks: up for a backtrace, and down to find a deadlock.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/backtrace.h>

#include <ostream>
#include <string>
#include <unordered_map>

#include "internal.h"

namespace mn {
namespace detail {

class Inspector {
 public:
  static std::vector<AsyncFrame> backtrace() {
    std::vector<AsyncFrame> frames;
    if (running_task && running_task->site_.file) frames.push_back(running_task->site_);
    for (Ref task(running_task); task;) task = step_up(*task.get(), frames);
    return frames;
  }

  /// Returns where a task waits that keeps `root` from finishing while `context` is blocked.
  ///
  /// The graph changes while it is read, one lock at a time. The answer is sound all the same: a
  /// task that can resume only on a blocked context stays so, and so do those that await it.
  static std::optional<AsyncFrame> find_deadlock(TaskState& root,
                                                 const SynchronizationContext& context) {
    Graph graph;
    std::vector<Node*> stuck;
    std::vector<TaskState*> unread{&root};
    graph[&root].task = Ref(&root);
    while (!unread.empty()) {
      TaskState& task = *unread.back();
      unread.pop_back();
      Node& node = graph[&task];
      const std::lock_guard lock(mutex_of(task));
      if (task.resumes_on_ == &context) {
        node.culprit = task.site_;
        stuck.push_back(&node);
      } else {
        read_awaited(node, graph, unread);
      }
    }

    while (!stuck.empty()) {
      const Node* node = stuck.back();
      stuck.pop_back();
      for (Node* dependent : node->dependents) {
        if (dependent->culprit || --dependent->ways_out > 0) continue;
        dependent->culprit = node->culprit;
        stuck.push_back(dependent);
      }
    }
    return graph[&root].culprit;
  }

 private:
  struct Node {
    Ref<TaskState> task;
    std::vector<Node*> dependents;
    std::size_t ways_out = 0;  // How many more of its tasks must be stuck for it to be.
    std::optional<AsyncFrame> culprit;
  };
  using Graph = std::unordered_map<TaskState*, Node>;

  static void read_awaited(Node& node, Graph& graph, std::vector<TaskState*>& unread) {
    std::vector<TaskState*> awaited;
    node.ways_out = node.task->list_awaited(awaited);
    for (TaskState* task : awaited) {
      Node& next = graph[task];
      next.dependents.push_back(&node);
      if (next.task) continue;
      next.task = Ref(task);
      unread.push_back(task);
    }
  }

  /// Returns the task that has waited longest for `task`, and lists it if it is a function's.
  static Ref<TaskState> step_up(const TaskState& task, std::vector<AsyncFrame>& frames) {
    const std::lock_guard lock(mutex_of(task));  // While it is held, no waiter can resume.
    TaskState* oldest = nullptr;
    for (const WaitLink* waiter = task.waiters_; waiter; waiter = waiter->next)
      if (waiter->dependent) oldest = waiter->dependent;
    if (oldest && oldest->site_.file) frames.push_back(oldest->site_);
    return Ref(oldest);
  }
};

namespace {

std::string describe(const AsyncFrame& frame) {
  if (!frame.file) return "a callback";
  return std::string(frame.function) + " at " + frame.file + ':' + std::to_string(frame.line);
}

}  // namespace

void throw_if_needs(TaskState& task, const SynchronizationContext& context) {
  if (const auto culprit = Inspector::find_deadlock(task, context))
    throw DeadlockError("deadlock: wait() or get() would block the only thread that can resume " +
                        describe(*culprit) +
                        "; await the task instead of blocking, or use configure_await(false) on "
                        "every await below it");
}

}  // namespace detail

std::vector<AsyncFrame> async_backtrace() { return detail::Inspector::backtrace(); }

std::ostream& operator<<(std::ostream& out, const AsyncFrame& frame) {
  return out << detail::describe(frame);
}

}  // namespace mn
