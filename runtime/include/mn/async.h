// The keywords, and all of the runtime that needs only the standard library.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_ASYNC_H
#define MN_ASYNC_H

// IWYU pragma: begin_exports
#include <mn/async_generator.h>
#include <mn/async_local.h>
#include <mn/backtrace.h>
#include <mn/cancellation.h>
#include <mn/channel.h>
#include <mn/clock.h>
#include <mn/completion_source.h>
#include <mn/context.h>
#include <mn/errors.h>
#include <mn/event_loop.h>
#include <mn/files.h>
#include <mn/for_each_async.h>
#include <mn/generator.h>
#include <mn/keywords.h>
#include <mn/mutex.h>
#include <mn/progress.h>
#include <mn/scheduling.h>
#include <mn/semaphore.h>
#include <mn/task.h>
#include <mn/task_group.h>
#include <mn/when.h>
#include <mn/with_cleanup.h>
// IWYU pragma: end_exports

#endif  // MN_ASYNC_H
