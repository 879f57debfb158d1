// MN_ASYNC marks a function in which `await(e)`, `yield(v)` and `return` mean `co_await`,
// `co_yield` and `co_return`. movenext removes the marker when it lowers the function.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_KEYWORDS_H
#define MN_KEYWORDS_H

#if defined(__movenext__)
#define MN_ASYNC __movenext_async
#elif defined(MN_EDITOR)
#include <mn/detail/editor.h>
#ifdef __clang_analyzer__
// clang-tidy would advise `const&` for a parameter, which dangles in an async function. It passes
// over the parameters of a function whose type has an attribute, and this one changes nothing.
#define MN_ASYNC [[gnu::cdecl]]
#else
#define MN_ASYNC
#endif
#else
// A missing dependency is the one error that a macro can raise and that stops GCC and Clang at
// once. After any other, each `await` would be reported too.
#define MN_ASYNC _Pragma("GCC dependency \"MN_ASYNC needs lowering: compile with movenext-cc\"")
#endif

#endif  // MN_KEYWORDS_H
