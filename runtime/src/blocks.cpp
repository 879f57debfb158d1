// Memory for the runtime's small objects.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "blocks.h"

#include <mn/detail/memory.h>
#include <mn/detail/state.h>

#include <cstdint>

#include "process.h"

// A sanitizer must see every block freed.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__SANITIZE_HWADDRESS__)
#define MN_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer) || __has_feature(hwaddress_sanitizer)
#define MN_SANITIZED
#endif
#endif

namespace mn::detail {
namespace {

#ifdef MN_SANITIZED
constexpr bool keeps_blocks = false;
#else
constexpr bool keeps_blocks = true;
#endif

constexpr std::size_t batch_size = 64;
constexpr std::size_t depot_bytes = 5 << 20;

constexpr std::size_t class_of(std::size_t size) { return (size - 1) / size_step; }
constexpr std::size_t size_of(std::size_t size_class) { return (size_class + 1) * size_step; }

void free_blocks(FreeBlock* block) noexcept {
  while (block) ::operator delete(std::exchange(block, block->next));
}

}  // namespace

FreeBlock* Depot::pop(std::size_t size_class) noexcept {
  FreeBlock* batch = batches_[size_class];
  if (!batch) return nullptr;
  batches_[size_class] = batch->next_batch;
  bytes_ -= batch_size * size_of(size_class);
  return batch;
}

void Depot::put(std::size_t size_class, FreeBlock* batch) noexcept {
  lock_.lock();
  batch->next_batch = std::exchange(batches_[size_class], batch);
  bytes_ += batch_size * size_of(size_class);
  // The other sizes make way first, since this one is in use.
  for (std::size_t other = size_class + 1; bytes_ > depot_bytes;) {
    FreeBlock* surplus = pop(other % size_classes);
    if (!surplus) {
      ++other;
      continue;
    }
    lock_.unlock();
    free_blocks(surplus);
    lock_.lock();
  }
  lock_.unlock();
}

FreeBlock* Depot::take(std::size_t size_class) noexcept {
  const SpinLock::Guard guard(lock_);
  return pop(size_class);
}

void Depot::clear() noexcept {
  for (std::size_t size_class = 0; size_class < size_classes; ++size_class)
    while (FreeBlock* batch = take(size_class)) free_blocks(batch);
}

inline void* BlockCache::allocate(std::size_t size_class, Depot& depot) {
  Shelf& shelf = shelves_[size_class];
  if (!shelf.first) {
    shelf.first = std::exchange(shelf.full_batch, nullptr);
    if (!shelf.first && !closed_) shelf.first = depot.take(size_class);
    if (!shelf.first) return ::operator new(size_of(size_class));
    shelf.count = batch_size;
  }
  --shelf.count;
  FreeBlock* block = std::exchange(shelf.first, shelf.first->next);
  // Another core may have used the next block last.
  for (std::size_t offset = 0; shelf.first && offset < size_of(size_class); offset += 64)
    __builtin_prefetch(reinterpret_cast<char*>(shelf.first) + offset, 1);
  return block;
}

inline void BlockCache::deallocate(void* memory, std::size_t size_class, Depot& depot) noexcept {
  if (closed_) return ::operator delete(memory);
  Shelf& shelf = shelves_[size_class];
  if (shelf.count == batch_size) {
    shelf.count = 0;
    if (FreeBlock* batch = std::exchange(shelf.full_batch, std::exchange(shelf.first, nullptr)))
      depot.put(size_class, batch);
  }
  ++shelf.count;
  shelf.first = ::new (memory) FreeBlock{shelf.first, nullptr};
}

void BlockCache::close() noexcept {
  closed_ = true;
  for (Shelf& shelf : shelves_) {
    free_blocks(shelf.first);
    free_blocks(shelf.full_batch);
    shelf = {};
  }
}

void* Reserve::allocate(std::size_t size) noexcept {
  const SpinLock::Guard guard(lock_);
  const std::size_t rounded = size_of(class_of(size));
  if (rounded > bytes_.size() - used_) return nullptr;
  ++blocks_;
  return &bytes_[std::exchange(used_, used_ + rounded)];
}

inline bool Reserve::holds(const void* memory) const noexcept {
  return reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(&bytes_) <
         bytes_.size();
}

void Reserve::release() noexcept {
  const SpinLock::Guard guard(lock_);
  if (--blocks_ == 0) used_ = 0;
}

void* allocate(std::size_t size) {
  const std::size_t size_class = class_of(size);
  if (!keeps_blocks || size_class >= size_classes) return ::operator new(size_of(size_class));
  ThreadData& thread = thread_data();
  return thread.blocks.allocate(size_class, thread.process.depot);
}

void deallocate(void* memory, std::size_t size) noexcept {
  ThreadData& thread = thread_data();
  const std::size_t size_class = class_of(size);
  if (thread.process.reserve.holds(memory)) return thread.process.reserve.release();
  if (!keeps_blocks || size_class >= size_classes) return ::operator delete(memory);
  thread.blocks.deallocate(memory, size_class, thread.process.depot);
}

void* allocate_to_await(std::size_t size, TaskState* started) {
  try {
    return allocate(size);
  } catch (const std::bad_alloc&) {
    if (void* memory = process().reserve.allocate(size)) return memory;
    if (started) started->block();
    throw;
  }
}

}  // namespace mn::detail
