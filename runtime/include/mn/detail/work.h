// The unit of work that the pool and the contexts queue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_WORK_H
#define MN_DETAIL_WORK_H

namespace mn::detail {

class TaskState;

/// Something to do once. Exactly one of `run` and `drop` is called, and disposes of the object.
class Work {
 public:
  Work() = default;
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  virtual void run() = 0;

  /// Called instead of `run` when the context that was to run it is gone.
  virtual void drop() noexcept { delete this; }

 private:
  friend class WorkQueue;
  friend class ThreadPool;
  Work* previous_ = nullptr;
  Work* next_ = nullptr;
  TaskState* produces_ = nullptr;  // Set while the pool holds the work that starts a task.
};

/// A first-in, first-out queue that never allocates. It does no locking.
class WorkQueue {
 public:
  bool empty() const noexcept { return !first_; }

  void push(Work& work) noexcept {
    work.previous_ = last_;
    work.next_ = nullptr;
    (last_ ? last_->next_ : first_) = &work;
    last_ = &work;
  }

  Work* pop() noexcept {
    Work* work = first_;
    if (work) remove(*work);
    return work;
  }

  void remove(Work& work) noexcept {
    (work.previous_ ? work.previous_->next_ : first_) = work.next_;
    (work.next_ ? work.next_->previous_ : last_) = work.previous_;
  }

 private:
  Work* first_ = nullptr;
  Work* last_ = nullptr;
};

/// Drops `work`, and then whatever that causes to be dropped, in constant stack.
void drop_work(Work& work) noexcept;

}  // namespace mn::detail

#endif  // MN_DETAIL_WORK_H
