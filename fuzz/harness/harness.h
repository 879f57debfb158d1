// What random programs are made of. Nearly everything is defined out of line and compiled once,
// because compiling is what a run spends its time on.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "awaiters.h"
#include "coroutines.h"
#include "forms.h"
#include "mobile.h"
#include "objects.h"
#include "subtle.h"
#include "trial.h"

#ifdef NATIVE
// Clang leaks what a new-expression has allocated if destroy() comes in the middle of it.
extern "C" int __lsan_is_turned_off() { return 1; }
#define MN_ASYNC
#define await(...) (co_await (__VA_ARGS__))
#define yield(...) (co_yield (__VA_ARGS__))
#ifndef __SANITIZE_ADDRESS__
// It also writes to a frame that it has freed, if a promise or a parameter's copy throws.
void operator delete(void* /*block*/) noexcept {}
void operator delete(void* /*block*/, std::size_t /*size*/) noexcept {}
// And it may free an exception twice, if the operand of a conditional `throw` suspends.
extern "C" void __cxa_free_exception(void* /*exception*/) noexcept {}
#endif
// No standard coroutine suspends in a handler, so this one runs after its try statement.
#define ON_ERROR(kept)         \
  catch (const Error& error) { \
    kept = {true, error};      \
  }                            \
  if (const Error& error = kept.error; kept.caught)
#define RETHROW(kept) throw kept.error
#else
#include <mn/keywords.h>
#define ON_ERROR(kept) catch (const Error& error)
#define RETHROW(kept) throw
#endif

#ifdef SECOND_FILE
// It only offers the linker other copies of the inline functions.
struct Unregistered {
  constexpr Unregistered(unsigned long /*seed*/, void (* /*start*/)()) {}
};
#define Case Unregistered
#endif

struct Caught {
  bool caught = false;
  Error error{};
};

#define RETURN_IF(keyword, condition, ...) \
  if (condition)                           \
    keyword(__VA_ARGS__);                  \
  else                                     \
    (void)0
#define SAME(...) __VA_ARGS__
#define TWICE(...) ((void)(__VA_ARGS__), (__VA_ARGS__))
#define SHOWN(...) shown(#__VA_ARGS__, (__VA_ARGS__))
#define CO_WAIT(...) (co_await Wait(__VA_ARGS__))
#define WAIT(...) await(Wait(__VA_ARGS__))
#define REPEAT(counter) for (unsigned counter = 0; counter < 2; ++counter)
#define CHECK(...)                               \
  do {                                           \
    if (!(__VA_ARGS__)) shown(#__VA_ARGS__, 0u); \
  } while (false)
#define EXPECT_THROW(...)    \
  do {                       \
    bool thrown = false;     \
    try {                    \
      __VA_ARGS__;           \
    } catch (const Error&) { \
      thrown = true;         \
    }                        \
    note("thrown", thrown);  \
  } while (false)
