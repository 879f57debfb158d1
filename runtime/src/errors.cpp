// Failures: telling them apart, and reporting those that nobody sees.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/errors.h>

#include <cstdio>

#include "process.h"

namespace mn {
namespace detail {
namespace {

void print_unobserved(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& exception) {
    std::fprintf(stderr, "movenext: unobserved exception in a task: %s\n", exception.what());
  } catch (...) {
    std::fputs("movenext: unobserved exception in a task\n", stderr);
  }
}

}  // namespace

bool is_cancellation(const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const OperationCanceled&) {
    return true;
  } catch (...) {
    return false;
  }
}

void keep_first_failure(std::exception_ptr& first, std::exception_ptr& next) noexcept {
  if (!first || (next && is_cancellation(first) && !is_cancellation(next))) std::swap(first, next);
}

void report_unobserved(const std::exception_ptr& error) noexcept {
  if (is_cancellation(error)) return;
  std::unique_lock lock(process().unobserved_mutex);
  const auto handler = process().unobserved_handler;
  lock.unlock();
  if (handler && *handler) {
    (*handler)(error);
  } else {
    print_unobserved(error);
  }
}

void throw_misuse(const char* message) { throw std::logic_error(message); }

void throw_invalid(const char* message) { throw std::invalid_argument(message); }

void throw_timeout() { throw TimeoutError(); }

}  // namespace detail

UnobservedExceptionHandler set_unobserved_exception_handler(UnobservedExceptionHandler handler) {
  auto held = std::make_shared<const UnobservedExceptionHandler>(std::move(handler));
  std::unique_lock lock(detail::process().unobserved_mutex);
  held.swap(detail::process().unobserved_handler);
  lock.unlock();
  return held ? *held : nullptr;
}

}  // namespace mn
