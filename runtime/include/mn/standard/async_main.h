// An async `main` for standard coroutines, which `main` itself cannot be.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_STANDARD_ASYNC_MAIN_H
#define MN_STANDARD_ASYNC_MAIN_H

#include <mn/task.h>

namespace mn {

/// Calls `f`, waits for its `Task<int>`, calls `shutdown()`, and gives the result.
template <class F>
int async_main(F f) {
  return detail::run_main(f());
}

}  // namespace mn

#endif  // MN_STANDARD_ASYNC_MAIN_H
