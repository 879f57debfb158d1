// Async functions for firmware: C++14, and no heap, threads, exceptions, RTTI or C++ library.
//
//   mn::bare::Scheduler scheduler;
//   MN_ASYNC mn::Machine<> blink(Led& led) { for (;;) led.toggle(), await(scheduler.sleep(500)); }
//   auto blinker = scheduler.spawn(blink(led));  // All of the task's memory.
//
// docs/firmware.md has the rules.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_H
#define MN_BARE_H

#include <mn/bare/channel.h>
#include <mn/bare/generator.h>
#include <mn/bare/mutex.h>
#include <mn/bare/scheduler.h>
#include <mn/bare/signal.h>
#include <mn/bare/task.h>
#include <mn/machine.h>

#endif  // MN_BARE_H
