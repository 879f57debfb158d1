// The threads that are blocked on a task, or in an event loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_SLEEPERS_H
#define MN_SRC_SLEEPERS_H

#include <mn/detail/list.h>

#include <condition_variable>
#include <mutex>

namespace mn::detail {

/// What a thread sleeps on.
struct Bed {
  std::mutex mutex;
  std::condition_variable woken;
};

class Sleepers {
 public:
  /// Lets `wake_all` find a bed until the end of the scope.
  class Entry : public Link {
   public:
    Entry(Sleepers& all, Bed& bed) : all_(all), bed_(bed) {
      const std::lock_guard lock(all_.mutex_);
      all_.entries_.push_back(*this);
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      const std::lock_guard lock(all_.mutex_);
      unlink();
    }

   private:
    friend Sleepers;
    Sleepers& all_;
    Bed& bed_;
  };

  /// Makes each look again at whether the pool is stopping, or needs its help.
  void wake_all() noexcept {
    const std::lock_guard lock(mutex_);
    for (Entry* entry = entries_.front(); entry; entry = entries_.after(*entry)) {
      const std::lock_guard asleep(entry->bed_.mutex);
      entry->bed_.woken.notify_all();
    }
  }

 private:
  std::mutex mutex_;
  List<Entry> entries_;
};

}  // namespace mn::detail

#endif  // MN_SRC_SLEEPERS_H
