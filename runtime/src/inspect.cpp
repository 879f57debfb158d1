// Walks the graph of tasks: up for a backtrace, and down to find a deadlock.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/backtrace.h>

#include <optional>
#include <ostream>
#include <string>
#include <unordered_map>
#include <vector>

#include "process.h"

namespace mn {
namespace detail {

class Inspector {
 public:
  template <class Add>
  static void backtrace(Add add) {
    TaskState* running = this_thread().running_task;
    AsyncFrame site = running ? running->site_ : AsyncFrame();
    for (Ref task(running); task; task = step_up(*task, site))
      if (site.file) add(site);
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
      const TaskState::Unfinished unfinished(task);
      if (!unfinished) continue;
      if (task.resumes_on_ == &context) {
        node.culprit = task.site_;
        stuck.push_back(&node);
      } else {
        Reader reader(node, graph, unread);
        node.ways_out = task.list_awaited(reader);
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

  struct Reader final : TaskVisitor {
    Reader(Node& own, Graph& whole, std::vector<TaskState*>& left) noexcept
        : node(own), graph(whole), unread(left) {}

    void visit(TaskState& task) override {
      Node& next = graph[&task];
      next.dependents.push_back(&node);
      if (next.task) return;
      next.task = Ref(&task);
      unread.push_back(&task);
    }

    Node& node;
    Graph& graph;
    std::vector<TaskState*>& unread;
  };

  /// Returns the task that has waited longest for `task`, and gives its site.
  static Ref<TaskState> step_up(TaskState& task, AsyncFrame& site) noexcept {
    const TaskState::Unfinished unfinished(task);  // While it is held, no waiter can resume.
    if (!unfinished) return {};
    TaskState* above = nullptr;
    for (const WaitLink* waiter = task.waiters_; waiter && !above;) {
      above = waiter->dependent;
      waiter = waiter->newer == task.waiters_ ? nullptr : waiter->newer;
    }
    if (!above) above = task.part_of_;
    if (above) site = above->site_;
    return Ref(above);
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

void list_frames(void* frames, void (*add)(void*, const AsyncFrame&)) {
  Inspector::backtrace([&](const AsyncFrame& frame) { add(frames, frame); });
}

}  // namespace detail

std::ostream& operator<<(std::ostream& out, const AsyncFrame& frame) {
  return out << detail::describe(frame);
}

}  // namespace mn
