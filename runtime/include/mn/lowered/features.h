// Tells libraries that coroutines are available, on a compiler that has none. Includes nothing, so
// it can come first in any file.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FEATURES_H
#define MN_LOWERED_FEATURES_H

// Stops the build if an #if inside a machine does not come out as it did when it was lowered. It
// stands before the pragma, so that the error quotes it.
#define MN_LOWERED_FOR_ANOTHER_BRANCH (1 / 0)  // Lower it with this compiler and these flags.

#pragma GCC system_header

// MN_NATIVE_COROUTINES says whether the standard library's own <coroutine> can be used.
// MN_OPERATOR_CO_AWAIT is the name that `operator co_await` has in lowered code.
#if defined(__cpp_impl_coroutine) && (__cplusplus > 201703L || !defined(__clang__))
#define MN_NATIVE_COROUTINES 1
#else
#define MN_NATIVE_COROUTINES 0
#endif

#ifdef __cpp_impl_coroutine
#define MN_OPERATOR_CO_AWAIT operator co_await
#else
#define MN_OPERATOR_CO_AWAIT operator_co_await
#define __cpp_impl_coroutine 201902L
#endif

#if !MN_NATIVE_COROUTINES && !defined(__cpp_lib_coroutine)
#define __cpp_lib_coroutine 201902L
#endif

#endif  // MN_LOWERED_FEATURES_H
