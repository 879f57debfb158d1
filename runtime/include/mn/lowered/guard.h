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
  MN_INLINE scope(const step& run) noexcept : made(0), run_(run) {}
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
  MN_INLINE scope(const step& run, Last last, Earlier... earlier) noexcept
      : scope<Earlier...>(run, earlier...), last_(last) {}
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

// The slots are listed in the order in which they end.
template <class... Slots>
MN_INLINE scope<Slots...> guard(const step& run, Slots&&... slots) noexcept {
  return {run, slots...};
}

// The same for a long machine, in which each way out of a scope is one call and no branch.
template <class... Slots>
class far_scope : public scope<> {
  static constexpr bool quiet = std::is_nothrow_destructible<scope<Slots...>>::value;

 public:
  MN_INLINE far_scope(const step& run, Slots&&... slots) noexcept
      : scope<>(run), slots_(MN_FORWARD(slots)...) {}
  MN_INLINE ~far_scope() noexcept(quiet) { leave(run_, made, slots_); }

  MN_INLINE void end() { leave(run_, std::exchange(made, 0u), slots_); }

 private:
  __attribute__((__noinline__)) static void leave(const step& run, unsigned count,
                                                  pack<Slots...> slots) noexcept(quiet) {
    slots.apply([&](Slots&... each) {
      scope<Slots...> all(run, each...);
      all.made = count;
    });
  }

  pack<Slots...> slots_;
};

template <class... Slots>
MN_INLINE far_scope<Slots...> far_guard(const step& run, Slots&&... slots) noexcept {
  return {run, MN_FORWARD(slots)...};
}

// For a scope with many slots, whose guard must not cost more to enter: end_one(n) ends the n-th.
template <class EndOne>
class long_scope : public scope<> {
 public:
  MN_INLINE long_scope(const step& run, EndOne end_one) noexcept
      : scope<>(run), end_one_(end_one) {}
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

template <class EndOne>
MN_INLINE long_scope<EndOne> long_guard(const step& run, EndOne end_one) noexcept {
  return {run, end_one};
}

}  // namespace mnx

#endif  // MN_LOWERED_GUARD_H
