// A call for each item of a range, a few at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_FOR_EACH_ASYNC_H
#define MN_FOR_EACH_ASYNC_H

#include <mn/cancellation.h>
#include <mn/semaphore.h>
#include <mn/task.h>
#include <mn/task_group.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <iterator>
#include <optional>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

namespace ranges {
using std::begin;
using std::end;
template <class Range>
auto begin_of(Range& range) {
  return begin(range);
}
template <class Range>
auto end_of(Range& range) {
  return end(range);
}
}  // namespace ranges

/// Whether what an iterator refers to stays there when it moves on.
template <class Iterator, class = void>
inline constexpr bool has_stable_items = false;
template <class Iterator>
inline constexpr bool has_stable_items<
    Iterator,
    std::enable_if_t<std::is_base_of_v<
        std::forward_iterator_tag, typename std::iterator_traits<Iterator>::iterator_category>>> =
    std::is_lvalue_reference_v<decltype(*std::declval<Iterator&>())>;

/// One call, with its item and its share of the limit. `Item` is a reference or a value.
template <class Item, class F>
class ItemJob : public Job {
  // An item that is held here is the call's to keep, unless it asks for a reference.
  template <class... Token>
  using Passed = std::conditional_t<std::is_invocable_v<F&, Item&&, Token...>, Item&&, Item&>;
  using Token = const CancellationToken&;
  static constexpr bool wants_token = std::is_invocable_v<F&, Passed<Token>, Token>;
  using Callee = std::conditional_t<wants_token, std::invoke_result<F&, Passed<Token>, Token>,
                                    std::invoke_result<F&, Passed<>>>;
  static_assert(wants_token || std::is_invocable_v<F&, Passed<>>,
                "the function given to for_each_async must take an item, or an item and an "
                "mn::CancellationToken");

 public:
  using Result = void;

  template <class Source>
  ItemJob(Semaphore::Guard permit, Source&& item, F& f, TaskGroup& group)
      : permit_(std::move(permit)), item_(std::forward<Source>(item)), f_(f), group_(group) {}

  TaskState* proceed(Slot<void>& result) {
    TaskState* pending = nullptr;
    std::exception_ptr failure = catching([&] {
      if (!work_.valid()) pending = call();
      if (!pending) static_cast<void>(work_.await_resume());
    });
    if (failure) {
      // Before the permit goes back, so that no further call starts.
      if (const auto error = catching([this] { group_.cancel(); })) report_unobserved(error);
      std::rethrow_exception(std::move(failure));
    }
    if (!pending) result.emplace(std::in_place);
    return pending;
  }

 private:
  TaskState* call() {
    if constexpr (wants_token) {
      return call_into(work_, f_, static_cast<Passed<Token>>(item_), token_);
    } else {
      return call_into(work_, f_, static_cast<Passed<>>(item_));
    }
  }

  Semaphore::Guard permit_;
  Item item_;
  F& f_;
  TaskGroup& group_;
  const CancellationToken token_ = group_.token();
  Task<std::remove_cv_t<typename Unwrap<typename Callee::type>::type>> work_;
};

/// Starts the calls. It takes an item only once there is a permit for it.
template <class Range, class F>
class ForEachJob : public Job {
  using Iterator = decltype(ranges::begin_of(std::declval<Range&>()));
  using Reference = decltype(*std::declval<Iterator&>());
  using Item = std::conditional_t<has_stable_items<Iterator>, Reference, std::decay_t<Reference>>;

 public:
  using Result = void;

  ForEachJob(Range& range, std::ptrdiff_t limit, F& f, TaskGroup& group)
      : range_(range), f_(f), group_(group), permits_(limit) {}

  TaskState* proceed(Slot<void>& result) {
    for (;;) {
      if (!next_permit_.valid()) next_permit_ = permits_.acquire(token_);
      if (TaskState* pending = Access::pending(next_permit_)) return pending;
      Semaphore::Guard permit = next_permit_.get();
      token_.throw_if_canceled();
      if (!move_to_next_item()) break;
      group_.add(start_job<ItemJob<Item, F>>(std::move(permit), item(), f_, group_));
    }
    result.emplace(std::in_place);
    return nullptr;
  }

  static bool calls_user_next() noexcept { return true; }

 private:
  bool move_to_next_item() {
    if (position_) {
      ++*position_;
    } else {
      position_.emplace(ranges::begin_of(range_));
    }
    return *position_ != ranges::end_of(range_);
  }

  decltype(auto) item() {
    if constexpr (std::is_constructible_v<Item, Reference> || !std::is_reference_v<Reference>) {
      return **position_;
    } else {
      return std::move(**position_);
    }
  }

  Range& range_;
  F& f_;
  TaskGroup& group_;
  const CancellationToken token_ = group_.token();
  Semaphore permits_;
  Task<Semaphore::Guard> next_permit_;
  std::optional<Iterator> position_;
};

/// The function of the task group. `Range` is a reference if the range is borrowed.
template <class Range, class F>
struct ForEach {
  Task<> operator()(TaskGroup& group) {
    return start_job<ForEachJob<std::remove_reference_t<Range>, F>>(range, limit, f, group);
  }

  Range range;
  std::ptrdiff_t limit;
  F f;
};

}  // namespace detail

/// Calls `f(item)` or `f(item, token)` for each item in turn, where an await would continue, with
/// at most `limit` of the calls unfinished. After a failure or a cancellation it starts no more,
/// cancels the token, waits for the rest, and throws. A named range is borrowed.
template <class Range, class F>
Task<> for_each_async(Range&& range, std::size_t limit, F f, const CancellationToken& token = {}) {
  if (limit == 0) detail::throw_invalid("the limit of mn::for_each_async must be at least 1");
  const auto permits = static_cast<std::ptrdiff_t>(limit > PTRDIFF_MAX ? PTRDIFF_MAX : limit);
  return with_task_group(
      detail::ForEach<Range, F>{std::forward<Range>(range), permits, std::move(f)}, token);
}

}  // namespace mn

#endif  // MN_FOR_EACH_ASYNC_H
