// Time, real or virtual.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_CLOCK_H
#define MN_CLOCK_H

#include <chrono>

namespace mn {

/// Any `std::chrono` duration converts to this, without overflow.
using Duration = std::chrono::duration<double>;
using TimePoint = std::chrono::steady_clock::time_point;

/// The time by which a timer that is started here would go: that of the current loop if it has
/// virtual time, and otherwise the steady clock's.
TimePoint now() noexcept;

}  // namespace mn

#endif  // MN_CLOCK_H
