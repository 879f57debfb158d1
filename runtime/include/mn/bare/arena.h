// Room for the frames of mn::bare. It needs C++14 and no heap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_ARENA_H
#define MN_BARE_ARENA_H

#include <mn/lowered/basics.h>

namespace mn {
namespace bare {

/// Room for frames, in memory that the user provides. It must outlive them.
///
/// Blocks are cut from the bottom. One that is freed joins its free neighbours, and the hole goes
/// on a list for its size, so that neither step depends on the number of frames.
class Arena {
 public:
  Arena(void* memory, std::size_t size) noexcept {
    const std::size_t skip = (unit - reinterpret_cast<std::uintptr_t>(memory) % unit) % unit;
    if (size < skip + unit) return;
    void* aligned = static_cast<char*>(memory) + skip;
    begin_ = top_ = static_cast<Block*>(aligned);
    end_ = begin_ + (size - skip) / unit;
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  /// Null only if no free stretch is large enough.
  void* allocate(std::size_t size) noexcept {
    const std::size_t units = 2 + (size == 0 ? 0 : (size - 1) / unit);
    const bool fits_on_top = units <= static_cast<std::size_t>(end_ - top_);
    Block* block = find_hole(units, fits_on_top ? quick_look : __SIZE_MAX__);
    if (block) {
      take_from_hole(block, units);
    } else if (fits_on_top) {
      block = new (top_) Block(units, false);
      top_ += units;
      const std::size_t reach = static_cast<std::size_t>(top_ - begin_) * unit;
      if (reach > high_water_) high_water_ = reach;
    } else {
      ++failures_;
      return nullptr;
    }
    block->owner = this;
    return block + 1;
  }

  static void deallocate(void* memory) noexcept {
    Block* block = static_cast<Block*>(memory) - 1;
    block->owner->release(block);
  }

  /// A size that would have served every allocation that has succeeded so far.
  std::size_t high_water() const noexcept { return high_water_; }
  /// How many allocations have failed.
  std::size_t failures() const noexcept { return failures_; }

 private:
  /// The header of a block. Blocks are measured in headers, and have at least two. In a hole, the
  /// second links back along its list, and the last repeats its size.
  struct alignas(std::max_align_t) Block {
    Block(std::size_t size, bool hole) noexcept
        : link(nullptr), units(size & (__SIZE_MAX__ >> 2)), is_hole(hole), follows_hole(false) {}

    union {
      Arena* owner;
      Block* link;
    };
    std::size_t units : 8 * sizeof(std::size_t) - 2;
    std::size_t is_hole : 1;
    std::size_t follows_hole : 1;
  };
  static constexpr std::size_t unit = sizeof(Block);
  static constexpr std::size_t list_count = 6;
  static constexpr std::size_t quick_look = 8;

  static std::size_t list_for(std::size_t units) noexcept {
    std::size_t list = 0;
    for (units /= 8; units != 0 && list + 1 < list_count; units /= 2) ++list;
    return list;
  }

  /// Tries at most `tries` holes of each list.
  Block* find_hole(std::size_t units, std::size_t tries) const noexcept {
    for (std::size_t list = list_for(units); list < list_count; ++list) {
      std::size_t left = tries;
      for (Block* hole = holes_[list]; hole && left != 0; hole = hole->link, --left)
        if (hole->units >= units) return hole;
    }
    return nullptr;
  }

  void take_from_hole(Block* hole, std::size_t units) noexcept {
    unlist(hole);
    const std::size_t rest = hole->units - units;
    if (rest < 2) units += rest;
    new (hole) Block(units, false);
    hole[units].follows_hole = false;
    if (rest >= 2) make_hole(hole + units, rest);
  }

  void release(Block* block) noexcept {
    Block* after = block + block->units;
    if (block->follows_hole) {
      block -= block[-1].units;
      unlist(block);
    }
    if (after == top_) {
      top_ = block;
      return;
    }
    if (after->is_hole) {
      unlist(after);
      after += after->units;
    }
    make_hole(block, static_cast<std::size_t>(after - block));
  }

  /// A hole is always followed by a block that is in use.
  void make_hole(Block* hole, std::size_t units) noexcept {
    Block*& first = holes_[list_for(units)];
    new (hole + units - 1) Block(units, true);
    new (hole + 1) Block(units, true);
    new (hole) Block(units, true);
    hole[units].follows_hole = true;
    hole->link = first;
    if (first) first[1].link = hole;
    first = hole;
  }

  void unlist(Block* hole) noexcept {
    Block* previous = hole[1].link;
    (previous ? previous->link : holes_[list_for(hole->units)]) = hole->link;
    if (hole->link) hole->link[1].link = previous;
  }

  Block* begin_ = nullptr;
  Block* top_ = nullptr;  // Everything from here to `end_` is free.
  Block* end_ = nullptr;
  Block* holes_[list_count] = {};
  std::size_t high_water_ = 0;
  std::size_t failures_ = 0;
};

/// An arena that holds its own memory.
template <std::size_t Bytes>
class Storage : public Arena {
 public:
  Storage() noexcept : Arena(memory_, Bytes) {}

 private:
  alignas(std::max_align_t) unsigned char memory_[Bytes];
};

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_ARENA_H
