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
template <bool MayFail>
struct heap {
  static MN_INLINE void* allocate(std::size_t size) {
    return MayFail ? ::operator new(size, std::nothrow) : ::operator new(size);
  }
  static MN_INLINE void release(void* block, std::size_t size) noexcept {
#ifdef __cpp_sized_deallocation
    ::operator delete(block, size);
#else
    ::operator delete(block);
#endif
  }
};

#ifdef __cpp_aligned_new
template <bool MayFail, std::align_val_t Alignment>
struct aligned_heap {
  static void* allocate(std::size_t size) {
    return MayFail ? ::operator new(size, Alignment, std::nothrow)
                   : ::operator new(size, Alignment);
  }
  static void release(void* block, std::size_t) noexcept { ::operator delete(block, Alignment); }
};

template <bool MayFail, std::size_t Alignment>
using heap_for =
    std::conditional_t<(Alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__),
                       aligned_heap<MayFail, std::align_val_t(Alignment)>, heap<MayFail>>;
#else
template <bool MayFail, std::size_t>
using heap_for = heap<MayFail>;
#endif

// For a frame whose memory is part of something else.
struct no_heap {
  static MN_INLINE void release(void*, std::size_t) noexcept {}
};

// The user's function makes the call, if a default argument asks who calls. GCC 7 would stop at the
// question if `Calls` were a reference.
template <class Promise, class Calls, class = void>
struct allocating_class : type<Promise> {};
template <class Promise, class Calls>
struct allocating_class<Promise, Calls, decltype(void(&Calls::operator new))> : type<Calls> {};
template <class Promise, class Calls>
struct allocating : allocating_class<Promise, Calls> {};
template <class Promise>
struct allocating<Promise, Promise&> : type<Promise> {};

// GCC takes these for a mismatch once it has inlined only one of the promise's pair.
#pragma GCC diagnostic push
#if __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
#endif

// The promise's own allocation functions where it has them, and else those of `Heap`.
template <class Promise, class Heap, class Allocating = Promise>
struct allocator {
  template <class P = Allocating, class... Arguments>
  static MN_INLINE auto allocate(rank<2>, std::size_t size, Arguments&... arguments)
      -> decltype(P::operator new(size, arguments...)) {
    return P::operator new(size, arguments...);
  }
  template <class P = Allocating, class... Arguments>
  static MN_INLINE auto allocate(rank<1>, std::size_t size, Arguments&...)
      -> decltype(P::operator new(size)) {
    return P::operator new(size);
  }
  template <class... Arguments>
  static MN_INLINE void* allocate(rank<0>, std::size_t size, Arguments&...) {
    return Heap::allocate(size);
  }

  static MN_INLINE void release(void* block, std::size_t size) { release(rank<2>(), block, size); }

 private:
  template <class P = Promise>
  static MN_INLINE auto release(rank<2>, void* block, std::size_t size)
      -> decltype(P::operator delete(block, size)) {
    P::operator delete(block, size);
  }
  template <class P = Promise>
  static MN_INLINE auto release(rank<1>, void* block, std::size_t)
      -> decltype(P::operator delete(block)) {
    P::operator delete(block);
  }
  static MN_INLINE void release(rank<0>, void* block, std::size_t size) noexcept {
    Heap::release(block, size);
  }
};

#pragma GCC diagnostic pop

}  // namespace mnx

#endif  // MN_LOWERED_ALLOCATION_H
