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

// A class is ended without a box, whose implicit constructors would ask whether it can move.
template <class mn_class>
MN_INLINE void end_at(flag<true>, void* place) {
  static_cast<mn_class*>(place)->mn_class::~mn_class();
}
template <class T>
MN_INLINE void end_at(flag<false>, void* place) {
  static_cast<box<T>*>(place)->~box();
}

// `::new (slot) T(...)` begins the object's life, and end() ends it.
template <class T>
struct slot {
  MN_INLINE operator void*() noexcept { return bytes; }
  MN_INLINE T& get() noexcept { return *static_cast<T*>(static_cast<void*>(bytes)); }
  MN_INLINE T&& take() noexcept { return static_cast<T&&>(get()); }
  MN_INLINE T* operator->() noexcept { return static_cast<T*>(static_cast<void*>(bytes)); }
  MN_INLINE void end() noexcept(std::is_nothrow_destructible<T>::value) {
    mnx::end_at<T>(flag<__is_class(T)>(), bytes);
  }

  // Takes the new-expression, where the slot's type is what Clang deduced.
  MN_INLINE void* holds(std::remove_cv_t<T>*) noexcept { return bytes; }
  template <class Other>
  void* holds(Other*) = delete;  // Your compiler gives this value another type than movenext did.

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
  MN_INLINE void* bind(Reference target) noexcept {
    return ::new (static_cast<void*>(bytes)) box<Reference>{MN_FORWARD(target)};
  }
  MN_INLINE void* bind_exactly(Reference target) noexcept { return bind(MN_FORWARD(target)); }
  template <class Other,
            class = std::enable_if_t<!std::is_same<bare<Other>, bare<Reference>>::value>>
  void bind_exactly(Other&&) = delete;  // Your compiler gives this another type than movenext did.
  MN_INLINE referent& get() noexcept {
    return static_cast<box<Reference>*>(static_cast<void*>(bytes))->held;
  }
  MN_INLINE Reference take() noexcept { return static_cast<Reference>(get()); }
  MN_INLINE referent* operator->() noexcept { return __builtin_addressof(get()); }
  MN_INLINE void end() noexcept {}

  template <class Make>
  MN_INLINE void* hold(Make make) {
    return bind(make());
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

// The same check for a scalar that is a plain member.
template <class T>
MN_INLINE std::remove_cv_t<T> exactly(same<std::remove_cv_t<T>> scalar) noexcept {
  return scalar;
}
template <class T, class Other,
          class = std::enable_if_t<!std::is_same<const T, const Other>::value &&
                                   !std::is_pointer<Other>::value>>
T exactly(Other) = delete;  // Your compiler gives this value another type than movenext did.

// Where a template passes an immovable result by value, its slot stays empty, and the call makes
// it.
template <class T>
struct made_late {};
template <class T>
struct slot<made_late<T>> {
  MN_INLINE made_late<T> take() noexcept { return {}; }
  MN_INLINE void end() noexcept {}
  template <class Make>
  MN_INLINE void* hold(Make) noexcept {
    return this;
  }
};
template <class T>
using if_movable = std::conditional_t<std::is_convertible<T, T>::value, T, made_late<T>>;
template <class T, class Make>
MN_INLINE T&& take_or_make(T&& saved, Make) noexcept {
  return MN_FORWARD(saved);
}
template <class T, class Make>
MN_INLINE T take_or_make(made_late<T>&&, Make make) {
  return make();
}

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

// A static that stays in move_next refers to this object, which belongs to `Tag` likewise.
template <class Tag, class T, std::size_t Alignment>
box<T>& shared_object(flag<false>, void (*call)(void*, void*), void* make) {
  alignas(Alignment) static slot<box<T>> object;
  static owner<box<T>> made{(call(make, object), object.bytes)};
  return object.get();
}
template <class Tag, class T, std::size_t Alignment>
box<T>& shared_object(flag<true>, void (*call)(void*, void*), void* make) {
  alignas(Alignment) static thread_local slot<box<T>> object;
  static thread_local owner<box<T>> made{(call(make, object), object.bytes)};
  return object.get();
}
template <class Tag, bool PerThread, class T, std::size_t Asked = 1, class Make>
T& shared_static(Make make) {
  const auto call = [](void* maker, void* at) { (*static_cast<Make*>(maker))(at); };
  constexpr std::size_t alignment = Asked > alignof(box<T>) ? Asked : alignof(box<T>);
  return mnx::shared_object<Tag, T, alignment>(flag<PerThread>(), call, &make).held;
}

}  // namespace mnx

#endif  // MN_LOWERED_SLOT_H
