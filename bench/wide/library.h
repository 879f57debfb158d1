// Chooses the task library of the wider benchmark. BENCH_LIBRARY names a header that gives, in
// namespace lib: Task<T>, Generator<T>, RunQueue, and sync_wait(queue, task).
#pragma once

#include <cstdint>

#ifndef BENCH_LIBRARY
#define BENCH_LIBRARY "libraries/transferring.h"
#endif
#include BENCH_LIBRARY

using lib::Generator;
using lib::RunQueue;
using lib::Task;
using std::uint32_t;
