// Where a frame's memory comes from [dcl.fct.def.coroutine].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_ALLOCATION_H
#define MN_LOWERED_ALLOCATION_H
#pragma GCC system_header

#include <mn/lowered/basics.h>

namespace mnx {

template <class Promise, class = decltype(Promise::get_return_object_on_allocation_failure())>
flag<true> handles_failure(rank<1>);
template <class Promise>
flag<false> handles_failure(rank<0>);
template <class Promise>
struct may_fail : decltype(mnx::handles_failure<Promise>(rank<1>())) {};

// The global allocation functions.
template <std::size_t Size, std::size_t Alignment, class = void>
struct heap {
  static MN_INLINE void* allocate(flag<false>) { return ::operator new(Size); }
  static MN_INLINE void* allocate(flag<true>) noexcept {
    return ::operator new(Size, std::nothrow);
  }
  static MN_INLINE void release(void* block) noexcept {
#ifdef __cpp_sized_deallocation
    ::operator delete(block, Size);
#else
    ::operator delete(block);
#endif
  }
};

#ifdef __cpp_aligned_new
template <std::size_t Size, std::size_t Alignment>
struct heap<Size, Alignment, std::enable_if_t<(Alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__)>> {
  static void* allocate(flag<false>) { return ::operator new(Size, std::align_val_t(Alignment)); }
  static void* allocate(flag<true>) noexcept {
    return ::operator new(Size, std::align_val_t(Alignment), std::nothrow);
  }
  static void release(void* block) noexcept {
    ::operator delete(block, std::align_val_t(Alignment));
  }
};
#endif

// GCC takes these for a mismatch once it has inlined only one of the promise's pair.
#pragma GCC diagnostic push
#if __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
#endif

// The promise's own allocation functions where it has them, and else those of `Heap`.
template <class Promise, std::size_t Size, class Heap>
struct allocator {
  template <class P = Promise, class... Arguments>
  static MN_INLINE auto allocate(rank<2>, Arguments&... arguments)
      -> decltype(P::operator new(Size, arguments...)) {
    return P::operator new(Size, arguments...);
  }
  template <class P = Promise, class... Arguments>
  static MN_INLINE auto allocate(rank<1>, Arguments&...) -> decltype(P::operator new(Size)) {
    return P::operator new(Size);
  }
  template <class... Arguments>
  static MN_INLINE void* allocate(rank<0>, Arguments&...) {
    return Heap::allocate(may_fail<Promise>());
  }

  template <class P = Promise>
  static MN_INLINE auto release(rank<2>, void* block) -> decltype(P::operator delete(block, Size)) {
    P::operator delete(block, Size);
  }
  template <class P = Promise>
  static MN_INLINE auto release(rank<1>, void* block) -> decltype(P::operator delete(block)) {
    P::operator delete(block);
  }
  static MN_INLINE void release(rank<0>, void* block) noexcept { Heap::release(block); }
};

#pragma GCC diagnostic pop

}  // namespace mnx

#endif  // MN_LOWERED_ALLOCATION_H
