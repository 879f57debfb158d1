// Tells libraries that coroutines are available, on a compiler that has none. Includes nothing, so
// it can come first in any file.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FEATURES_H
#define MN_LOWERED_FEATURES_H

// Stops the build if an #if inside a machine does not come out as it did when it was lowered. It
// stands before the pragma, so that the error quotes it.
#define MN_LOWERED_FOR_ANOTHER_BRANCH (1 / 0)  // Lower it with this compiler and these flags.

#pragma GCC system_header

// A toolchain for firmware may come with no C++ library at all.
#if defined(__cplusplus) && __has_include(<type_traits>)
#define MN_HAS_LIBRARY 1
#else
#define MN_HAS_LIBRARY 0
#endif

// MN_NATIVE_COROUTINES says whether the standard library's own <coroutine> can be used.
// MN_OPERATOR_CO_AWAIT is the name that `operator co_await` has in lowered code, and MN_SYMBOL
// gives it the symbol that it has in native code.
#if MN_HAS_LIBRARY && defined(__cpp_impl_coroutine) && \
    (__cplusplus > 201703L || !defined(__clang__))
#define MN_NATIVE_COROUTINES 1
#else
#define MN_NATIVE_COROUTINES 0
#endif

// The builtins on which <coroutine> is written, for libraries that use them directly. A frame
// begins with the functions that resume and destroy it, and the promise follows.
// They take the place of Clang's own if movenext-cc says that all frames are lowered: see
// entries_of.
#if defined(__cplusplus) && !defined(__movenext__) && \
    (!defined(__cpp_impl_coroutine) || (defined(__clang__) && defined(MN_LOWERED_FRAMES)))
#define MN_ENTRY(frame, index) \
  (*(void (*__attribute__((__may_alias__))*)(void*))((char*)(frame) + (index) * sizeof(void*)))
#define MN_ENTER(index) [](void* __frame) { MN_ENTRY(__frame, index)(__frame); }
#define __builtin_coro_resume(...) MN_ENTER(0)(__VA_ARGS__)
#define __builtin_coro_destroy(...) MN_ENTER(1)(__VA_ARGS__)
#define __builtin_coro_noop()                                                   \
  []() -> void* {                                                               \
    static void (*__entries[3])(void*) = {[](void*) {}, [](void*) {}, nullptr}; \
    return __entries;                                                           \
  }()
#define __builtin_coro_done(...) (!MN_ENTRY((__VA_ARGS__), 0))
#define __builtin_coro_promise(address, alignment, from_promise) \
  ((void*)((char*)(address) +                                    \
           ((from_promise) ? -1 : 1) *                           \
               (long)((alignment) > 2 * sizeof(void*) ? (alignment) : 2 * sizeof(void*))))
#endif

#ifdef __cpp_impl_coroutine
#define MN_OPERATOR_CO_AWAIT operator co_await
#define MN_SYMBOL(name)
#else
#define MN_OPERATOR_CO_AWAIT operator_co_await
#define MN_RENAMES_CO_AWAIT
#define MN_SYMBOL(name) __asm__(name)
#define __cpp_impl_coroutine 201902L
#endif

#if !MN_NATIVE_COROUTINES && !defined(__cpp_lib_coroutine)
#define __cpp_lib_coroutine 201902L
#define __glibcxx_coroutine 201902L  // libstdc++ leaves this out if it finds the one above.
#endif

#endif  // MN_LOWERED_FEATURES_H
