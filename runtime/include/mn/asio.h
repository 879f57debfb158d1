// Awaiting Asio's operations from an mn::Task, and running async functions on an Asio executor.
// It needs standalone Asio 1.22 or later.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_ASIO_H
#define MN_ASIO_H

#include <asio/any_io_executor.hpp>
#include <asio/associated_executor.hpp>
#include <asio/async_result.hpp>
#include <asio/cancellation_signal.hpp>
#include <asio/error.hpp>
#include <asio/execution_context.hpp>
#include <asio/post.hpp>
#include <asio/strand.hpp>
#include <asio/system_error.hpp>
#include <asio/system_executor.hpp>

namespace mn {
inline namespace standalone_asio {
namespace bridge {
using ErrorCode = asio::error_code;
using SystemError = asio::system_error;
}  // namespace bridge
}  // namespace standalone_asio
}  // namespace mn

#define MN_ASIO asio
#define MN_ASIO_BRIDGE standalone_asio
#define MN_ASIO_CANCELS 1
#include <mn/detail/asio_bridge.h>  // IWYU pragma: export

#endif  // MN_ASIO_H
