// Work with a limit on its time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_WITH_TIMEOUT_H
#define MN_WITH_TIMEOUT_H

#include <mn/cancellation.h>
#include <mn/clock.h>
#include <mn/detail/mistake.h>
#include <mn/task.h>

#include <exception>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

template <class F>
inline constexpr bool takes_token = std::is_invocable_v<F&, const CancellationToken&>;

template <class F>
class TimeoutJob : public Job {
 public:
  using Result = ResultOf<F, const CancellationToken&>;

  TimeoutJob(F&& f, Duration duration, const CancellationToken& parent) : f_(std::move(f)) {
    const CancellationSource source(parent);
    source.cancel_after(duration);
    token_ = source.token();
  }

  TaskState* proceed(Slot<Result>& result) {
    TaskState* pending = nullptr;
    std::exception_ptr failure = catching([&] {
      if (!work_.valid()) pending = call_into(work_, f_, std::as_const(token_));
      if (!pending) forward_result(work_, result);
    });
    if (!failure) return pending;
    if (!has_timed_out(token_)) std::rethrow_exception(std::move(failure));
    report_unobserved(failure);
    throw_timeout();
  }

 private:
  F f_;
  CancellationToken token_;
  Task<Result> work_;
};

}  // namespace detail

/// Calls `f(token)`, and gives its result, however late that comes. The token is canceled when
/// `duration` has passed, and if `f` fails after that, this throws `TimeoutError`. `parent` also
/// cancels the token.
template <class F, std::enable_if_t<detail::takes_token<F>, int> = 0>
auto with_timeout(Duration duration, F f, const CancellationToken& parent = {}) {
  return detail::start_job<detail::TimeoutJob<F>>(std::move(f), duration, parent);
}

template <class F, std::enable_if_t<detail::is_any_task<F>, int> = 0>
MN_MISTAKE(
    "with_timeout cannot stop a task that has started already; pass a function that starts "
    "it with a token: [&](mn::CancellationToken token) { return fetch(token); }")
detail::MistakenTask<F> with_timeout(Duration duration, F&& task,
                                     const CancellationToken& parent = {});

template <class F, std::enable_if_t<!detail::is_any_task<F> && !detail::takes_token<F>, int> = 0>
MN_MISTAKE(
    "the function given to with_timeout must take an mn::CancellationToken, by value or "
    "const reference, and pass it on to what it waits for")
detail::MistakenTask<F> with_timeout(Duration duration, F f, const CancellationToken& parent = {});

}  // namespace mn

#endif  // MN_WITH_TIMEOUT_H
