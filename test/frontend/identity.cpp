// The parse takes the same branches as the user's compiler, also after the toolchain's headers.
// RUN: %movenext-cc %cxx -std=c++17 -O2 -I %inputs %s -o %t && %t
// RUN: %movenext-cc %clangxx -std=c++14 -funsigned-char -I %inputs %s -o %t && %t
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <sequence.h>

// A branch that the parse skipped keeps its marker, and does not compile.
#ifdef __clang__
MN_ASYNC Sequence vendor() { yield(1); }
#elif __GNUC__ >= 7
MN_ASYNC Sequence vendor() { yield(1); }
#endif

#if defined(__OPTIMIZE__) != defined(__CHAR_UNSIGNED__) && __cpp_impl_coroutine
MN_ASYNC Sequence flags() { yield(INT_MAX / INT32_C(2147483647)); }
#endif

#ifndef __has_feature
#define __has_feature(x) 0
#endif
#ifndef __has_builtin
#define __has_builtin(x) 0
#endif
#include <string>

#if __has_feature(cxx_rtti)
MN_ASYNC Sequence feature() { yield(1); }
#else
MN_ASYNC Sequence feature() { yield(1); }
#endif

#define HAS(x) __has_builtin(x)
#if HAS(__builtin_assume)
MN_ASYNC Sequence builtin() { yield(1); }
#else
MN_ASYNC Sequence builtin() { yield(1); }
#endif

#if __has_cpp_attribute(gnu::noipa) && __has_attribute(noclone)
MN_ASYNC Sequence attribute() { yield(1); }
#else
MN_ASYNC Sequence attribute() { yield(1); }
#endif

int main() {
  return vendor().sum() + flags().sum() + feature().sum() + builtin().sum() + attribute().sum() - 5;
}
