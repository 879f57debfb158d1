// Stands in for the C++ library, on a toolchain that has only a compiler.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_NO_LIBRARY_H
#define MN_LOWERED_NO_LIBRARY_H
#pragma GCC system_header

#include <stddef.h>

// clang-format off
namespace std {

using ::max_align_t;
using ::ptrdiff_t;
using ::size_t;
using nullptr_t = decltype(nullptr);
using uintptr_t = __UINTPTR_TYPE__;
using uint32_t = __UINT32_TYPE__;

template <class T, T Value>
struct integral_constant {
  static constexpr T value = Value;
  using value_type = T;
  using type = integral_constant;
  constexpr operator T() const noexcept { return Value; }
};
template <bool Value> using __flag = integral_constant<bool, Value>;
using true_type = __flag<true>;
using false_type = __flag<false>;

template <class T> struct __named { using type = T; };
template <bool, class Then, class Else> struct conditional : __named<Then> {};
template <class Then, class Else> struct conditional<false, Then, Else> : __named<Else> {};
template <bool If, class Then, class Else> using conditional_t = typename conditional<If, Then, Else>::type;
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> : __named<T> {};
template <bool If, class T = void> using enable_if_t = typename enable_if<If, T>::type;

#define MN_TRANSFORM(name) \
  template <class T> struct name : __named<T> {}; \
  template <class T> using name##_t = typename name<T>::type
MN_TRANSFORM(remove_const);
template <class T> struct remove_const<const T> : __named<T> {};
MN_TRANSFORM(remove_volatile);
template <class T> struct remove_volatile<volatile T> : __named<T> {};
template <class T> using remove_cv_t = remove_const_t<remove_volatile_t<T>>;
MN_TRANSFORM(remove_reference);
template <class T> struct remove_reference<T&> : __named<T> {};
template <class T> struct remove_reference<T&&> : __named<T> {};
MN_TRANSFORM(remove_pointer);
template <class T> struct remove_pointer<T*> : __named<T> {};
template <class T> struct remove_pointer<T* const> : __named<T> {};
MN_TRANSFORM(remove_extent);
template <class T> struct remove_extent<T[]> : __named<T> {};
template <class T, size_t N> struct remove_extent<T[N]> : __named<T> {};
MN_TRANSFORM(remove_all_extents);
template <class T> struct remove_all_extents<T[]> : remove_all_extents<T> {};
template <class T, size_t N> struct remove_all_extents<T[N]> : remove_all_extents<T> {};
#undef MN_TRANSFORM

template <class T> __named<T&> __with_lvalue(int);
template <class T> __named<T> __with_lvalue(...);
template <class T> using add_lvalue_reference_t = typename decltype(std::__with_lvalue<T>(0))::type;
template <class T> __named<T&&> __with_rvalue(int);
template <class T> __named<T> __with_rvalue(...);
template <class T> using add_rvalue_reference_t = typename decltype(std::__with_rvalue<T>(0))::type;
template <class T> add_rvalue_reference_t<T> declval() noexcept;

template <class, class> struct is_same : false_type {};
template <class T> struct is_same<T, T> : true_type {};
template <class T> struct is_void : is_same<const volatile T, const volatile void> {};
template <class T> struct is_const : __flag<!is_same<T, remove_const_t<T>>::value> {};
template <class T> struct is_reference : __flag<!is_same<T, remove_reference_t<T>>::value> {};
template <class T> struct is_lvalue_reference : false_type {};
template <class T> struct is_lvalue_reference<T&> : true_type {};
template <class T> struct is_array : __flag<!is_same<T, remove_extent_t<T>>::value> {};
template <class T> struct is_pointer : __flag<!is_same<remove_cv_t<T>, remove_pointer_t<remove_cv_t<T>>>::value> {};
template <class T> struct is_function : __flag<!is_const<const T>::value && !is_reference<T>::value> {};
template <class T> struct is_class : __flag<__is_class(T)> {};
template <class T> struct is_union : __flag<__is_union(T)> {};
template <class T> struct is_scalar
    : __flag<!__is_class(T) && !__is_union(T) && !is_void<T>::value && !is_array<T>::value && is_const<const T>::value> {};
template <class Base, class Derived> struct is_base_of : __flag<__is_base_of(Base, Derived)> {};
template <class T> struct extent : integral_constant<size_t, 0> {};
template <class T, size_t N> struct extent<T[N]> : integral_constant<size_t, N> {};

template <class T, class U = remove_reference_t<T>>
using __decayed = conditional<is_array<U>::value || is_function<U>::value, remove_extent_t<U>*, remove_cv_t<U>>;
template <class T> using decay_t = typename __decayed<T>::type;

template <class T> void __take(T);
template <class From, class To, class = decltype(std::__take<To>(std::declval<From>()))> true_type __converts(int);
template <class From, class To> __flag<is_void<From>::value && is_void<To>::value> __converts(...);
template <class From, class To> struct is_convertible : decltype(std::__converts<From, To>(0)) {};

template <class T> __flag<noexcept(std::declval<T&>().~T())> __ends_quietly(int);
template <class T> is_reference<T> __ends_quietly(...);
template <class T> struct is_nothrow_destructible : decltype(std::__ends_quietly<T>(0)) {};
template <class T, size_t N> struct is_nothrow_destructible<T[N]> : is_nothrow_destructible<T> {};
#if defined(__clang__) || defined(__movenext__)
template <class T> struct is_trivially_destructible : __flag<__is_trivially_destructible(T)> {};
#else
template <class T> struct is_trivially_destructible : __flag<__has_trivial_destructor(T)> {};
#endif

template <class T> using __copied = add_lvalue_reference_t<const T>;
template <class T, class... From> struct is_constructible : __flag<__is_constructible(T, From...)> {};
template <class T> struct is_copy_constructible : is_constructible<T, __copied<T>> {};
template <class T> struct is_move_constructible : is_constructible<T, add_rvalue_reference_t<T>> {};
template <class T> __flag<noexcept(T(std::declval<T>()))> __moves_quietly(int);
template <class T> false_type __moves_quietly(...);
template <class T> struct is_nothrow_move_constructible : decltype(std::__moves_quietly<T>(0)) {};
template <class T> struct is_trivially_copyable : __flag<__is_trivially_copyable(T)> {};
template <class T> struct is_trivially_copy_constructible : __flag<__is_trivially_constructible(T, __copied<T>)> {};
template <class T> struct is_trivially_move_constructible : __flag<__is_trivially_constructible(T, T&&)> {};

template <class T> constexpr remove_reference_t<T>&& move(T&& value) noexcept { return static_cast<remove_reference_t<T>&&>(value); }
template <class T> constexpr T&& forward(remove_reference_t<T>& value) noexcept { return static_cast<T&&>(value); }
template <class T, class U = T>
T exchange(T& place, U&& value) {
  T old = std::move(place);
  place = static_cast<U&&>(value);
  return old;
}
template <class T> void swap(T& a, T& b) { a = std::exchange(b, std::move(a)); }

template <class T, T...> struct integer_sequence {};
template <size_t... I> using index_sequence = integer_sequence<size_t, I...>;
#if defined(__clang__) || defined(__movenext__)
template <size_t N> using make_index_sequence = __make_integer_seq<integer_sequence, size_t, N>;
#else
template <size_t N> using make_index_sequence = index_sequence<__integer_pack(N)...>;
#endif
template <class... Ts> using index_sequence_for = make_index_sequence<sizeof...(Ts)>;

template <class T> struct tuple_size;
template <class T, class = void> struct __same_size {};
template <class T> struct __same_size<T, decltype(void(tuple_size<T>::value))> : tuple_size<T> {};
template <class T> struct tuple_size<const T> : __same_size<T> {};
template <size_t I, class T> struct tuple_element;
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <size_t I, class T> struct tuple_element<I, const T> : __named<const tuple_element_t<I, T>> {};

// The compiler fills this in.
template <class T>
class initializer_list {
 public:
  constexpr initializer_list() noexcept : __first(nullptr), __length(0) {}
  constexpr size_t size() const noexcept { return __length; }
  constexpr const T* begin() const noexcept { return __first; }
  constexpr const T* end() const noexcept { return __first + __length; }

 private:
  constexpr initializer_list(const T* first, size_t length) : __first(first), __length(length) {}

  const T* __first;
  size_t __length;
};

struct input_iterator_tag {};
template <class T> struct hash;

struct nothrow_t {};
constexpr nothrow_t nothrow{};
#ifdef __cpp_aligned_new
enum class align_val_t : size_t {};
#endif

}  // namespace std

// A template, so that a program may define the usual one for itself.
template <class = void> inline void* operator new(size_t, void* place) { return place; }
void* operator new(size_t, const std::nothrow_t&) noexcept;
#ifdef __cpp_aligned_new
void* operator new(size_t, std::align_val_t, const std::nothrow_t&) noexcept;
#endif
// clang-format on

#endif  // MN_LOWERED_NO_LIBRARY_H
