// A sequence whose frame is in an Arena.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_GENERATOR_H
#define MN_BARE_GENERATOR_H

#include <mn/bare/frame.h>

namespace mn {
namespace bare {

/// The values that a function yields, each as a `const T&`.
template <class T>
class MN_BARE_NODISCARD Generator {
 public:
  struct promise_type : detail::PromiseBase {
    Generator get_return_object() noexcept { return Generator(*this); }
    static Generator get_return_object_on_allocation_failure() noexcept {
      Generator failed;
      failed.unnoticed_shortage_ = true;
      return failed;
    }
    std::suspend_always final_suspend() const noexcept { return {}; }
    void return_void() const noexcept {}
    std::suspend_always yield_value(const T& value) noexcept {
      current = __builtin_addressof(value);
      return {};
    }
    template <class Operand>
    void await_transform(Operand&&) = delete;

    const T* current = nullptr;
  };

  /// Enough for a range-for.
  class Cursor {
   public:
    const T& operator*() const noexcept { return *handle_.promise().current; }
    void operator++() { handle_.resume(); }
    bool operator!=(const Cursor&) const noexcept { return handle_ && !handle_.done(); }

   private:
    friend Generator;
    explicit Cursor(std::coroutine_handle<promise_type> handle) noexcept : handle_(handle) {}
    std::coroutine_handle<promise_type> handle_;
  };

  Generator() = default;

  /// False if there was no room for the frame. Once that has been seen, the sequence is empty.
  explicit operator bool() const noexcept {
    unnoticed_shortage_ = false;
    return static_cast<bool>(frame_.get());
  }

  Cursor begin() {
    if (unnoticed_shortage_) mn::detail::stop("the arena had no room for a generator's frame");
    const auto handle = frame_.get();
    if (handle && !handle.done() && !handle.promise().current) handle.resume();
    return Cursor(handle);
  }
  Cursor end() const noexcept { return Cursor(nullptr); }

 private:
  explicit Generator(promise_type& promise) noexcept : frame_(promise) {}

  detail::Frame<promise_type> frame_;
  mutable bool unnoticed_shortage_ = false;
};

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_GENERATOR_H
