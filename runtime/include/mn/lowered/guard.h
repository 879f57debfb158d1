// A guard stands on the stack for the slots of one scope, and ends those that were made when the
// scope is left by anything but a suspension. So C++ itself does the unwinding for break, goto,
// return, exceptions and destroy().
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_GUARD_H
#define MN_LOWERED_GUARD_H
#pragma GCC system_header

#include <mn/lowered/packs.h>
#include <mn/lowered/step.h>

namespace mnx {

template <class... Slots>
class scope;

template <>
class scope<> {
 public:
  MN_INLINE scope(const step& run, unsigned count) noexcept : made(count), run_(run) {}
  scope(const scope&) = delete;

  // Takes the new-expression, so that the count is right even if a temporary in it throws.
  MN_INLINE void add(const volatile void* = nullptr) noexcept { ++made; }
  MN_INLINE void end() noexcept {}

  unsigned made;

 protected:
  const step& run_;
};

// One base for each slot, so that the earlier ones end even if a destructor throws.
template <class Last, class... Earlier>
class scope<Last, Earlier...> : public scope<Earlier...> {
 public:
  MN_INLINE scope(const step& run, unsigned count, Last last, Earlier... earlier) noexcept
      : scope<Earlier...>(run, count, earlier...), last_(last) {}
  MN_INLINE ~scope() noexcept(noexcept(std::declval<Last&>().end()) &&
                              std::is_nothrow_destructible<scope<Earlier...>>::value) {
    if (!this->run_.suspended && this->made > sizeof...(Earlier)) last_.end();
  }

  MN_INLINE void end() {
    if (this->made > sizeof...(Earlier)) {
      this->made = sizeof...(Earlier);
      last_.end();
    }
    scope<Earlier...>::end();
  }

 private:
  Last last_;
};

// The same for a long machine, in which each way out of a scope is one call and no branch.
template <class... Slots>
class far_scope : public scope<> {
  static constexpr bool quiet = std::is_nothrow_destructible<scope<Slots...>>::value;

 public:
  MN_INLINE far_scope(const step& run, unsigned count, Slots&... slots) noexcept
      : scope<>(run, count), slots_(static_cast<Slots&&>(slots)...) {}
  MN_INLINE ~far_scope() noexcept(quiet) { leave(run_, made, slots_); }

  MN_INLINE void end() { leave(run_, std::exchange(made, 0u), slots_); }

 private:
  __attribute__((__noinline__)) static void leave(const step& run, unsigned count,
                                                  pack<Slots...> slots) noexcept(quiet) {
    slots.apply([&](Slots&... each) { scope<Slots...> all(run, count, each...); });
  }

  pack<Slots...> slots_;
};

// The slots are listed in the order in which they end. Each is alive from the state that is listed
// for it, so a resumption knows how many have been made.
#define MN_GUARD(name, guard)                                                  \
  template <unsigned... First, class... Slots>                                 \
  MN_INLINE guard<Slots...> name(const step& run, Slots&&... slots) noexcept { \
    unsigned made = 0;                                                         \
    const unsigned each[] = {made += run.at >= First...};                      \
    static_cast<void>(each);                                                   \
    return {run, made, slots...};                                              \
  }
MN_GUARD(guard_from, scope)
MN_GUARD(far_guard_from, far_scope)
#undef MN_GUARD

// How many of the sorted `states` are at most `state`.
inline unsigned count_up_to(unsigned state, const unsigned* states, unsigned size) noexcept {
  unsigned count = 0;
  while (count < size) {
    const unsigned middle = count + (size - count) / 2;
    if (states[middle] <= state) {
      count = middle + 1;
    } else {
      size = middle;
    }
  }
  return count;
}

// For a scope with many slots, whose guard must not cost more to enter: end_one(n) ends the n-th.
template <class EndOne>
class long_scope : public scope<> {
 public:
  MN_INLINE long_scope(const step& run, unsigned count, EndOne end_one) noexcept
      : scope<>(run, count), end_one_(end_one) {}
  MN_INLINE ~long_scope() noexcept(false) {
    if (!run_.suspended) unwind(end_one_, made);
  }

  MN_INLINE void end() { unwind(end_one_, std::exchange(made, 0u)); }

 private:
  __attribute__((__noinline__)) static void unwind(EndOne end_one, unsigned count) {
    struct rest {
      ~rest() noexcept(false) {
        if (count) unwind(end_one, count);
      }
      EndOne& end_one;
      unsigned count;
    } left{end_one, count};
    while (left.count) end_one(left.count--);
  }

  EndOne end_one_;
};

// Here the states are listed in the order in which the slots are made.
template <unsigned... First, class EndOne>
MN_INLINE long_scope<EndOne> long_guard_from(const step& run, EndOne end_one) noexcept {
  static constexpr unsigned first[] = {First...};
  return {run, mnx::count_up_to(run.at, first, sizeof...(First)), end_one};
}

}  // namespace mnx

#endif  // MN_LOWERED_GUARD_H
