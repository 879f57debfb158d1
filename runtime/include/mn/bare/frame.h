// How an async function of mn::bare gets its frame from the Arena among its parameters.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_FRAME_H
#define MN_BARE_FRAME_H

#include <mn/bare/arena.h>
#include <mn/bare/nodiscard.h>
#include <mn/detail/stop.h>

#include <coroutine>

namespace mn {
namespace bare {
namespace detail {

inline Arena* as_arena(Arena* arena) noexcept { return arena; }
inline std::nullptr_t as_arena(const volatile void*) noexcept { return nullptr; }

template <class... None>
Arena* find_arena() noexcept {
  static_assert(sizeof...(None) != 0,
                "an async function of mn::bare needs an mn::bare::Arena& parameter, for its frame");
  return nullptr;
}
template <class... Rest>
Arena* find_arena(Arena* arena, Rest...) noexcept {
  return arena;
}
template <class... Rest>
Arena* find_arena(std::nullptr_t, Rest... rest) noexcept {
  return find_arena(rest...);
}

/// What every promise here has.
struct PromiseBase {
  // Inlined, or GCC warns that a template does not match `operator delete`.
  template <class... Parameters>
  [[gnu::always_inline]] static void* operator new(std::size_t size,
                                                   Parameters&... parameters) noexcept {
    return find_arena(as_arena(__builtin_addressof(parameters))...)->allocate(size);
  }
  static void operator delete(void* frame) noexcept { Arena::deallocate(frame); }

  std::suspend_always initial_suspend() const noexcept { return {}; }
  void unhandled_exception() const noexcept { __builtin_trap(); }
};

/// Owns a frame, or nothing if there was no room for one.
template <class Promise>
class Frame {
 public:
  Frame() = default;
  explicit Frame(Promise& promise) noexcept
      : handle_(std::coroutine_handle<Promise>::from_promise(promise)) {}
  Frame(Frame&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Frame& operator=(Frame other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Frame() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<Promise> get() const noexcept { return handle_; }

 private:
  std::coroutine_handle<Promise> handle_;
};

}  // namespace detail

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_FRAME_H
