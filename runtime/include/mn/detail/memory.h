// Memory for the runtime's small objects, which are made and freed at a great rate.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_MEMORY_H
#define MN_DETAIL_MEMORY_H

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace mn::detail {

class TaskState;

void* allocate(std::size_t size);
void deallocate(void* memory, std::size_t size) noexcept;

/// For an object that is to wait for `started`, which may be null. If the caller were to throw, it
/// would free what that task has borrowed. So this draws on a reserve if there is no memory, and
/// once that is spent, it blocks until the task has ended before it throws.
void* allocate_to_await(std::size_t size, TaskState* started);

/// A base for the classes that are allocated so.
struct Recycled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): only the sized form can find the block's list.
  static void* operator new(std::size_t size) { return allocate(size); }
  static void operator delete(void* memory, std::size_t size) noexcept { deallocate(memory, size); }

  static void* operator new(std::size_t size, std::align_val_t alignment) {
    return ::operator new(size, alignment);
  }
  static void operator delete(void* memory, std::align_val_t alignment) noexcept {
    ::operator delete(memory, alignment);
  }
};

/// For a container of tasks that have started.
template <class T>
struct AwaitAllocator {
  using value_type = T;
  static constexpr bool is_plain = alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__;

  AwaitAllocator() = default;
  template <class Other>
  explicit AwaitAllocator(const AwaitAllocator<Other>&) noexcept {}

  static T* allocate(std::size_t count) {
    return is_plain ? static_cast<T*>(allocate_to_await(count * sizeof(T), nullptr))
                    : std::allocator<T>().allocate(count);
  }
  static void deallocate(T* memory, std::size_t count) noexcept {
    is_plain ? detail::deallocate(memory, count * sizeof(T))
             : std::allocator<T>().deallocate(memory, count);
  }
  bool operator==(const AwaitAllocator&) const noexcept { return true; }
  bool operator!=(const AwaitAllocator&) const noexcept { return false; }
};

/// `new T(args...)` for a `Recycled` class, through `allocate_to_await`.
template <class T, class... Args>
T* new_to_await([[maybe_unused]] TaskState* started, Args&&... args) {
  if constexpr (alignof(T) > __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    return new T(std::forward<Args>(args)...);
  } else {
    struct Block {
      ~Block() {
        if (memory) deallocate(memory, sizeof(T));
      }
      void* memory;
    } block{allocate_to_await(sizeof(T), started)};
    T* object = ::new (block.memory) T(std::forward<Args>(args)...);
    block.memory = nullptr;
    return object;
  }
}

}  // namespace mn::detail

#endif  // MN_DETAIL_MEMORY_H
