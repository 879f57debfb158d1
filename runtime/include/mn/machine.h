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

#endif  // MN_MACHINE_H
