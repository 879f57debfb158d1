// A lock that may be held across an await.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MUTEX_H
#define MN_MUTEX_H

#include <mn/cancellation.h>
#include <mn/semaphore.h>
#include <mn/task.h>

#include <optional>

namespace mn {

/// A `Semaphore` with one permit. It belongs to no thread, and is not recursive.
class Mutex {
 public:
  using Guard = Semaphore::Guard;

  Mutex() : permit_(1) {}

  /// Waits for the lock. If it is canceled, it has not taken it.
  Task<Guard> lock(const CancellationToken& token = {}) { return permit_.acquire(token); }
  std::optional<Guard> try_lock() noexcept { return permit_.try_acquire(); }

 private:
  Semaphore permit_;
};

}  // namespace mn

#endif  // MN_MUTEX_H
