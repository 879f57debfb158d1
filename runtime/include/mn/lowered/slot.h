// Room in a machine for an object or a reference whose life spans a suspension.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_SLOT_H
#define MN_LOWERED_SLOT_H
#pragma GCC system_header

#include <mn/lowered/basics.h>

namespace mnx {

// `::new (room) box<T>{e}` initialises as `T x = e;` does, for a reference or an array too.
template <class T>
struct box {
  T held;
};

// `::new (slot) T(...)` begins the object's life, and end() ends it.
template <class T>
struct slot {
  MN_INLINE operator void*() noexcept { return bytes; }
  MN_INLINE T& get() noexcept { return *static_cast<T*>(static_cast<void*>(bytes)); }
  MN_INLINE T&& take() noexcept { return static_cast<T&&>(get()); }
  MN_INLINE T* operator->() noexcept { return static_cast<T*>(static_cast<void*>(bytes)); }
  MN_INLINE void end() noexcept(std::is_nothrow_destructible<T>::value) {
    static_cast<box<T>*>(static_cast<void*>(bytes))->~box();
  }

  // For an expression that is void in some instantiations.
  template <class Make>
  MN_INLINE void* hold(Make make) {
    return ::new (static_cast<void*>(bytes)) T(make());
  }

  alignas(T) unsigned char bytes[sizeof(T)];
};

template <class Reference>
struct reference_slot {
  using referent = std::remove_reference_t<Reference>;

  MN_INLINE operator void*() noexcept { return bytes; }
  MN_INLINE void bind(Reference target) noexcept {
    ::new (static_cast<void*>(bytes)) box<Reference>{MN_FORWARD(target)};
  }
  MN_INLINE referent& get() noexcept {
    return static_cast<box<Reference>*>(static_cast<void*>(bytes))->held;
  }
  MN_INLINE Reference take() noexcept { return static_cast<Reference>(get()); }
  MN_INLINE referent* operator->() noexcept { return __builtin_addressof(get()); }
  MN_INLINE void end() noexcept {}

  template <class Make>
  MN_INLINE void* hold(Make make) {
    return bind(make()), bytes;
  }

  alignas(box<Reference>) unsigned char bytes[sizeof(box<Reference>)];
};
template <class T>
struct slot<T&> : reference_slot<T&> {};
template <class T>
struct slot<T&&> : reference_slot<T&&> {};

template <>
struct slot<void> {
  MN_INLINE void take() noexcept {}
  MN_INLINE void end() noexcept {}

  template <class Make>
  MN_INLINE void* hold(Make make) {
    return make(), this;
  }
};

// A slot that only one arm of an expression fills: reset() before the branch, and
// `made(::new (slot) T(...))` in the arm.
template <class Slot>
struct maybe : Slot {
  MN_INLINE void reset() noexcept { filled = false; }
  MN_INLINE void made(const volatile void*) noexcept { filled = true; }
  MN_INLINE void end() noexcept(noexcept(std::declval<Slot&>().end())) {
    if (filled) Slot::end();
  }

  bool filled;
};

// Owns a member of an aggregate until the whole of it has been built.
template <class T>
struct part {
  MN_INLINE void* own(void* member) noexcept { return owned = member; }
  MN_INLINE void reset() noexcept { owned = nullptr; }
  MN_INLINE void end() noexcept(std::is_nothrow_destructible<T>::value) {
    if (owned) static_cast<box<T>*>(owned)->~box();
  }

  void* owned;
};

// Ends an object that lives elsewhere: a static local whose room has moved, or an array's element.
template <class T>
struct owner {
  ~owner() { static_cast<box<T>*>(const_cast<void*>(owned))->~box(); }

  const volatile void* owned;
};

// Initialises a static local whose room has moved out of move_next. The guard belongs to `Tag`, not
// to the lambda, so that it is the same for every machine that is made from one function.
using maker = const volatile void* (*)(void*);
template <class Make>
const volatile void* call_maker(void* make) {
  return (*static_cast<Make*>(make))();
}
template <class Tag, class T>
void guard_static(maker call, void* make) {
  static owner<T> made{call(make)};
}
template <class Tag, class T>
void guard_thread_local(maker call, void* make) {
  static thread_local owner<T> made{call(make)};
}
template <class Tag, class T, class Make>
void once(Make make) {
  mnx::guard_static<Tag, T>(&call_maker<Make>, &make);
}
template <class Tag, class T, class Make>
void once_per_thread(Make make) {
  mnx::guard_thread_local<Tag, T>(&call_maker<Make>, &make);
}

}  // namespace mnx

#endif  // MN_LOWERED_SLOT_H
