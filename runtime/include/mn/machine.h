// Async functions as plain values: C++14, and no heap, threads, exceptions or library to link.
//
//   MN_ASYNC mn::Machine<int> patrol(Unit& unit) { ... await(mn::next_step()); ... }
//
//   auto guard = patrol(unit);  // The function's own struct. Nothing has run.
//   auto checkpoint = guard;
//   while (guard.move_next()) {}
//
// docs/machines.md has the rules.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_H
#define MN_MACHINE_H

#include <mn/keywords.h>
#include <mn/machine/any.h>
#include <mn/machine/join.h>
#include <mn/machine/return_types.h>

// An editor knows neither a machine's size nor its traits, so it leaves assertions to the compiler.
#if defined(MN_EDITOR) && !defined(__movenext__) && defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wkeyword-macro"
#define static_assert(...) static_assert(true ? true : __VA_ARGS__)
#pragma clang diagnostic pop
#endif

// A machine's type is local to its function. GCC warns of a member of such a type in any file that
// it takes for a header, as it does a lowered one.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

#endif  // MN_MACHINE_H
