// Range-for over a generator whose machine may be known. The library's own iterator still does the
// work: these only show the compiler where its resume() goes. The range and the iterator are each
// one handle.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_LOOPS_H
#define MN_LOWERED_LOOPS_H
#pragma GCC system_header

#include <mn/lowered/offers.h>

namespace mnx {

// A machine is local to its function, so a loop finds its entry through a friend that the function
// defines. That may come later in the file, or be a template. An id means something in one file.
namespace {

template <unsigned Id>
struct guess {
  friend MN_INLINE resume_function resume_of(guess) noexcept;
};

template <unsigned Id, class Promise, class Machine, class MoveNext>
struct answer {
  friend MN_INLINE resume_function resume_of(guess<Id>) noexcept {
    return resume_entry<frame<Promise, Machine, MoveNext>>;
  }
  // Some compilers define a friend only if it is used after its definition was seen.
  MN_INLINE answer() noexcept { static_cast<void>(resume_of(guess<Id>())); }
};

}  // namespace

template <class Range>
MN_SHOWING auto begin_showing(Range& range, shown_entry entry) {
  mnx::show(mnx::frame_in(range), entry);
  return range.begin();
}
// It works on a copy, so that the address of the loop's iterator goes nowhere.
template <class Iterator>
MN_SHOWING entries* increment_showing(entries* frame, shown_entry entry) {
  slot<Iterator> copy;
  __builtin_memcpy(copy.bytes, &frame, sizeof frame);
  mnx::show(frame, entry);
  ++copy.get();
  return mnx::frame_in(copy);
}

// Remembers the entry of the frame that a loop began with. If `Sure`, each increment resumes that
// frame. A loop that `Searches` goes round until it has something to yield. `Guess` is the id of
// the machine that the frame likely has.
template <bool Sure, bool Searches, unsigned... Guess>
struct link {
  // The first step may put another frame in the range. The entry is then unknown.
  struct watch {
    MN_INLINE ~watch() {
      if (Sure && mnx::frame_in(*static_cast<void**>(range)) != frame) entry = nullptr;
    }

    void* range;
    entries* frame;
    resume_function& entry;
  };

  template <class Range>
  MN_INLINE auto begin(Range& range) {
    entries* const frame = mnx::frame_in(range);
    entry = frame ? frame->resume : nullptr;
    const watch changes{mnx::address(range), frame, entry};
    if (frame && entry == expected()) return mnx::begin_showing(range, {shown()});
    return range.begin();
  }

  template <class Iterator>
  MN_INLINE void increment(Iterator& iterator) const {
#ifdef __clang__
    // It would vectorise the search, which nearly always ends at once.
    if (Searches) __asm__ volatile("");
#endif
    entries* frame = mnx::frame_in(iterator);
    if (__builtin_expect(Sure ? entry && entry == expected() : frame && frame->resume == expected(),
                         1)) {
      frame = mnx::increment_showing<Iterator>(frame, {shown()});
    } else if (Sure) {
      frame = mnx::increment_showing<Iterator>(frame, {entry ? entry : frame->resume});
    } else {
      return static_cast<void>(++iterator);
    }
    __builtin_memcpy(mnx::address(iterator), &frame, sizeof frame);
  }

  MN_INLINE resume_function expected() const noexcept {
    const resume_function choices[] = {entry, resume_of(guess<Guess>())...};
    return choices[sizeof...(Guess)];
  }
  MN_INLINE resume_function shown() const noexcept {
    return sizeof...(Guess) ? mnx::entry_of(expected()) : entry;
  }

  resume_function entry;
};

// Has a type of its own, so that no operator of the library's competes with the ones below.
template <class End>
struct linked_end {
  End position;
};

template <class Iterator, class End, class Link>
struct linked_iterator {
  MN_INLINE bool operator!=(linked_end<End>& end) {
    return static_cast<bool>(position != end.position);
  }
  // GCC tries the comparison on the results of begin() and end() first.
  bool operator!=(linked_end<End>&&);
  MN_INLINE decltype(auto) operator*() { return *position; }
  MN_INLINE void operator++() { link.increment(position); }

  Iterator position;
  Link link;
};

// The rooms of the frames that a loop runs. Storing again what destroys each, once the loop is
// over, spares a compiler the proof that it has not changed. It could not keep the frames in
// registers until it had one, and cannot find one until it does.
template <class... Rooms>
struct loop_rooms {
  MN_INLINE void note() noexcept {}
  MN_INLINE void show() noexcept {}
};
template <class Room, class... Others>
struct loop_rooms<Room, Others...> {
  // A promise with more alignment may lie further in.
  static constexpr bool is_usual = alignof(Room) == alignof(entries);
  static constexpr std::size_t at = sizeof(advance_function) + sizeof(resume_function);

  MN_INLINE void note() noexcept {
    if (is_usual) __builtin_memcpy(&destroy, room.bytes + at, sizeof destroy);
    others.note();
  }
  MN_INLINE void show() noexcept {
    if (is_usual) __builtin_memcpy(room.bytes + at, &destroy, sizeof destroy);
    others.show();
  }

  Room& room;
  resume_function destroy;
  loop_rooms<Others...> others;
};
MN_INLINE loop_rooms<> rooms() noexcept { return {}; }
template <class Room, class... Others>
MN_INLINE loop_rooms<Room, Others...> rooms(Room& first, Others&... others) noexcept {
  return {first, nullptr, mnx::rooms(others...)};
}

// The range of a loop that does not suspend.
template <class Link, class Rooms, class Range>
struct linked {
  using iterator = std::decay_t<decltype(std::declval<Range&>().begin())>;
  using sentinel = std::decay_t<decltype(std::declval<Range&>().end())>;

  MN_INLINE ~linked() noexcept(std::is_nothrow_destructible<Range>::value) { rooms.show(); }

  MN_INLINE linked_iterator<iterator, sentinel, Link> begin() {
    rooms.note();
    Link own = link;
    return {own.begin(range), own};
  }
  MN_INLINE linked_end<sentinel> end() { return linked_end<sentinel>{range.end()}; }

  Link link;
  Rooms rooms;
  Range range;
};
#ifdef __cpp_deduction_guides
template <class Link, class Rooms, class Range>
linked(Link, Rooms, Range&&) -> linked<Link, Rooms, Range>;
#endif

}  // namespace mnx

#endif  // MN_LOWERED_LOOPS_H
