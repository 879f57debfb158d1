// Carries an exception out of its handler, to where a standard coroutine may await.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_STANDARD_CAUGHT_H
#define MN_STANDARD_CAUGHT_H

#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace mn {

/// `T` is the type of the handler's variable, or `void` if that is not wanted.
template <class T = void>
class Caught;

template <>
class Caught<void> {
 public:
  /// To be called in the handler.
  void keep() noexcept { exception_ = std::current_exception(); }

  explicit operator bool() const noexcept { return static_cast<bool>(exception_); }
  std::exception_ptr exception() const noexcept { return exception_; }
  [[noreturn]] void rethrow() const { std::rethrow_exception(exception_); }

 private:
  std::exception_ptr exception_;
};

template <class T>
class Caught : public Caught<> {
  using Object = std::remove_reference_t<T>;
  // A reference to a pointer may be bound to a converted copy, which ends with the handler.
  static constexpr bool borrows = std::is_reference_v<T> && !std::is_pointer_v<Object>;

 public:
  void keep(Object& variable) {
    Caught<>::keep();
    if constexpr (borrows) {
      held_ = std::addressof(variable);
    } else {
      held_.emplace(std::move(variable));
    }
  }

  Object& get() noexcept { return *held_; }

 private:
  std::conditional_t<borrows, Object*, std::optional<std::remove_cv_t<Object>>> held_{};
};

}  // namespace mn

#endif  // MN_STANDARD_CAUGHT_H
