// What random programs are made of. Nearly everything is defined out of line and compiled once,
// because compiling is what a run spends its time on.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "awaiters.h"
#include "coroutines.h"
#include "objects.h"
#include "trial.h"

#ifdef NATIVE
#define MN_ASYNC
#define await(...) (co_await (__VA_ARGS__))
#define yield(...) (co_yield (__VA_ARGS__))
#else
#include <mn/keywords.h>
#endif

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
