// Stand-ins for `await` and `yield`, which give an editor the right types. None is defined, so a
// program that is compiled with them by mistake does not link.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_EDITOR_H
#define MN_DETAIL_EDITOR_H

// A task or a generator may end with a bare `return`, or with none.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wreturn-mismatch"
#pragma clang diagnostic ignored "-Wundefined-internal"
#endif
#pragma GCC diagnostic ignored "-Wreturn-type"

namespace mn {
namespace detail {

template <class T>
T&& editor_value();

template <class T>
auto editor_await(T&& awaiter, int) -> decltype(awaiter.await_resume());

#ifdef __cpp_impl_coroutine
#if __cplusplus > 201703L
template <class T>
auto editor_await(T&&, long) -> decltype(editor_value<T>().operator co_await().await_resume());
template <class T>
auto editor_await(T&&, short) -> decltype(operator co_await(editor_value<T>()).await_resume());
#endif
#endif

// What only the promise knows how to await, and whatever is yielded.
struct EditorAny {
  template <class... Ts>
  EditorAny(const Ts&...);  // NOLINT(google-explicit-constructor)
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};
EditorAny editor_await(EditorAny, ...);

}  // namespace detail
}  // namespace mn

template <class T>
auto await(T&& operand) -> decltype(mn::detail::editor_await(static_cast<T&&>(operand), 0));
mn::detail::EditorAny yield(mn::detail::EditorAny value);

#endif  // MN_DETAIL_EDITOR_H
