// What one await keeps: the temporaries of its operand, the operand, and the result of each implied
// call. Each part derives from those that are made before it, and ends them after itself.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_AWAIT_PARTS_H
#define MN_LOWERED_AWAIT_PARTS_H
#pragma GCC system_header

#include <mn/lowered/slot.h>

namespace mnx {

template <class Part>
constexpr bool ends_quietly = noexcept(std::declval<Part&>().end());

// Where nothing needs to be ended, a compiler is spared the cleanups.
template <class Part>
struct needs_end : flag<Part::has_destructor> {};
template <class T>
struct needs_end<slot<T>> : flag<!std::is_trivially_destructible<T>::value> {};

// Ends a part when it goes, unless it has let go of it.
template <class Part, bool = needs_end<Part>::value>
struct ending {
  MN_INLINE ~ending() noexcept(ends_quietly<Part>) {
    if (part) part->end();
  }

  Part* part;
};
template <class Part>
struct ending<Part, false> {
  Part* part;
};

#define MN_PART(Slot, name)                                                                 \
  MN_INLINE void end() noexcept(ends_quietly<Slot> && ends_quietly<Earlier>) {              \
    ending<Earlier> rest{this};                                                             \
    name.end();                                                                             \
  }                                                                                         \
  static constexpr bool has_destructor = needs_end<Slot>::value || Earlier::has_destructor; \
  Slot name

struct no_part {
  static constexpr bool has_destructor = false;
  MN_INLINE void end() noexcept {}
};

// Thresholds::AwaitTemporaries counts these.
template <class Earlier, class T, int Number>
struct temporary_part;
#define MN_TEMPORARY_PART(number)                       \
  template <class Earlier, class T>                     \
  struct temporary_part<Earlier, T, number> : Earlier { \
    MN_PART(slot<T>, temp_##number);                    \
  }
MN_TEMPORARY_PART(1);
MN_TEMPORARY_PART(2);
MN_TEMPORARY_PART(3);
MN_TEMPORARY_PART(4);
MN_TEMPORARY_PART(5);
MN_TEMPORARY_PART(6);
#undef MN_TEMPORARY_PART

template <class Earlier, int Number, class... Temporaries>
struct temporary_parts : type<Earlier> {};
template <class Earlier, int Number, class T, class... More>
struct temporary_parts<Earlier, Number, T, More...>
    : temporary_parts<temporary_part<Earlier, T, Number>, Number + 1, More...> {};

// Whether a pointer to X comes of making a T: from a new-expression, or from a slot that checks.
template <class X, class T>
constexpr bool makes = std::is_same<bare<X>, bare<std::remove_extent_t<T>>>::value ||
                       std::is_same<X, box<T>>::value || std::is_same<X, void>::value;
#define MN_CHECK_TYPE(...) \
  static_assert(__VA_ARGS__, "your compiler gives this value another type than movenext did")

// Stands for a part that has been made, and ends it if a later one throws.
template <class Slot, class T>
struct made : ending<Slot> {
  template <class X>
  MN_INLINE made(X* object) noexcept
      : ending<Slot>{
            static_cast<Slot*>(const_cast<void*>(static_cast<const volatile void*>(object)))} {
    MN_CHECK_TYPE(makes<X, T>);
  }
};

template <class Earlier, class Slot, class T>
struct kept_operand : Earlier {
  using operand_type = T&&;
  using source = T&&;
  using given = made<Slot, T>;
  static constexpr bool is_kept = true;

  MN_INLINE operator void*() noexcept { return operand.bytes; }
  MN_INLINE T& get() noexcept { return operand.get(); }

  template <class X>
  MN_INLINE source accept(X*) noexcept {
    MN_CHECK_TYPE(makes<X, T>);
    return operand.take();
  }
  MN_INLINE source accept(given& last) noexcept { return last.part = nullptr, operand.take(); }
  template <class... Site>
  static MN_INLINE source make(void*, source value, Site...) noexcept {
    return MN_FORWARD(value);
  }

  MN_PART(Slot, operand);
};

// A reference is only passed on. A template that may have one says `box<T>`, to get room for it.
template <class Earlier, class Reference>
struct passed_operand : Earlier {
  using operand_type = Reference;
  using source = Reference;
  struct given {
    template <class X>
    MN_INLINE given(X&& object) noexcept : held(accept(MN_FORWARD(object))) {}

    Reference held;
  };
  static constexpr bool is_kept = false;

  template <class X>
  static MN_INLINE source accept(X&& object) noexcept {
    MN_CHECK_TYPE(std::is_same<X&&, Reference>::value);
    return MN_FORWARD(object);
  }
  static MN_INLINE source accept(given& last) noexcept { return static_cast<source>(last.held); }
  template <class... Site>
  static MN_INLINE source make(void*, source value, Site...) noexcept {
    return MN_FORWARD(value);
  }
};
#undef MN_CHECK_TYPE

// An operand whose frame may lie in a room. It and the results would only destroy that frame, so
// the room does that in their place if it can.
template <class T, class Room>
struct housed;
template <class Parts, class Earlier, class T, class Room>
struct room_part : Parts {
  MN_INLINE void end() noexcept(ends_quietly<Parts>) {
    room.template end_for<T>() ? Earlier::end() : Parts::end();
  }

  Room room;
};
template <class Parts, class Earlier, class Operand>
struct to_room : type<Parts> {};
template <class Parts, class Earlier, class T, class Room>
struct to_room<Parts, Earlier, housed<T, Room>> : type<room_part<Parts, Earlier, T, Room>> {};

template <class Operand>
constexpr bool is_housed = false;
template <class T, class Room>
constexpr bool is_housed<housed<T, Room>> = true;

template <class Earlier, class T>
struct operand_part : type<kept_operand<Earlier, slot<T>, T>> {};
template <class Earlier, class T>
struct operand_part<Earlier, box<T>> : type<kept_operand<Earlier, slot<T>, T>> {};
template <class Earlier, class T, class Room>
struct operand_part<Earlier, housed<T, Room>> : operand_part<Earlier, T> {};
template <class Earlier, class T>
struct operand_part<Earlier, T&> : type<passed_operand<Earlier, T&>> {};
template <class Earlier, class T>
struct operand_part<Earlier, T&&> : type<passed_operand<Earlier, T&&>> {};

// Lets a new-expression with parentheses fill the slot of a reference too.
template <class Reference>
struct bound_box : box<Reference> {
  MN_INLINE explicit bound_box(Reference target) noexcept : box<Reference>{MN_FORWARD(target)} {}
};

// Keeps what `Call` makes of the part before.
template <class Earlier, class Call>
struct result_part : Earlier {
  using argument = typename Earlier::source;
  using result_type = decltype(Call::call(nullptr, std::declval<argument>()));
  using source = result_type&&;
  static constexpr bool is_kept = true;

  MN_INLINE result_type& get() noexcept { return result.get(); }

  template <class... Site>
  MN_INLINE source make(void* promise, typename Earlier::operand_type operand, Site... site) {
    using filling = std::conditional_t<std::is_reference<result_type>::value,
                                       bound_box<result_type>, result_type>;
    argument value = Earlier::make(promise, MN_FORWARD(operand), site...);
    ending<Earlier> undo{this};
    ::new (static_cast<void*>(result.bytes))
        filling(Call::call(promise, MN_FORWARD(value), site...));
    undo.part = nullptr;
    return result.take();
  }

  MN_PART(slot<result_type>, result);
};

#undef MN_PART

}  // namespace mnx

#endif  // MN_LOWERED_AWAIT_PARTS_H
