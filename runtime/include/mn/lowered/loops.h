// Range-for over a generator whose machine is known. The library's own iterator still does the
// work: these only show the compiler where its resume() goes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_LOOPS_H
#define MN_LOWERED_LOOPS_H
#pragma GCC system_header

#include <mn/lowered/children.h>

namespace mnx {

// `++iterator`. The finder knows the frame that this may resume, and the function that it expects
// there, which is checked unless `Sure`. Storing what is there already makes the library's load of
// it a constant.
template <bool Sure, class Iterator, class Finder>
MN_INLINE void increment_at(Iterator& iterator, Finder& finder) {
  auto* const frame = static_cast<entries*>(finder.frame_of(iterator));
  if (Sure || __builtin_expect(frame && frame->resume == finder.resume(), 1)) {
    frame->resume = finder.resume();
    ++iterator;
  } else {
    ++iterator;
  }
}

// An iterator that travels in a register is made elsewhere and copied, so the frame cannot have
// been given its address. Any other may be written to by the body that it resumes.
template <class Iterator>
constexpr bool is_unaliased =
    sizeof(Iterator) <= 2 * sizeof(void*) && std::is_trivially_copyable<Iterator>::value &&
    std::is_copy_constructible<Iterator>::value;

template <bool Sure, class Iterator, class Finder>
MN_INLINE std::enable_if_t<is_unaliased<Iterator>> increment(Iterator& __restrict iterator,
                                                             Finder&& finder) {
  mnx::increment_at<Sure>(iterator, finder);
}
template <bool Sure, class Iterator, class Finder>
MN_INLINE std::enable_if_t<!is_unaliased<Iterator>> increment(Iterator& iterator, Finder&& finder) {
  mnx::increment_at<Sure>(iterator, finder);
}

// Has a type of its own, so that no operator of the library's competes with the ones below.
template <class End>
struct shown_end {
  End position;
};

template <class Iterator, class End, class Finder, bool Sure = false>
struct shown_iterator {
  MN_INLINE bool operator!=(shown_end<End>& end) {
    return static_cast<bool>(position != end.position);
  }
  // GCC tries the comparison on the results of begin() and end() first.
  bool operator!=(shown_end<End>&&);
  MN_INLINE decltype(auto) operator*() { return *position; }
  MN_INLINE void operator++() { mnx::increment<Sure>(position, finder); }

  Iterator position;
  Finder finder;
};

template <class Range>
using iterator_of = std::decay_t<decltype(std::declval<Range&>().begin())>;
template <class Range>
using end_of = std::decay_t<decltype(std::declval<Range&>().end())>;

// The result of a call, with its frame beside it. With `OnlyDestroys`, its destructor would do
// nothing but destroy that frame.
template <class Callee, bool OnlyDestroys, bool AlwaysResumes, class = typename Callee::signature>
class local_range;
template <class Callee, bool OnlyDestroys, bool AlwaysResumes, class Range, class... Parameters>
class local_range<Callee, OnlyDestroys, AlwaysResumes, Range(Parameters...)> {
 public:
  MN_INLINE explicit local_range(Callee call, Parameters&&... arguments) {
    call.storage = child_.operator->();
    ::new (range_) Range(call.start(MN_FORWARD(arguments)...));
  }
  local_range(const local_range&) = delete;
  MN_INLINE ~local_range() noexcept(std::is_nothrow_destructible<Range>::value) {
    OnlyDestroys ? destroy_entry<typename Callee::frame_type, no_heap>(&child_->head)
                 : range_.end();
  }

  MN_INLINE auto begin() {
    return shown_iterator<iterator_of<Range>, end_of<Range>, child_storage<Callee>&, AlwaysResumes>{
        range_->begin(), child_};
  }
  MN_INLINE shown_end<end_of<Range>> end() { return {range_->end()}; }

  template <class... Object>
  static MN_INLINE auto function(const char* name, Object&... object) noexcept {
    return [call = Callee{nullptr, name, object...}](Parameters... arguments)
               MN_INLINE_LAMBDA { return local_range(call, MN_FORWARD(arguments)...); };
  }

 private:
  child_storage<Callee> child_;
  slot<Range> range_;
};

// `local<Id>::function("f")(a, b)` is `f(a, b)`, for a loop.
template <unsigned long long Id, bool OnlyDestroys, bool AlwaysResumes>
using local = local_range<callee_of<Id>, OnlyDestroys, AlwaysResumes>;

// A guess needs no type, so its function may come later in the file, or be a template.
namespace {

template <unsigned long long Id>
struct guess {
  friend MN_INLINE resume_function resume_of(guess) noexcept;

  // The iterator is one handle and nothing else.
  template <class Iterator>
  static MN_INLINE void* frame_of(Iterator& iterator) noexcept {
    static_assert(sizeof(Iterator) == sizeof(void*), "lower this file again");
    using handle __attribute__((__may_alias__)) = void*;
    return *static_cast<handle*>(mnx::address(iterator));
  }
  static MN_INLINE resume_function resume() noexcept { return resume_of(guess()); }
};

template <unsigned long long Id, class Promise, class Machine, class MoveNext>
struct answer {
  friend MN_INLINE resume_function resume_of(guess<Id>) noexcept {
    return resume_entry<frame<Promise, Machine, MoveNext>>;
  }
  // Some compilers define a friend only if it is used after its definition was seen.
  MN_INLINE answer() noexcept { static_cast<void>(resume_of(guess<Id>())); }
};

}  // namespace

// A range that is likely to be run by one machine.
template <class Guess, class Range>
struct guessed {
  MN_INLINE auto begin() {
    return shown_iterator<iterator_of<Range>, end_of<Range>, Guess>{range.begin(), {}};
  }
  MN_INLINE shown_end<end_of<Range>> end() { return {range.end()}; }

  Guess guess;
  Range range;
};
#ifdef __cpp_deduction_guides
template <class Guess, class Range>
guessed(Guess, Range&&) -> guessed<Guess, Range>;
#endif

}  // namespace mnx

#endif  // MN_LOWERED_LOOPS_H
