// Lets a standard coroutine return `void`, and gives it the behaviour of `MN_ASYNC void`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_STANDARD_ASYNC_VOID_H
#define MN_STANDARD_ASYNC_VOID_H

#include <mn/task.h>

#include <coroutine>

template <class... Parameters>
struct std::coroutine_traits<void, Parameters...> {
  struct promise_type : mn::detail::AsyncVoid::promise_type {
    void get_return_object() const noexcept {}
  };
};

#endif  // MN_STANDARD_ASYNC_VOID_H
