// The unit of work that the pool and the contexts queue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_WORK_H
#define MN_DETAIL_WORK_H

#include <mn/detail/list.h>

namespace mn::detail {

/// Something to do once. At most one of `run` and `drop` is called, and disposes of the object.
class Work : public Link {
 public:
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;

  virtual void run() = 0;

  /// Called instead of `run` when the context that was to run it is gone.
  virtual void drop() noexcept = 0;

  /// Whether a shutdown must run it, rather than leave it undone.
  virtual bool outlasts_shutdown() const noexcept { return false; }

 protected:
  Work() = default;
  ~Work() = default;

 private:
  friend class WorkQueues;
  bool in_pool_ = false;  // Guarded by the lock of the pool's queue that holds it.
};

/// Drops `work`, and then whatever that causes to be dropped, in constant stack.
void drop_work(Work& work) noexcept;

}  // namespace mn::detail

#endif  // MN_DETAIL_WORK_H
