// <mn/asio.h> for Boost.Asio. It needs Boost 1.74 or later, and 1.77 for `use_task(token)`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BOOST_ASIO_H
#define MN_BOOST_ASIO_H

#include <utility>  // Boost 1.74 uses it without including it.
//
#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/associated_executor.hpp>
#include <boost/asio/async_result.hpp>
#include <boost/asio/error.hpp>
#include <boost/asio/execution_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/system_executor.hpp>
#include <boost/system/system_error.hpp>
#include <boost/version.hpp>

#define MN_ASIO_CANCELS (BOOST_VERSION >= 107700)
#if MN_ASIO_CANCELS
#include <boost/asio/cancellation_signal.hpp>
#endif

namespace mn {
inline namespace boost_asio {
namespace bridge {
using ErrorCode = boost::system::error_code;
using SystemError = boost::system::system_error;
}  // namespace bridge
}  // namespace boost_asio
}  // namespace mn

#define MN_ASIO boost::asio
#define MN_ASIO_BRIDGE boost_asio
#include <mn/detail/asio_bridge.h>  // IWYU pragma: export

#endif  // MN_BOOST_ASIO_H
