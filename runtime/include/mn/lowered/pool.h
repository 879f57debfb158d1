// Keeps freed frames for reuse, in a bounded list for each size and thread. A frame that is freed
// on another thread joins that thread's list, so no list is ever shared.
//
// The lists hold only blocks from malloc. A frame that finds its list empty comes from operator
// new, and goes back to operator delete when it ends, since those may be the program's own.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_POOL_H
#define MN_LOWERED_POOL_H
#pragma GCC system_header

#include <mn/lowered/allocation.h>
#include <mn/lowered/tuning.h>

// A sanitizer must see every frame freed. A shared library could not be unloaded while a thread had
// a list of its to empty. nvcc's pass for the GPU may not name the lists.
#if !MN_HOSTED || defined(__CUDA_ARCH__) ||                          \
    (defined(__ELF__) && defined(__PIC__) && !defined(__PIE__)) ||   \
    defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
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

// Follows each frame, and says where its block came from.
enum __attribute__((__may_alias__)) origin : std::uint32_t {
  from_malloc = 0,
  from_new = ~std::uint32_t()
};

MN_INLINE origin& origin_of(void* block, std::size_t size) noexcept {
  return *reinterpret_cast<origin*>(static_cast<char*>(block) + size);
}

// Makes and frees the same blocks as a pool, so that files with and without one can be linked.
struct unpooled {
  static MN_INLINE void* allocate(std::size_t size) {
    void* block = ::operator new(size + sizeof(origin));
    origin_of(block, size) = from_new;
    return block;
  }

  __attribute__((__noinline__)) static void release(void* block, std::size_t size) noexcept {
    if (origin_of(block, size) == from_malloc) return __builtin_free(block);
    heap<false>::release(block, size + sizeof(origin));
  }
};

#if MN_POOL

constexpr std::size_t bytes_per_list = 32 * 1024;

struct free_list {
  struct __attribute__((__may_alias__)) block {
    block* next;
  };

  MN_INLINE void push(void* freed) noexcept {
    --vacancies;
    first = ::new (freed) block{first};
  }

  block* first;
  // How many more it may take. It has none until the thread's exit is sure to empty it.
  std::uint32_t vacancies;
  bool is_open;
  free_list* next;
};

// The lists that this thread has opened.
class open_lists {
 public:
  // Frees a block that its list cannot keep, and fills a vacancy with one that it can.
  __attribute__((__noinline__)) static void exchange(free_list& list, void* block,
                                                     std::size_t size) noexcept {
    unpooled::release(block, size);
    if (!list.is_open && !closed()) {
      static thread_local open_lists all;
      list = {nullptr, static_cast<std::uint32_t>(bytes_per_list / size), true, all.first_};
      all.first_ = &list;
    }
    if (void* spare = list.vacancies ? __builtin_malloc(size + sizeof(origin)) : nullptr) {
      origin_of(spare, size) = from_malloc;
      list.push(spare);
    }
  }

  ~open_lists() {
    closed() = true;
    for (free_list* list = first_; list; list = list->next) {
      list->vacancies = 0;
      while (list->first) __builtin_free(std::exchange(list->first, list->first->next));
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
    if (__builtin_expect(!block, 0)) return unpooled::allocate(Size);
    list_.first = block->next;
    ++list_.vacancies;
    return block;
  }

  static MN_INLINE void release(void* block, std::size_t) noexcept {
    // One test finds a full list, and a block from operator new.
    if (__builtin_expect(list_.vacancies <= origin_of(block, Size), 0)) {
      return open_lists::exchange(list_, block, Size);
    }
    list_.push(block);
  }

 private:
  static __thread free_list list_;
};
template <std::size_t Size>
__thread free_list pool<Size>::list_;

#else

template <std::size_t Size>
using pool = std::conditional_t<MN_HOSTED, unpooled, heap<false>>;

#endif

// The optimiser pools no frame whose promise has half of an allocator, which would be given the
// pool's blocks or give it others. This is for the instantiations that it has not seen.
template <class Promise>
auto has_allocator(rank<3>) -> decltype(Promise::operator new(0), flag<true>());
template <class Promise>
auto has_allocator(rank<2>) -> decltype(Promise::operator delete(nullptr), flag<true>());
template <class Promise>
auto has_allocator(rank<1>) -> decltype(Promise::operator delete(nullptr, 0), flag<true>());
template <class Promise>
flag<false> has_allocator(rank<0>);

template <class Promise>
constexpr bool can_pool =
    !may_fail<Promise>::value && !decltype(mnx::has_allocator<Promise>(rank<3>()))::value;

// Where the memory of a frame comes from.
template <class Promise, class Calls, bool Pooled, std::size_t Size, std::size_t Alignment>
using memory_for =
    allocator<Promise,
              std::conditional_t<Pooled && can_pool<Promise> && Size <= largest_pooled &&
                                     Alignment <= alignof(std::max_align_t),
                                 pool<Size>, heap_for<may_fail<Promise>::value, Alignment>>,
              typename allocating<Promise, Calls>::is>;

}  // namespace mnx

#endif  // MN_LOWERED_POOL_H
