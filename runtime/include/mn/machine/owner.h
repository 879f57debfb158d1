// Who steps a machine, and how an awaiter wakes them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_OWNER_H
#define MN_MACHINE_OWNER_H
#pragma GCC system_header

#include <mn/lowered/entries.h>

#include <coroutine>

#if MN_HOSTED && __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define MN_SINGLE_THREADED __libc_single_threaded
#else
#define MN_SINGLE_THREADED false
#endif

namespace mn {
namespace detail {

/// Where a step has left a machine.
enum class Progress : unsigned char {
  finished,
  /// It has more to do, and nothing will say so.
  ready,
  /// It can do nothing until its owner is woken.
  waiting,
};

/// What calls `machine.step(owner)`. It must call `machine.detach()` if it ends before the machine.
class MachineOwner {
 public:
  /// The machine needs another step. This may be called from any thread or interrupt, and during a
  /// step, so it only takes note. On true, the same thread goes on to `run`.
  virtual bool wake() noexcept { return false; }
  /// May step the machine, and destroy it.
  virtual void run() {}

 protected:
  ~MachineOwner() = default;
};

/// The promise of the handle that a standard awaiter gets.
///
/// It uses only atomic loads and stores, which every processor has. Each side stores its own word
/// and then loads the other's, so at least one of them sees the other.
class Waker {
 public:
  MN_INLINE void begin(MachineOwner* owner) noexcept {
    owner_ = owner;
    stage_ = asleep;
  }

  /// For an await that does not suspend.
  MN_INLINE void skip() noexcept { stage_ = woken; }

  MN_INLINE bool is_woken() const noexcept {
    return __atomic_load_n(&stage_, __ATOMIC_ACQUIRE) != asleep;
  }

  /// Whether it has been woken. If not, `owner` will be. Either way, no earlier owner is in use.
  MN_INLINE bool poll(MachineOwner* owner) noexcept {
    if (owner_ != owner) __atomic_store_n(&owner_, owner, __ATOMIC_SEQ_CST);
    unsigned char stage;
    do {
      stage = __atomic_load_n(&stage_, __ATOMIC_SEQ_CST);
    } while (stage == waking);
    return stage == woken;
  }

  MN_INLINE void detach() noexcept {
    if (__atomic_load_n(&stage_, __ATOMIC_ACQUIRE) != woken) poll(nullptr);
  }

  void wake() {
    if (MN_SINGLE_THREADED) {
      __atomic_store_n(&stage_, waking, __ATOMIC_RELAXED);
    } else {
      __atomic_store_n(&stage_, waking, __ATOMIC_SEQ_CST);
    }
    MachineOwner* const owner = __atomic_load_n(&owner_, __ATOMIC_SEQ_CST);
    const bool runs = owner && owner->wake();
    __atomic_store_n(&stage_, woken, __ATOMIC_RELEASE);  // From here on, this may be gone.
    if (runs) owner->run();
  }

 private:
  enum : unsigned char { asleep, waking, woken };

  MachineOwner* owner_;
  unsigned char stage_;
};

/// Looks like a frame. Resuming it wakes the owner, and destroying it leaves the machine waiting.
struct WakerFrame {
  MN_INLINE std::coroutine_handle<Waker> begin(MachineOwner* owner) noexcept {
    abi = mnx::entries_of(&resume, &destroy);
    waker.begin(owner);
    return std::coroutine_handle<Waker>::from_address(this);
  }

  static void resume(void* frame) { static_cast<WakerFrame*>(frame)->waker.wake(); }
  static void destroy(void*) {}

  mnx::entries abi;
  Waker waker;
};

}  // namespace detail
}  // namespace mn

#undef MN_SINGLE_THREADED

#endif  // MN_MACHINE_OWNER_H
