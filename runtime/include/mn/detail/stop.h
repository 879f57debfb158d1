// Ends a program that has made a mistake, with no exception and no library.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_STOP_H
#define MN_DETAIL_STOP_H

#include <mn/lowered/basics.h>

#if __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__))
#include <stdio.h>  // NOLINT(modernize-deprecated-headers): there may be no C++ library.
#endif

namespace mn {
namespace detail {

/// Where there is nothing to print on, a debugger shows the reason as this function's argument.
[[noreturn, gnu::cold, gnu::noinline]] MN_DEVICE inline void stop(const char* reason) noexcept {
#ifdef __CUDA_ARCH__
  printf("movenext: %s\n", reason);
  __trap();
  __builtin_unreachable();
#elif __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__))
  fprintf(stderr, "movenext: %s\n", reason);
  __builtin_abort();
#else
  static_cast<void>(reason);
  __builtin_trap();
#endif
}

}  // namespace detail
}  // namespace mn

#endif  // MN_DETAIL_STOP_H
