// Freed blocks, kept for reuse. Each is an allocation of its own, so any may go back at any time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_BLOCKS_H
#define MN_SRC_BLOCKS_H

#include <mn/detail/spin_lock.h>

#include <array>
#include <cstddef>

namespace mn::detail {

inline constexpr std::size_t size_step = 16;
inline constexpr std::size_t size_classes = 32;

struct FreeBlock {
  FreeBlock* next;
  FreeBlock* next_batch;
};

/// Carries batches of blocks from the threads that free them to the threads that allocate.
class Depot {
 public:
  void put(std::size_t size_class, FreeBlock* batch) noexcept;
  FreeBlock* take(std::size_t size_class) noexcept;
  /// Gives every block back to the system.
  void clear() noexcept;

 private:
  FreeBlock* pop(std::size_t size_class) noexcept;

  SpinLock lock_;
  std::array<FreeBlock*, size_classes> batches_{};
  std::size_t bytes_ = 0;
};

/// One thread's blocks.
class BlockCache {
 public:
  void* allocate(std::size_t size_class, Depot& depot);
  void deallocate(void* memory, std::size_t size_class, Depot& depot) noexcept;
  /// Frees every block, and keeps none from now on.
  void close() noexcept;

 private:
  struct Shelf {
    FreeBlock* first = nullptr;
    std::size_t count = 0;
    FreeBlock* full_batch = nullptr;
  };

  std::array<Shelf, size_classes> shelves_{};
  bool closed_ = false;
};

/// Memory for when there is no other. It is reused once all of it has come back.
class Reserve {
 public:
  /// Null if there is no room.
  void* allocate(std::size_t size) noexcept;
  bool holds(const void* memory) const noexcept;
  void release() noexcept;

 private:
  SpinLock lock_;
  std::size_t used_ = 0;
  std::size_t blocks_ = 0;
  alignas(std::max_align_t) std::array<char, 65536> bytes_;
};

}  // namespace mn::detail

#endif  // MN_SRC_BLOCKS_H
