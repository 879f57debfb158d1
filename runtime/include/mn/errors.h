// The runtime's exceptions, and the handler for failures that nobody observes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_ERRORS_H
#define MN_ERRORS_H

#include <exception>
#include <functional>
#include <stdexcept>
#include <utility>

namespace mn {

/// The work stopped because it was asked to.
class [[gnu::visibility("default")]] OperationCanceled : public std::runtime_error {
 public:
  OperationCanceled() : std::runtime_error("the operation was canceled") {}
};

/// The time given to `with_timeout` ran out.
class [[gnu::visibility("default")]] TimeoutError : public std::runtime_error {
 public:
  TimeoutError() : std::runtime_error("the operation timed out") {}
};

/// A blocking wait could never end, because the task needs the thread that would block.
class [[gnu::visibility("default")]] DeadlockError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Whatever was to finish the task was destroyed first.
class [[gnu::visibility("default")]] BrokenPromise : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// A write to a `Channel` that has been closed.
class [[gnu::visibility("default")]] ChannelClosed : public std::runtime_error {
 public:
  ChannelClosed() : std::runtime_error("the channel is closed") {}
};

using UnobservedExceptionHandler = std::function<void(std::exception_ptr)>;

/// Sets who hears of a failure that nobody observed, and returns the previous handler. The handler
/// may be called on any thread and must not throw. An empty one, the default, prints the failure.
UnobservedExceptionHandler set_unobserved_exception_handler(UnobservedExceptionHandler handler);

namespace detail {

/// Hands `error` to the handler, unless it is a cancellation.
void report_unobserved(const std::exception_ptr& error) noexcept;

bool is_cancellation(const std::exception_ptr& error) noexcept;

/// Throws `std::logic_error`.
[[noreturn]] void throw_misuse(const char* message);
/// Throws `std::invalid_argument`.
[[noreturn]] void throw_invalid(const char* message);
[[noreturn]] void throw_timeout();

/// Keeps the earlier of two failures, either of which may be null, except that a real failure
/// displaces a cancellation: it is the likelier cause. The other is left in `next`.
void keep_first_failure(std::exception_ptr& first, std::exception_ptr& next) noexcept;

/// Calls `f`, and returns what it threw.
template <class F>
std::exception_ptr catching(F&& f) noexcept {
#ifdef __cpp_exceptions
  try {
    std::forward<F>(f)();
  } catch (...) {
    return std::current_exception();
  }
#else
  std::forward<F>(f)();
#endif
  return nullptr;
}

/// An `Error`, or the `std::bad_alloc` that kept it from being made.
template <class Error, class... Args>
std::exception_ptr make_error(Args... args) noexcept {
  std::exception_ptr error;
  if (auto failure = catching([&] { error = std::make_exception_ptr(Error(args...)); }))
    return failure;
  return error;
}

}  // namespace detail
}  // namespace mn

#endif  // MN_ERRORS_H
