// A value that follows the code, rather than the thread.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_ASYNC_LOCAL_H
#define MN_ASYNC_LOCAL_H

#include <mn/detail/thread.h>

#include <memory>
#include <utility>

namespace mn {
namespace detail {

/// This thread's value for the key, or null. It lasts until the next change.
const void* find_local(const void* key) noexcept;
/// The value is dropped at some later change once the key has gone.
void set_local(const std::shared_ptr<const void>& key, std::shared_ptr<const void> value);

}  // namespace detail

/// The value flows into the functions that are called and the work that is started, and across
/// every await. A change that an async function makes is never seen by its caller.
template <class T>
class AsyncLocal {
 public:
  /// `initial` is the value wherever none has been set.
  explicit AsyncLocal(T initial) : initial_(std::make_shared<T>(std::move(initial))) {}
  AsyncLocal() : initial_(std::make_shared<T>()) {}
  AsyncLocal(const AsyncLocal&) = delete;
  AsyncLocal& operator=(const AsyncLocal&) = delete;
  ~AsyncLocal() = default;

  T get() const {
    const void* value = detail::find_local(initial_.get());
    return *static_cast<const T*>(value ? value : initial_.get());
  }

  void set(T value) const { detail::set_local(initial_, std::make_shared<T>(std::move(value))); }

 private:
  std::shared_ptr<const void> initial_;  // It is the key too.
};

}  // namespace mn

#endif  // MN_ASYNC_LOCAL_H
