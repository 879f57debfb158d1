// The thread pool and the timers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SCHEDULING_H
#define MN_SCHEDULING_H

#include <mn/cancellation.h>
#include <mn/clock.h>
#include <mn/detail/mistake.h>
#include <mn/task.h>

#include <utility>

namespace mn {
namespace detail {

// A call of the user's own `run(machine)` finds the one below too.
template <class F, class = void>
struct UnlessMachine {
  using type = int;
};
template <class F>
struct UnlessMachine<F, decltype(void(&F::move_next), void(F::relocatable))> {};

}  // namespace detail

/// Calls `f` on the pool, where it may block. If `f` returns a `Task<T>`, so does this, and `f` is
/// kept until that task has finished.
template <class F, typename detail::UnlessMachine<F>::type = 0>
auto run(F f) {
  return detail::start_job_on<detail::Call<F>>(nullptr, std::move(f));
}
template <class T>
MN_MISTAKE(
    "mn::run takes a function, and this task has started already; pass a lambda that calls it")
Task<T> run(Task<T>);

/// Finishes when `duration` has passed, or with `OperationCanceled` as soon as `token` is canceled.
Task<> delay(Duration duration, const CancellationToken& token = {});

/// Awaiting this always suspends, and continues from the back of the current context's queue, or
/// the pool's.
inline detail::Yield yield_now() noexcept { return {}; }

/// Finishes the writes to files, drops pending timers and other queued work, whose tasks never
/// finish, and joins the pool. It happens by itself when the program ends. The runtime starts again
/// if it is used afterwards.
void shutdown();

}  // namespace mn

#endif  // MN_SCHEDULING_H
