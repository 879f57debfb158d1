// Waiting for several tasks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_WHEN_H
#define MN_WHEN_H

#include <mn/detail/any_gate.h>
#include <mn/task.h>

#include <array>
#include <cstddef>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace mn {

/// What `when_any` gives: all of the tasks, and which of them finished first.
template <class Tasks>
struct WhenAnyResult {
  std::size_t index;
  Tasks tasks;
};

namespace detail {

template <class Range, class = void>
inline constexpr bool has_size = false;
template <class Range>
inline constexpr bool has_size<Range, decltype(void(std::size(std::declval<Range&>())))> = true;

template <template <class> class Allocator, class Range>
auto claim_all(Range& range) {
  using AnyTask = std::decay_t<decltype(*std::begin(range))>;
  std::vector<AnyTask, Allocator<AnyTask>> tasks;
  if constexpr (has_size<Range>) tasks.reserve(std::size(range));
  for (auto&& task : range) tasks.push_back(detail::claim(task));
  return tasks;
}

template <class Tasks, class F>
void for_each_task(Tasks& tasks, F f) {
  for (auto& task : tasks) f(task);
}
template <class... Tasks, class F>
void for_each_task(std::tuple<Tasks...>& tasks, [[maybe_unused]] F f) {
  std::apply([&](auto&... task) { (f(task), ...); }, tasks);
}

/// Throws the failure of the first task that has one. That counts as observing the others.
template <class Tasks>
void throw_first_failure(Tasks& tasks) {
  std::exception_ptr first;
  for_each_task(tasks, [&](auto& task) {
    if (!Access::failed(task)) return;
    std::exception_ptr error = catching([&] { static_cast<void>(task.get()); });
    keep_first_failure(first, error);
  });
  if (first) std::rethrow_exception(std::exchange(first, nullptr));
}

template <class AnyTask, class Allocator>
TaskState* state_at(std::vector<AnyTask, Allocator>& tasks, std::size_t index) noexcept {
  return Access::state(tasks[index]).get();
}
template <class Tasks>
TaskState* state_at(Tasks& tasks, std::size_t index) noexcept {
  TaskState* state = nullptr;
  for_each_task(tasks, [&](auto& task) {
    if (index-- == 0) state = Access::state(task).get();
  });
  return state;
}

/// Gives `collect(tasks)` once every task has succeeded.
///
/// It must wait for them all, so it waits for one at a time. It starts with the last, after which
/// the others have usually finished.
template <class Tasks, class Collect>
class AllJob : public Job {
 public:
  using Result = std::invoke_result_t<Collect&, Tasks&>;

  /// None of the tasks after the first `count` is unfinished.
  AllJob(Tasks&& tasks, std::size_t count, Collect collect)
      : tasks_(std::move(tasks)), left_(count), collect_(collect) {}

  TaskState* proceed(Slot<Result>& result) {
    if (TaskState* own = this_thread().running_task; !std::exchange(started_, true))
      for_each_pending([own](TaskState& part) { part.set_part_of(*own); });
    while (left_ > 0) {
      TaskState* state = state_at(tasks_, --left_);
      if (state && !state->finished()) return state;
    }
    throw_first_failure(tasks_);
    fill(result, [this] { return collect_(tasks_); });
    return nullptr;
  }

  void list_awaited(TaskState& current, TaskVisitor& visitor) const {
    visitor.visit(current);
    for_each_pending([&](TaskState& part) { visitor.visit(part); });
  }

 private:
  template <class F>
  void for_each_pending(F f) const {
    for (std::size_t index = 0; index < left_; ++index)
      if (TaskState* state = state_at(tasks_, index); state && !state->finished()) f(*state);
  }

  mutable Tasks tasks_;
  std::size_t left_;
  bool started_ = false;
  Collect collect_;
};

template <class Tasks, class Collect>
auto collect_all(Tasks tasks, Collect collect) {
  std::size_t count = 0;
  std::size_t up_to_last = 0;
  TaskState* last = nullptr;
  for_each_task(tasks, [&](auto& task) {
    ++count;
    if (TaskState* state = Access::pending(task)) {
      last = state;
      up_to_last = count;
    }
  });
  if (last)
    return start_job_after<AllJob<Tasks, Collect>>(last, std::move(tasks), up_to_last, collect);
  return call_now([&] {
    throw_first_failure(tasks);
    return collect(tasks);
  });
}

/// Gives the tasks back as soon as one has finished.
template <class Tasks>
class FirstJob : public Job {
 public:
  using Result = WhenAnyResult<Tasks>;

  FirstJob(Tasks&& tasks, std::size_t count) : tasks_(std::move(tasks)), count_(count) {}

  TaskState* proceed(Slot<Result>& result) {
    if (!gate_) {
      gate_ = Ref<AnyGate>::adopt(new_to_await<AnyGate>(nullptr, count_));
      for_each_task(tasks_, [this](auto& task) { gate_->add(*Access::state(task)); });
      gate_->open();
      return gate_.get();
    }
    result.emplace(std::in_place, Result{gate_->winner(), std::move(tasks_)});
    return nullptr;
  }

 private:
  Tasks tasks_;
  std::size_t count_;
  Ref<AnyGate> gate_;
};

template <class Tasks>
Task<WhenAnyResult<Tasks>> collect_any(Tasks tasks) {
  std::size_t count = 0;
  std::size_t pending = 0;  // Those before the first that has finished.
  for_each_task(tasks, [&](auto& task) {
    if (!task.is_completed() && count == pending) ++pending;
    ++count;
  });
  if (count == 0) throw_invalid("mn::when_any needs at least one task");
  if (pending < count) return from_result(WhenAnyResult<Tasks>{pending, std::move(tasks)});
  return start_job_after<FirstJob<Tasks>>(nullptr, std::move(tasks), count);
}

template <class AnyTask, class T = typename AnyTask::value_type>
using TupleElement = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <class AnyTask>
TupleElement<AnyTask> tuple_element_of(AnyTask& task) {
  if constexpr (std::is_void_v<typename AnyTask::value_type>) {
    return {};
  } else {
    return task.get();
  }
}

}  // namespace detail

/// Waits for every task of a range. Gives a vector of their results, or nothing for `Task<>`. If
/// any failed, it throws the failure of the first in the range.
template <class Range, std::enable_if_t<!detail::is_any_task<Range>, int> = 0>
auto when_all(Range&& range) {
  return detail::collect_all(
      detail::claim_all<detail::AwaitAllocator>(range), []([[maybe_unused]] auto& tasks) {
        using T = typename std::decay_t<decltype(tasks[0])>::value_type;
        if constexpr (!std::is_void_v<T>) {
          using Referent = std::remove_reference_t<T>;
          std::vector<
              std::conditional_t<std::is_reference_v<T>, std::reference_wrapper<Referent>, T>>
              results;
          results.reserve(tasks.size());
          for (auto& task : tasks) results.push_back(task.get());
          return results;
        }
      });
}

/// The same for tasks of any types. Gives a tuple, with `std::monostate` for each `Task<>`.
template <class... Tasks, std::enable_if_t<(detail::is_any_task<Tasks> && ...), int> = 0>
auto when_all(Tasks&&... tasks) {
  using Results = std::tuple<detail::TupleElement<std::decay_t<Tasks>>...>;
  return detail::collect_all(std::make_tuple(detail::claim(tasks)...), [](auto& all) {
    return std::apply([](auto&... task) { return Results{detail::tuple_element_of(task)...}; },
                      all);
  });
}

/// Waits until one task of a range has ended, however it ends, and gives them all back in a vector.
/// An empty range throws `std::invalid_argument`.
template <class Range, std::enable_if_t<!detail::is_any_task<Range>, int> = 0>
auto when_any(Range&& range) {
  return detail::collect_any(detail::claim_all<std::allocator>(range));
}

/// The same for tasks of any types. They come back in a tuple, or in an array if all have one type.
template <
    class First, class... Rest,
    std::enable_if_t<(detail::is_any_task<First> && ... && detail::is_any_task<Rest>), int> = 0>
auto when_any(First&& first, Rest&&... rest) {
  using Tasks = std::conditional_t<(std::is_same_v<std::decay_t<First>, std::decay_t<Rest>> && ...),
                                   std::array<std::decay_t<First>, 1 + sizeof...(Rest)>,
                                   std::tuple<std::decay_t<First>, std::decay_t<Rest>...>>;
  return detail::collect_any(Tasks{detail::claim(first), detail::claim(rest)...});
}

}  // namespace mn

#endif  // MN_WHEN_H
