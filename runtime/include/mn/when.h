// Waiting for several tasks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_WHEN_H
#define MN_WHEN_H

#include <mn/detail/gates.h>
#include <mn/task.h>

#include <array>
#include <cstddef>
#include <exception>
#include <iterator>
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

template <class Type>
inline constexpr bool is_any_task =
    is_a<std::decay_t<Type>, Task> || is_a<std::decay_t<Type>, SharedTask>;

/// Consumes a `Task`, named or not, and copies a `SharedTask`.
template <class T>
Task<T> claim(Task<T>& task) {
  return std::move(task);
}
template <class T>
SharedTask<T> claim(const SharedTask<T>& task) {
  return task;
}

template <class Range>
auto claim_all(Range& range) {
  std::vector<std::decay_t<decltype(*std::begin(range))>> tasks;
  // NOLINTNEXTLINE(performance-inefficient-vector-operation): a generator has no size.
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
    const auto& state = Access::state(task);
    if (!state || !state->failed()) return;
    std::exception_ptr error = catching([&] { static_cast<void>(task.get()); });
    keep_first_failure(first, error);
  });
  if (first) std::rethrow_exception(std::exchange(first, nullptr));
}

/// A task of `collect(tasks)`, called once every task has succeeded.
template <class Tasks, class Collect>
auto collect_all(Tasks tasks, Collect collect) {
  std::vector<TaskState*> pending;
  for_each_task(tasks, [&](auto& task) {
    if (TaskState* state = Access::pending(task)) pending.push_back(state);
  });
  const Ref<TaskState> gate = detail::all_of(pending);
  return call_after(gate.get(), [gate, collect, tasks = std::move(tasks)]() mutable {
    throw_first_failure(tasks);
    return collect(tasks);
  });
}

template <class Tasks>
Task<WhenAnyResult<Tasks>> collect_any(Tasks tasks) {
  std::size_t count = 0;
  std::vector<TaskState*> pending;  // Those before the first that has finished.
  for_each_task(tasks, [&](auto& task) {
    TaskState* state = Access::pending(task);
    if (count++ == pending.size() && state) pending.push_back(state);
  });
  if (pending.size() < count)
    return from_result(WhenAnyResult<Tasks>{pending.size(), std::move(tasks)});
  const Ref<TaskState> gate = detail::any_of(pending);
  return call_after(gate.get(), [gate, tasks = std::move(tasks)]() mutable {
    return WhenAnyResult<Tasks>{winner_of(*gate.get()), std::move(tasks)};
  });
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
  return detail::collect_all(detail::claim_all(range), []([[maybe_unused]] auto& tasks) {
    using T = typename std::decay_t<decltype(tasks[0])>::value_type;
    if constexpr (!std::is_void_v<T>) {
      using Referent = std::remove_reference_t<T>;
      std::vector<std::conditional_t<std::is_reference_v<T>, std::reference_wrapper<Referent>, T>>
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
  return detail::collect_any(detail::claim_all(range));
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
