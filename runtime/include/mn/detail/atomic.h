// A word that threads and interrupt handlers share, with no library.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_ATOMIC_H
#define MN_DETAIL_ATOMIC_H

#include <mn/lowered/basics.h>

namespace mn {
namespace detail {

// A Cortex-M0, or a RISC-V without the A extension, has no atomic instructions.
#if __GCC_ATOMIC_POINTER_LOCK_FREE != 2 && !__linux__ && (__ARM_ARCH_PROFILE == 'M' || __riscv)

/// Masks interrupts while it lives. That takes the processor's privileged mode.
class Uninterrupted {
 public:
#ifdef __riscv
  // The numbers are `csrrci saved, mstatus, 8` and `csrs mstatus, saved`, whose names an assembler
  // takes only with Zicsr.
  Uninterrupted() noexcept {
    __asm__ volatile(".insn i 0x73, 7, %0, x8, 0x300" : "=r"(saved_)::"memory");
  }
  ~Uninterrupted() {
    __asm__ volatile(".insn i 0x73, 2, x0, %0, 0x300" ::"r"(saved_ & 8) : "memory");
  }
#else
  Uninterrupted() noexcept {
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(saved_)::"memory");
  }
  ~Uninterrupted() { __asm__ volatile("msr primask, %0" ::"r"(saved_) : "memory"); }
#endif

 private:
  unsigned long saved_;
};

template <class T>
struct Atomic {
  T load() const noexcept {
    const T seen = static_cast<const volatile T&>(word);
    __asm__ volatile("" ::: "memory");
    return seen;
  }
  void store(T value) noexcept {
    __asm__ volatile("" ::: "memory");
    static_cast<volatile T&>(word) = value;
  }
  T exchange(T value) noexcept {
    const Uninterrupted masked;
    return std::exchange(word, value);
  }
  bool replace(T expected, T value) noexcept {
    const Uninterrupted masked;
    if (word != expected) return false;
    word = value;
    return true;
  }

  T word;
};

#else

/// Every operation is sequentially consistent.
template <class T>
struct Atomic {
  T load() const noexcept { return __atomic_load_n(&word, __ATOMIC_SEQ_CST); }
  void store(T value) noexcept { __atomic_store_n(&word, value, __ATOMIC_SEQ_CST); }
  T exchange(T value) noexcept { return __atomic_exchange_n(&word, value, __ATOMIC_SEQ_CST); }
  /// Stores `value` if the word is `expected`, and says whether it was.
  bool replace(T expected, T value) noexcept {
    return __atomic_compare_exchange_n(&word, &expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
  }

  T word;
};

#endif

}  // namespace detail
}  // namespace mn

#endif  // MN_DETAIL_ATOMIC_H
