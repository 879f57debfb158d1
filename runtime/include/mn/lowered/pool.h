// Keeps freed frames for reuse, in a bounded list for each size and thread. A frame that is freed
// on another thread joins that thread's list, so no list is ever shared.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_POOL_H
#define MN_LOWERED_POOL_H
#pragma GCC system_header

#include <mn/lowered/allocation.h>
#include <mn/lowered/tuning.h>

// A sanitizer must see every frame freed.
#if !MN_HOSTED || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    defined(__SANITIZE_HWADDRESS__)
#define MN_POOL 0
#elif defined(__has_feature)
#define MN_POOL                                                              \
  !(__has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||   \
    __has_feature(memory_sanitizer) || __has_feature(hwaddress_sanitizer) || \
    __has_feature(leak_sanitizer))
#else
#define MN_POOL 1
#endif

namespace mnx {

constexpr std::size_t largest_pooled = 2048;

#if MN_POOL

constexpr std::size_t bytes_per_list = 32 * 1024;

struct free_list {
  struct __attribute__((__may_alias__)) block {
    block* next;
  };

  block* first;
  // How many more it may take. It has none until the thread's exit is sure to empty it.
  std::size_t vacancies;
  std::size_t size;  // Of its blocks, once it has been opened.
  free_list* next;
};

// The lists that this thread has opened.
class open_lists {
 public:
  // Takes a block for which its list has no vacancy.
  __attribute__((__noinline__)) static void overflow(free_list& list, void* block,
                                                     std::size_t size) noexcept {
    if (list.size || closed()) return heap<false>::release(block, size);
    static thread_local open_lists all;
    list = {::new (block) free_list::block{}, bytes_per_list / size - 1, size, all.first_};
    all.first_ = &list;
  }

  ~open_lists() {
    closed() = true;
    for (free_list* list = first_; list; list = list->next) {
      list->vacancies = 0;
      while (list->first) {
        heap<false>::release(std::exchange(list->first, list->first->next), list->size);
      }
    }
  }

 private:
  static bool& closed() noexcept {
    static __thread bool value;
    return value;
  }

  free_list* first_ = nullptr;
};

template <std::size_t Size>
class pool {
 public:
  static MN_INLINE void* allocate(std::size_t) {
    free_list::block* block = list_.first;
    if (__builtin_expect(!block, 0)) return ::operator new(Size);
    list_.first = block->next;
    ++list_.vacancies;
    return block;
  }

  static MN_INLINE void release(void* block, std::size_t) noexcept {
    if (__builtin_expect(!list_.vacancies, 0)) return open_lists::overflow(list_, block, Size);
    --list_.vacancies;
    list_.first = ::new (block) free_list::block{list_.first};
  }

 private:
  static __thread free_list list_;
};
template <std::size_t Size>
__thread free_list pool<Size>::list_;

#else

// Blocks have the same size either way, so files with and without a sanitizer can be linked.
template <std::size_t Size>
using pool = heap<false>;

#endif

// Where the memory of a frame comes from.
template <class Promise, bool Pooled, std::size_t Size, std::size_t Alignment>
using memory_for =
    allocator<Promise,
              std::conditional_t<Pooled && !may_fail<Promise>::value && Size <= largest_pooled &&
                                     Alignment <= alignof(std::max_align_t),
                                 pool<Size>, heap_for<may_fail<Promise>::value, Alignment>>>;

}  // namespace mnx

#endif  // MN_LOWERED_POOL_H
