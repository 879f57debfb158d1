// The completion token, which is the same for standalone Asio and for Boost's.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_USE_TASK_H
#define MN_DETAIL_USE_TASK_H

#include <mn/cancellation.h>

#include <utility>

namespace mn {

/// The type of `use_task(token)`.
struct UseTaskUntil {
  CancellationToken cancellation;
};

/// The type of `use_task`.
struct UseTask {
  /// The same completion token, for an operation that `token` cancels.
  UseTaskUntil operator()(CancellationToken token) const noexcept { return {std::move(token)}; }
};

/// A completion token that makes an Asio operation start at once and return an `mn::Task`. An error
/// is thrown as Asio's `system_error`, or as `OperationCanceled` if the operation was aborted.
inline constexpr UseTask use_task{};

}  // namespace mn

#endif  // MN_DETAIL_USE_TASK_H
