// How an interrupt handler, or anything else, hands work to the scheduler.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_NOTICE_H
#define MN_BARE_NOTICE_H

#include <mn/detail/atomic.h>
#include <mn/machine/owner.h>

namespace mn {
namespace bare {
namespace detail {

/// Something whose `run` the scheduler calls once it has been posted. Only `post` may be called
/// from an interrupt handler.
class Notice : public mn::detail::MachineOwner {
 public:
  constexpr Notice() noexcept {}
  Notice(const Notice&) = delete;
  Notice& operator=(const Notice&) = delete;

  /// Does nothing if it has been posted already.
  void post() noexcept {
    if (!next_.replace(nullptr, this)) return;
    Notice* newest;
    do {
      newest = Lists<>::posted.load();
      lead_to(newest);
    } while (!Lists<>::posted.replace(newest, this));
  }

  /// Takes those that have been posted so far, for `run_collected`.
  static void collect() noexcept {
    if (!Lists<>::posted.load() || Lists<>::collected.load()) return;
    Notice* oldest = nullptr;
    for (Notice* notice = Lists<>::posted.exchange(nullptr); notice;) {
      Notice* const older = notice->following();
      notice->lead_to(oldest);
      oldest = std::exchange(notice, older);
    }
    Lists<>::collected.store(oldest);
  }

  /// False if none had anything to do.
  static bool run_collected() {
    bool any = false;
    while (Notice* const notice = Lists<>::collected.load()) {
      Lists<>::collected.store(notice->following());
      notice->next_.store(nullptr);  // From here on, a change posts it again.
      if (!notice->is_due()) continue;
      any = true;
      notice->run();
    }
    return any;
  }

  static bool any_due() { return any_due(Lists<>::posted) || any_due(Lists<>::collected); }

  /// False if `owner` is no notice, or has not been posted.
  static bool withdraw(const MachineOwner* owner) noexcept {
    return withdraw(owner, Lists<>::posted) || withdraw(owner, Lists<>::collected);
  }

 protected:
  ~Notice() {
    if (next_.load()) withdraw(this);
  }

  /// Whether `run` has anything to do.
  virtual bool is_due() { return true; }

 private:
  using Pointer = mn::detail::Atomic<Notice*>;

  // A template, so that one pair serves the whole program without C++17's inline variables.
  template <class = void>
  struct Lists {
    static Pointer posted;     // Newest first. An interrupt handler changes only its head.
    static Pointer collected;  // Oldest first.
  };

  Notice* following() const noexcept {
    Notice* const next = next_.load();
    return next == this ? nullptr : next;
  }
  void lead_to(Notice* notice) noexcept { next_.store(notice ? notice : this); }

  static bool any_due(const Pointer& list) {
    for (Notice* notice = list.load(); notice; notice = notice->following())
      if (notice->is_due()) return true;
    return false;
  }

  static bool withdraw(const MachineOwner* owner, Pointer& list) noexcept {
    Notice* before = nullptr;
    Notice* notice = list.load();
    while (notice && notice != owner) before = std::exchange(notice, notice->following());
    if (!notice) return false;
    if (before) {
      before->lead_to(notice->following());
    } else if (!list.replace(notice, notice->following())) {
      return withdraw(owner, list);  // Another has been posted meanwhile.
    }
    notice->next_.store(nullptr);
    return true;
  }

  Pointer next_{nullptr};  // Null unless it has been posted. The last of a list points at itself.
};

template <class Unused>
Notice::Pointer Notice::Lists<Unused>::posted{nullptr};
template <class Unused>
Notice::Pointer Notice::Lists<Unused>::collected{nullptr};

}  // namespace detail

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_NOTICE_H
