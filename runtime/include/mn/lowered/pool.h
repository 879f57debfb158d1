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
  bool opened;
  void (*release)(void*);
  free_list* next;
};

// The lists that this thread has opened.
class open_lists {
 public:
  static void add(free_list& list, std::size_t size, void (*release)(void*)) noexcept {
    list.opened = true;
    if (closed()) return;
    static thread_local open_lists all;
    list.vacancies = bytes_per_list / size;
    list.release = release;
    list.next = std::exchange(all.first_, &list);
  }

  ~open_lists() {
    closed() = true;
    for (free_list* list = first_; list; list = list->next) {
      list->vacancies = 0;
      while (list->first) list->release(std::exchange(list->first, list->first->next));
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
  static MN_INLINE void* allocate(flag<false> may_fail) {
    free_list::block* block = list_.first;
    if (__builtin_expect(!block, 0)) return source::allocate(may_fail);
    list_.first = block->next;
    ++list_.vacancies;
    return block;
  }

  static MN_INLINE void release(void* block) noexcept {
    if (__builtin_expect(!list_.vacancies, 0)) return overflow(block);
    --list_.vacancies;
    list_.first = ::new (block) free_list::block{list_.first};
  }

 private:
  using source = heap<Size, 1>;

  __attribute__((__noinline__)) static void overflow(void* block) noexcept {
    if (list_.opened) return source::release(block);
    open_lists::add(list_, Size, &source::release);
    release(block);
  }

  static __thread free_list list_;
};
template <std::size_t Size>
__thread free_list pool<Size>::list_;

#else

// Blocks have the same size either way, so files with and without a sanitizer can be linked.
template <std::size_t Size>
using pool = heap<Size, 1>;

#endif

// Where a frame's memory comes from, unless its promise says otherwise.
template <class Promise, class Machine, std::size_t Size, std::size_t Alignment>
using default_memory =
    std::conditional_t<is_tuned<Machine, pooled>::value && !may_fail<Promise>::value &&
                           Size <= largest_pooled && Alignment <= alignof(std::max_align_t),
                       pool<(Size + 7) / 8 * 8>, heap<Size, Alignment>>;

}  // namespace mnx

#endif  // MN_LOWERED_POOL_H
