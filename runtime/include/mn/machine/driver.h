// How a coroutine of any library awaits a machine.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_DRIVER_H
#define MN_MACHINE_DRIVER_H
#pragma GCC system_header

#include <mn/detail/atomic.h>
#include <mn/lowered/protocol.h>
#include <mn/machine/owner.h>

#if defined(__cpp_exceptions) && MN_HAS_LIBRARY
#define MN_KEEPS_EXCEPTIONS 1
#else
#define MN_KEEPS_EXCEPTIONS 0
#endif

namespace mn {
namespace detail {

/// What awaiting a machine gives: a temporary's value, or a reference to that of a variable. One
/// that cannot be copied may be moved from.
template <class M>
MN_INLINE decltype(auto) awaited_result(M& machine, mnx::type<M&&>) {
  return machine.take_result();
}
template <class M, class T = typename M::value_type>
MN_INLINE decltype(auto) awaited_result(M& machine, mnx::type<M&>) {
  using Reference =
      std::conditional_t<std::is_copy_constructible<T>::value, std::add_lvalue_reference_t<T>,
                         std::add_rvalue_reference_t<T>>;
  return static_cast<Reference>(machine.result());
}

// The parse must plan for whatever a machine turns out to be.
#ifdef __movenext__
template <class M>
constexpr bool needs_owner = true;
#else
template <class M>
constexpr bool needs_owner = M::may_wait;
#endif

/// `Reference` refers to the machine as the await's operand does. One that never waits is run to
/// its end at once.
template <class Reference, class M = std::remove_reference_t<Reference>, bool = needs_owner<M>>
class Driver {
 public:
  MN_INLINE explicit Driver(M& machine) noexcept : machine_(machine) {}

  MN_INLINE bool await_ready() const noexcept { return true; }
  MN_INLINE bool await_suspend(std::coroutine_handle<>) const noexcept { return false; }
  MN_INLINE decltype(auto) await_resume() {
    while (machine_.move_next()) {
    }
    return detail::awaited_result(machine_, mnx::type<Reference>());
  }

 private:
  M& machine_;
};

/// Steps the machine on whichever thread wakes it, but on one at a time.
template <class Reference, class M>
class Driver<Reference, M, true> final : MachineOwner {
 public:
  explicit Driver(M& machine) noexcept : machine_(machine) {}
  Driver(Driver&& other) noexcept : machine_(other.machine_) {}
  ~Driver() {
    if (coroutine_) machine_.detach();
  }

  bool await_ready() const noexcept { return machine_.done(); }
  bool await_suspend(std::coroutine_handle<> coroutine) noexcept {
    coroutine_ = coroutine;
    return !finishes();
  }
  decltype(auto) await_resume() {
    coroutine_ = nullptr;
#if MN_KEEPS_EXCEPTIONS
    if (error_) std::rethrow_exception(error_);
#endif
    return detail::awaited_result(machine_, mnx::type<Reference>());
  }

 private:
  enum : unsigned { idle, running, woken };

  bool wake() noexcept override { return stage_.exchange(woken) == idle; }
  void run() override {
    if (finishes()) coroutine_.resume();
  }

  /// On false, another thread may have taken over.
  bool finishes() noexcept {
    MN_TRY {
      for (;;) {
        const Progress progress = machine_.step(this);
        if (progress == Progress::finished) return true;
        if (progress == Progress::waiting && sleeps()) return false;
      }
    }
    MN_CATCH_ALL {
#if MN_KEEPS_EXCEPTIONS
      error_ = std::current_exception();
#endif
    }
    return true;
  }

  /// False if a wake-up has come that the last step may have missed.
  bool sleeps() noexcept {
    if (stage_.replace(running, idle)) return true;
    stage_.exchange(running);
    return false;
  }

  M& machine_;
  std::coroutine_handle<> coroutine_;
  Atomic<unsigned> stage_{running};
#if MN_KEEPS_EXCEPTIONS
  std::exception_ptr error_;
#endif
};

}  // namespace detail
}  // namespace mn

#undef MN_KEEPS_EXCEPTIONS

#endif  // MN_MACHINE_DRIVER_H
