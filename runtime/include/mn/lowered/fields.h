// What a machine that is a value knows of its fields, so as to copy and move them. Only those that
// may need more than a copy of their bytes are listed:
//
//   struct fields {
//     struct variable { struct text {}; };
//     using mn_list = mnx::field_list<64, MN_FIELD(machine, text, variable::text, 1, 3)>;
//   };
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_FIELDS_H
#define MN_LOWERED_FIELDS_H
#pragma GCC system_header

#include <mn/lowered/expressions.h>
#include <mn/lowered/packs.h>
#include <mn/lowered/polled.h>
#include <mn/lowered/shapes.h>

// `member` is alive from the state `first` to the state `last`. `name` is a class for errors to
// show.
#define MN_FIELD(machine, member, name, first, last) \
  ::mnx::field<decltype(machine::member), __builtin_offsetof(machine, member), name, first, last>
#define MN_PARAMETER(machine, member, name)                                                       \
  ::mnx::field<::mnx::slot<decltype(machine::member)>, __builtin_offsetof(machine, member), name, \
               0, ~0u>

namespace mnx {

using mn::detail::all_of;
using mn::detail::any_of;
using mn::detail::InOrder;

// What is true of no field at all. `contents<Storage, Name>` says the same of one.
struct no_contents {
  static constexpr bool copies_trivially = true, ends_trivially = true, moves_quietly = true;
  static constexpr bool relocatable = true, may_suspend = false, may_wait = false;
  static constexpr std::size_t weight = 0;
  using obstacle = mn::detail::Copyable;

  // These two are called once the bytes have been copied.
  static MN_INLINE void copy(void*, const void*) noexcept {}
  static MN_INLINE void move(void*, void*) noexcept {}
  static MN_INLINE void end(void*) noexcept {}
  static MN_INLINE bool waiting(const void*) noexcept { return false; }
  static MN_INLINE void detach(void*) noexcept {}
};

// The same of several.
template <class... Parts>
struct all_contents {
  static constexpr bool copies_trivially = all_of<Parts::copies_trivially...>;
  static constexpr bool ends_trivially = all_of<Parts::ends_trivially...>;
  static constexpr bool moves_quietly = all_of<Parts::moves_quietly...>;
  static constexpr bool relocatable = all_of<Parts::relocatable...>;
  static constexpr bool may_suspend = any_of<Parts::may_suspend...>;
  static constexpr bool may_wait = any_of<Parts::may_wait...>;
  static constexpr std::size_t weight = mn::detail::sum_of<Parts::weight...>();
  using obstacle = mn::detail::FirstObstacle<typename Parts::obstacle...>;

  // `Extra` is what each part's functions take after the addresses.
  template <class... Extra>
  static MN_INLINE void copy(void* to, const void* from, Extra... extra) {
    unfinished<Extra...> undo{to, 0, {Extra(extra)...}};
    InOrder{(Parts::copy(to, from, extra...), ++undo.made)...};
    undo.made = 0;
  }
  template <class... Extra>
  static MN_INLINE void move(void* to, void* from, Extra... extra) {
    unfinished<Extra...> undo{to, 0, {Extra(extra)...}};
    InOrder{(Parts::move(to, from, extra...), ++undo.made)...};
    undo.made = 0;
  }
  template <class... Extra>
  static MN_INLINE void end(void* at, Extra... extra) noexcept {
    if (!ends_trivially) end_first(sizeof...(Parts), at, extra...);
  }
  template <class... Extra>
  static MN_INLINE bool waiting(const void* at, Extra... extra) noexcept {
    bool any = false;
    InOrder{any = any || Parts::waiting(at, extra...)...};
    return any;
  }
  template <class... Extra>
  static MN_INLINE void detach(void* at, Extra... extra) noexcept {
    InOrder{(Parts::detach(at, extra...), 0)...};
  }

 private:
  template <class... Extra>
  MN_DEVICE static void end_first(std::size_t count, void* at, Extra... extra) noexcept {
    while (count--) {
      std::size_t position = 0;
      InOrder{(position++ == count ? Parts::end(at, extra...) : void(), 0)...};
    }
  }

  template <class... Extra>
  struct unfinished {
    MN_INLINE ~unfinished() {
      if (made) extra.apply([this](Extra... each) { end_first(made, at, each...); });
    }
    void* at;
    std::size_t made;
    pack<Extra...> extra;
  };
};

template <class T, class Name>
struct object_contents : no_contents {
  static constexpr bool copies_trivially = mn::detail::copies_as_bytes<box<T>>;
  static constexpr bool ends_trivially = std::is_trivially_destructible<T>::value;
  static constexpr bool relocatable = std::is_move_constructible<box<T>>::value;
  static constexpr bool moves_quietly =
      !relocatable || std::is_nothrow_move_constructible<box<T>>::value;
  using obstacle = mn::detail::CopyableIf<std::is_copy_constructible<box<T>>::value,
                                          mn::detail::ItsTypeCannotBeCopied<Name, T>>;

  static MN_INLINE void copy(void* to, const void* from) {
    make(flag<!copies_trivially>(), to, *static_cast<const box<T>*>(from));
  }
  static MN_INLINE void move(void* to, void* from) {
    make(flag<!copies_trivially && relocatable>(), to,
         static_cast<box<T>&&>(*static_cast<box<T>*>(from)));
  }
  static MN_INLINE void end(void* at) noexcept { end(flag<!ends_trivially && relocatable>(), at); }

 private:
  template <class Source>
  static MN_INLINE void make(flag<true>, void* to, Source&& from) {
    ::new (to) box<T>(MN_FORWARD(from));
  }
  static MN_INLINE void make(flag<false>, void*, const box<T>&) noexcept {}
  static MN_INLINE void end(flag<true>, void* at) noexcept { static_cast<box<T>*>(at)->~box(); }
  static MN_INLINE void end(flag<false>, void*) noexcept {}
};

// A machine, a sequence or an await's field says what it allows.
template <class T, class Name>
struct machine_contents : object_contents<T, Name> {
  static constexpr bool relocatable = T::relocatable;
  static constexpr bool copies_trivially =
      relocatable && object_contents<T, Name>::copies_trivially;
  static constexpr std::size_t weight = T::weight;
  using obstacle = typename T::obstacle;
};
template <class T, class Name, bool = T::may_wait>
struct await_contents : machine_contents<T, Name> {
  static constexpr bool may_suspend = T::may_suspend;
};
template <class T, class Name>
struct await_contents<T, Name, true> : machine_contents<T, Name> {
  static constexpr bool may_suspend = true, may_wait = true;

  static MN_INLINE bool waiting(const void* at) noexcept {
    return static_cast<const T*>(at)->waiting();
  }
  static MN_INLINE void detach(void* at) noexcept { static_cast<T*>(at)->detach(); }
};
// Such a field is never moved, and asking whether it could be may be an error.
template <class T, class Name>
struct pinned_await_contents : no_contents {
  static constexpr bool copies_trivially = false, ends_trivially = false;
  static constexpr bool relocatable = false, may_suspend = true, may_wait = true;
  static constexpr std::size_t weight = T::weight;
  using obstacle = typename T::obstacle;

  static MN_INLINE bool waiting(const void* at) noexcept {
    return static_cast<const T*>(at)->waiting();
  }
  static MN_INLINE void detach(void* at) noexcept { static_cast<T*>(at)->detach(); }
};

template <class Storage, class Name>
struct contents : no_contents {};

template <class T, class Name>
struct contents<slot<T>, Name>
    : std::conditional_t<std::is_reference<T>::value || std::is_void<T>::value, no_contents,
                         std::conditional_t<mn::detail::is_machine<T> || mn::detail::is_sequence<T>,
                                            machine_contents<std::remove_cv_t<T>, Name>,
                                            object_contents<std::remove_cv_t<T>, Name>>> {};

#if defined(__cpp_exceptions) && MN_HAS_LIBRARY
// A machine that has been moved from is still ended inside its handler, which needs the exception.
template <class Name>
struct contents<slot<std::exception_ptr>, Name> : object_contents<std::exception_ptr, Name> {
  static MN_INLINE void move(void* to, void* from) { contents::copy(to, from); }
};
#endif

template <class Operand, class Find, operand_kind Kind, class Name>
struct contents<slot<polled<Operand, Find, Kind>>, Name>
    : std::conditional_t<Kind == operand_kind::awaiter || Kind == operand_kind::direct,
                         pinned_await_contents<polled<Operand, Find, Kind>, Name>,
                         await_contents<polled<Operand, Find, Kind>, Name>> {};

template <class Reference, class Name>
struct contents<slot<named_machine<Reference>>, Name> : no_contents {
  static constexpr bool may_suspend = bare<Reference>::may_suspend;
};

// movenext has found a pointer that may lead into the machine.
template <class Reason>
struct pinned : no_contents {
  static constexpr bool copies_trivially = false, relocatable = false;
  using obstacle = mn::detail::CannotBeCopiedBecause<Reason>;
};

// An object that is half built.
template <class Name>
struct unfinished_contents : pinned<mn::detail::ItIsHalfBuilt<Name>> {
  static constexpr bool ends_trivially = false;
};
template <class T, class Name>
struct contents<part<T>, Name> : unfinished_contents<Name> {};
template <class Name>
struct contents<storage, Name> : unfinished_contents<Name> {};
template <class Name>
struct contents<slot<storage>, Name> : unfinished_contents<Name> {};

template <class Slot, class Name>
struct contents<maybe<Slot>, Name> : contents<Slot, Name> {
  using inner = contents<Slot, Name>;

  static MN_INLINE bool filled(const void* at) noexcept {
    return static_cast<const maybe<Slot>*>(at)->filled;
  }
  static MN_INLINE void copy(void* to, const void* from) {
    if (filled(from)) inner::copy(to, from);
  }
  static MN_INLINE void move(void* to, void* from) {
    if (filled(from)) inner::move(to, from);
  }
  static MN_INLINE void end(void* at) noexcept {
    if (filled(at)) inner::end(at);
  }
  static MN_INLINE bool waiting(const void* at) noexcept {
    return filled(at) && inner::waiting(at);
  }
  static MN_INLINE void detach(void* at) noexcept {
    if (filled(at)) inner::detach(at);
  }
};

// The contents of the base `Part` of a `Whole`.
template <class Whole, class Part, class Inner>
struct base_contents : Inner {
  static MN_INLINE void* in(const void* whole) noexcept {
    return static_cast<Part*>(static_cast<Whole*>(const_cast<void*>(whole)));
  }
  static MN_INLINE void copy(void* to, const void* from) { Inner::copy(in(to), in(from)); }
  static MN_INLINE void move(void* to, void* from) { Inner::move(in(to), in(from)); }
  static MN_INLINE void end(void* at) noexcept { Inner::end(in(at)); }
  static MN_INLINE bool waiting(const void* at) noexcept { return Inner::waiting(in(at)); }
  static MN_INLINE void detach(void* at) noexcept { Inner::detach(in(at)); }
};

template <class Types, std::size_t... I, class Name>
struct contents<element_slots<Types, std::index_sequence<I...>>, Name>
    : all_contents<base_contents<element_slots<Types, std::index_sequence<I...>>,
                                 element_slot<I, slot<element<Types, index<I>>>>,
                                 contents<maybe<slot<element<Types, index<I>>>>, Name>>...> {};

template <class Indices, class Name, class... Ts>
struct pack_contents;
template <std::size_t... I, class Name, class... Ts>
struct pack_contents<std::index_sequence<I...>, Name, Ts...>
    : all_contents<base_contents<pack<Ts...>, item<I, Ts>, contents<slot<Ts>, Name>>...> {};
template <class... Ts, class Name>
struct contents<slot<pack<Ts...>>, Name>
    : pack_contents<std::index_sequence_for<Ts...>, Name, Ts...> {};

// The functions of a field take the machine's bytes and its state.
template <class Inner, std::size_t Offset, unsigned First, unsigned Last>
struct placed : Inner {
  static MN_INLINE bool alive(unsigned state) noexcept { return state - First <= Last - First; }
  static MN_INLINE void* in(const void* machine) noexcept {
    return static_cast<unsigned char*>(const_cast<void*>(machine)) + Offset;
  }

  static MN_INLINE void copy(void* to, const void* from, unsigned state) {
    if (alive(state)) Inner::copy(in(to), in(from));
  }
  static MN_INLINE void move(void* to, void* from, unsigned state) {
    if (alive(state)) Inner::move(in(to), in(from));
  }
  static MN_INLINE void end(void* at, unsigned state) noexcept {
    if (alive(state)) Inner::end(in(at));
  }
  static MN_INLINE bool waiting(const void* at, unsigned state) noexcept {
    return alive(state) && Inner::waiting(in(at));
  }
  static MN_INLINE void detach(void* at, unsigned state) noexcept {
    if (alive(state)) Inner::detach(in(at));
  }
};

template <class Storage, std::size_t Offset, class Name, unsigned First, unsigned Last>
using field = placed<contents<Storage, Name>, Offset, First, Last>;

// The function has a yield, or awaits next_step().
struct pauses : placed<no_contents, 0, 0, 0> {
  static constexpr bool may_suspend = true;
};

template <class Reason, bool... Tests>
using pinned_if =
    placed<std::conditional_t<all_of<Tests...>, pinned<Reason>, no_contents>, 0, 0, 0>;
template <class Holder, class Target, bool... Tests>
using may_point_into = pinned_if<mn::detail::MayPointInto<Holder, Target>, Tests...>;
template <class Target, bool... Tests>
using address_is_stored = pinned_if<mn::detail::ItsAddressIsStoredElsewhere<Target>, Tests...>;

// `Weight` is that of the function's own code.
template <std::size_t Weight, class... Fields>
struct field_list {
  template <class... More>
  using with = all_contents<Fields..., More...>;
  static constexpr std::size_t weight = Weight + with<>::weight;
};

}  // namespace mnx

#endif  // MN_LOWERED_FIELDS_H
