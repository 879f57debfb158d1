// The results of `join` and `race`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_OUTCOMES_H
#define MN_MACHINE_OUTCOMES_H
#pragma GCC system_header

#include <mn/lowered/fields.h>

namespace mn {
namespace detail {

template <std::size_t I, class T>
struct Outcome {
  Kept<T> kept;
};
template <class Indices, class... Ts>
struct Outcomes;
template <std::size_t... I, class... Ts>
struct Outcomes<std::index_sequence<I...>, Ts...> : Outcome<I, Ts>... {
  MN_INLINE Outcomes(InPlace, Ts&&... each) : Outcome<I, Ts>{{InPlace(), MN_FORWARD(each)}}... {}
};

template <class Indices, class... Ts>
class OneOf;
template <std::size_t... I, class... Ts>
class OneOf<std::index_sequence<I...>, Ts...> {
  // Each alternative is a field that is alive in one state.
  using Parts = mnx::all_contents<mnx::placed<mnx::object_contents<Kept<Ts>, Ts>, 0, I, I>...>;

 public:
  static constexpr bool copies_trivially = Parts::copies_trivially;
  static constexpr bool ends_trivially = Parts::ends_trivially,
                        moves_quietly = Parts::moves_quietly;
  using obstacle = typename Parts::obstacle;

  /// Which operand finished first, from 0.
  MN_INLINE std::size_t index() const noexcept { return index_; }

 protected:
  template <std::size_t J, class Value>
  MN_INLINE void hold(Value&& value) {
    clear();
    ::new (static_cast<void*>(bytes_)) Kept<mnx::nth_type<J, Ts...>>(InPlace(), MN_FORWARD(value));
    index_ = J;
  }
  template <std::size_t J>
  MN_INLINE auto& held() const noexcept {
    if (index_ != J) detail::stop("get() was called for an operand that did not win the race");
    void* const place = const_cast<unsigned char*>(bytes_);
    return static_cast<Kept<mnx::nth_type<J, Ts...>>*>(place)->get();
  }

  MN_INLINE void clear() noexcept { index_ = sizeof...(Ts); }
  MN_INLINE void reset() noexcept {
    Parts::end(bytes_, unsigned(index_));
    clear();
  }
  MN_INLINE void copy_from(const OneOf& other) {
    __builtin_memcpy(bytes_, other.bytes_, sizeof bytes_);
    Parts::copy(bytes_, other.bytes_, unsigned(other.index_));
    index_ = other.index_;
  }
  MN_INLINE void move_from(OneOf& other) {
    __builtin_memcpy(bytes_, other.bytes_, sizeof bytes_);
    Parts::move(bytes_, other.bytes_, unsigned(other.index_));
    index_ = other.index_;
  }

 private:
  alignas(
      largest_of<alignof(Kept<Ts>)...>()) unsigned char bytes_[largest_of<sizeof(Kept<Ts>)...>()];
  std::conditional_t<(sizeof...(Ts) < 255), unsigned char, unsigned> index_;
};

}  // namespace detail

/// The result of each operand of a `join`.
template <class... Ts>
class Joined : detail::Outcomes<std::index_sequence_for<Ts...>, Ts...> {
  template <std::size_t I>
  using Type = mnx::nth_type<I, Ts...>;

 public:
  using Joined::Outcomes::Outcomes;

  template <std::size_t I>
  MN_INLINE Type<I>& get() & noexcept {
    return static_cast<detail::Outcome<I, Type<I>>&>(*this).kept.get();
  }
  template <std::size_t I>
  MN_INLINE const Type<I>& get() const& noexcept {
    return const_cast<Joined&>(*this).template get<I>();
  }
  template <std::size_t I>
  MN_INLINE Type<I>&& get() && noexcept {
    return static_cast<Type<I>&&>(get<I>());
  }
};

/// The result of the operand that won a `race`.
template <class... Ts>
class Raced : public detail::Managed<detail::OneOf<std::index_sequence_for<Ts...>, Ts...>>,
              detail::OneOf<std::index_sequence_for<Ts...>, Ts...>::obstacle {
  template <std::size_t I>
  using Type = mnx::nth_type<I, Ts...>;

 public:
  template <std::size_t I, class Value>
  MN_INLINE Raced(mnx::index<I>, Value&& value) {
    this->template hold<I>(MN_FORWARD(value));
  }

  template <std::size_t I>
  MN_INLINE Type<I>& get() & noexcept {
    return this->template held<I>();
  }
  template <std::size_t I>
  MN_INLINE const Type<I>& get() const& noexcept {
    return this->template held<I>();
  }
  template <std::size_t I>
  MN_INLINE Type<I>&& get() && noexcept {
    return static_cast<Type<I>&&>(get<I>());
  }
};

}  // namespace mn

namespace std {
template <class... Ts>
struct tuple_size<mn::Joined<Ts...>> : integral_constant<size_t, sizeof...(Ts)> {};
template <size_t I, class... Ts>
struct tuple_element<I, mn::Joined<Ts...>> {
  using type = mnx::nth_type<I, Ts...>;
};
}  // namespace std

#endif  // MN_MACHINE_OUTCOMES_H
