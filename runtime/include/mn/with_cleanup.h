// A `finally` that may await.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_WITH_CLEANUP_H
#define MN_WITH_CLEANUP_H

#include <mn/detail/mistake.h>
#include <mn/errors.h>
#include <mn/task.h>

#include <exception>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

template <class F, class Cleanup>
class CleanupJob : public Job {
 public:
  using Result = ResultOf<F>;

  CleanupJob(F&& f, Cleanup&& cleanup) : f_(std::move(f)), cleanup_(std::move(cleanup)) {}

  TaskState* proceed(Slot<Result>& result) {
    TaskState* pending = nullptr;
    if (stage_ == Stage::before) {
      stage_ = Stage::working;
      failure_ = catching([&] { pending = call_into(work_, f_); });
      if (pending) return pending;
    }
    std::exception_ptr late;
    if (stage_ == Stage::working) {
      stage_ = Stage::cleaning;
      if (!failure_ && Access::failed(work_)) failure_ = Access::state(work_)->take_error();
      late = catching([&] { pending = call_into(cleaning_, cleanup_); });
      if (pending) return pending;
    }
    if (!late && Access::failed(cleaning_)) late = Access::state(cleaning_)->take_error();
    keep_first_failure(failure_, late);
    if (late) report_unobserved(late);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    forward_result(work_, result);
    return nullptr;
  }

  bool calls_user_next() const noexcept { return stage_ == Stage::working; }

 private:
  enum class Stage : unsigned char { before, working, cleaning };

  F f_;
  Cleanup cleanup_;
  Task<Result> work_;
  Task<ResultOf<Cleanup>> cleaning_;
  std::exception_ptr failure_;
  Stage stage_ = Stage::before;
};

template <class F, class Cleanup>
inline constexpr bool are_functions = std::is_invocable_v<F&> && std::is_invocable_v<Cleanup&>;

}  // namespace detail

/// Calls `f()` and then, however that ends, `cleanup()`, where an await would continue. Once both
/// have ended it gives the result of `f`, or throws the first failure.
template <class F, class Cleanup, std::enable_if_t<detail::are_functions<F, Cleanup>, int> = 0>
auto with_cleanup(F f, Cleanup cleanup) {
  return detail::start_job<detail::CleanupJob<F, Cleanup>>(std::move(f), std::move(cleanup));
}

template <class F, class Cleanup, std::enable_if_t<!detail::are_functions<F, Cleanup>, int> = 0>
MN_MISTAKE("with_cleanup takes two functions with no parameters, and not tasks that have started")
detail::MistakenTask<F> with_cleanup(F&& f, Cleanup&& cleanup);

}  // namespace mn

#endif  // MN_WITH_CLEANUP_H
