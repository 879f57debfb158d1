// A loop over a sequence, in a machine that is a value, keeps no iterator. It names the sequence
// again each time, so the machine holds no pointer into itself. Any other range is left as it is.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_SEQUENCE_LOOPS_H
#define MN_LOWERED_SEQUENCE_LOOPS_H
#pragma GCC system_header

#include <mn/lowered/statements.h>
#include <mn/machine/interface.h>

namespace mnx {

// The sequence is stepped in the loop's test alone, so that its code is there only once.
struct no_iterator {
  bool steps;
};
struct no_end {};

template <class Range>
MN_INLINE no_iterator loop_begin(Range& range, flag<true>) noexcept {
  return no_iterator{!range.kept()};
}
template <class Range>
MN_INLINE decltype(auto) loop_begin(Range& range, flag<false>) {
  return mnx::range_begin(range);
}
template <class Range>
MN_INLINE decltype(auto) loop_begin(Range& range) {
  return mnx::loop_begin(range, flag<mn::detail::is_sequence<Range>>());
}
template <class Range>
MN_INLINE auto loop_end(Range&, flag<true>) noexcept {
  return no_end();
}
template <class Range>
MN_INLINE decltype(auto) loop_end(Range& range, flag<false>) {
  return mnx::range_end(range);
}
template <class Range>
MN_INLINE decltype(auto) loop_end(Range& range) {
  return mnx::loop_end(range, flag<mn::detail::is_sequence<Range>>());
}

template <class Sequence>
struct position_in {
  MN_INLINE bool operator!=(no_end) const {
    return !at.steps || sequence.step(nullptr) != mn::detail::Progress::finished;
  }
  MN_INLINE auto& operator*() const noexcept { return sequence.element().get(); }
  MN_INLINE void operator++() const noexcept { at.steps = true; }

  Sequence& sequence;
  no_iterator& at;
};
template <class Range>
MN_INLINE position_in<Range> position(Range& range, no_iterator& at) noexcept {
  return {range, at};
}
template <class Range, class Iterator>
MN_INLINE Iterator& position(Range&, Iterator& iterator) noexcept {
  return iterator;
}

}  // namespace mnx

#endif  // MN_LOWERED_SEQUENCE_LOOPS_H
