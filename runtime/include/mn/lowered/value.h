// The call of an async function that returns a Machine or a Sequence. It gives the function's own
// struct, with no frame around it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_VALUE_H
#define MN_LOWERED_VALUE_H
#pragma GCC system_header

#include <mn/lowered/fields.h>
#include <mn/lowered/frame.h>
#include <mn/lowered/sequence_loops.h>

namespace mnx {

template <class Result>
using value_promise_for = stepping<typename Result::returning>;

// A template parameter that does what a return type did before it became `auto`.
template <class Result>
struct if_valid : type<int> {};

// A capture that cannot be copied, of a closure that is not used again.
template <class T>
MN_INLINE T&& surrendered(const T& capture) noexcept {
  return const_cast<T&&>(capture);
}

template <bool Parsed, bool Actual>
struct as_parsed : flag<Actual> {
  static_assert(Parsed == Actual,
                "movenext cannot know the size or the traits of a machine, and took the other "
                "branch here; ask for them in a plain function");
};

template <std::uint32_t Own, std::uint32_t... Seen>
MN_INLINE void assume_seen() noexcept {
  static_assert(any_of<(Own == Seen)...>,
                "movenext has not seen this instantiation, because the way to it asks for the size "
                "or the traits of a machine; instantiate it also in a function that does not");
}

// A heavier step is a function of its own, so that code grows no faster than the source.
constexpr std::size_t inlined_weight = 1500, call_weight = 10;

MN_DEVICE constexpr std::size_t rounded_up(std::size_t size, std::size_t alignment) noexcept {
  return (size + alignment - 1) / alignment * alignment;
}

// The bytes of a value: the machine, then the closure, then the result or the current element. A
// result that is only bytes takes the place of the fields or of the closure instead.
template <class T, class Promise, class Machine, class MoveNext>
struct value_layout {
  using kept = mn::detail::Kept<T>;
  static constexpr std::size_t state_end = end_of_state<Machine>;
  static constexpr std::size_t closure_at = rounded_up(state_end, alignof(MoveNext));
  static constexpr std::size_t closure_end =
      closure_at + (__is_empty(MoveNext) ? 0 : sizeof(MoveNext));
  static constexpr bool overlays = !Promise::yields && mn::detail::copies_as_bytes<kept>;
  static constexpr std::size_t kept_at =
      std::is_void<T>::value || (overlays && sizeof(kept) <= __builtin_offsetof(Machine, state))
          ? 0
          : rounded_up(overlays ? state_end : closure_end, alignof(kept));
  static constexpr std::size_t alignment =
      mn::detail::largest_of<alignof(Machine), alignof(MoveNext), alignof(kept)>();
  static constexpr std::size_t size =
      mn::detail::largest_of<sizeof(Machine), closure_end, kept_at + sizeof(kept)>();
};

// A misaligned member keeps x86-64 from returning a small machine packed into two registers. Clang
// would then read two neighbouring arguments with one load, which stalls behind their stores.
#pragma pack(push, 1)
struct returned_in_memory {
  char first;
  short second;
};
#pragma pack(pop)

struct its_captures;
struct its_result;

// Its name tells a debugger where the result is, and which fields are alive in each state.
template <std::size_t KeptAt, class List>
struct described {};

template <class T, class Promise, class Machine, class MoveNext, class Fields>
class value_core
    : described<value_layout<T, Promise, Machine, MoveNext>::kept_at, typename Fields::mn_list> {
  using layout = value_layout<T, Promise, Machine, MoveNext>;
  using State = decltype(Machine::state);
  using Kept = mn::detail::Kept<T>;
  using Copies = decltype(mnx::copies_in(static_cast<Machine*>(nullptr)));
  using list = typename Fields::mn_list;
  using result_field = placed<object_contents<Kept, its_result>, layout::kept_at, 1, ~0u>;
  using closure_field = placed<std::conditional_t<__is_empty(MoveNext), no_contents,
                                                  object_contents<MoveNext, its_captures>>,
                               layout::closure_at, 0, ~0u>;
  using all = typename list::template with<closure_field, result_field>;
  // What is alive before the end.
  using parts =
      std::conditional_t<Promise::yields, all, typename list::template with<closure_field>>;
  static constexpr bool is_inlined = list::weight <= inlined_weight;

 public:
  static constexpr bool may_suspend = all::may_suspend;
  static constexpr bool may_wait = all::may_wait, relocatable = parts::relocatable;
  static constexpr std::size_t weight = is_inlined ? list::weight : call_weight;
  static constexpr bool copies_trivially = all::copies_trivially;
  static constexpr bool ends_trivially = all::ends_trivially, moves_quietly = all::moves_quietly;
  using obstacle = typename all::obstacle;

  /// Whether it has returned or thrown.
  MN_INLINE bool done() const noexcept { return state() >= State(failed); }
  /// Whether a standard awaiter holds it.
  MN_INLINE bool waiting() const noexcept {
    return may_wait && !done() && parts::waiting(bytes_, unsigned(state()));
  }

  MN_INLINE Progress step(MachineOwner* owner) { return step(owner, true); }
  /// Only the `first` step of an await can find it finished, or not started.
  MN_INLINE Progress step(MachineOwner* owner, bool first) {
    const State at = state();
    if (first) {
      if (__builtin_expect(at >= State(failed), 0)) return Progress::finished;
    } else if (at == 0) {
      __builtin_unreachable();
    }
    return step_from(at, owner, flag<is_inlined>());
  }
  MN_INLINE void detach() noexcept {
    if (may_wait && !done()) parts::detach(bytes_, unsigned(state()));
  }
  MN_INLINE Kept& element() noexcept { return room().get(); }
  MN_INLINE Kept* kept() noexcept { return has_kept(state()) ? &element() : nullptr; }

 protected:
  template <class... Arguments>
  MN_INLINE void start(MoveNext& move_next, Arguments&&... arguments) {
    clear();
    ::new (static_cast<void*>(bytes_)) Copies{MN_FORWARD(arguments)...};
    if (!__is_empty(MoveNext)) ::new (closure()) MoveNext(move_next);
    machine().state = 0;
  }

  MN_INLINE void clear() noexcept { machine().state = State(failed); }
  MN_INLINE void reset() noexcept {
    if (ends_trivially) return clear();
    const State at = state();
    if (has_kept(at)) room().end();
    if (at != 0 && at < State(failed)) unwind();
    if (at < State(failed)) end_parameters();
    clear();
  }

  MN_INLINE void copy_from(const value_core& other) {
    const State at = take_bytes(other);
    if (!other.done()) parts::copy(bytes_, other.bytes_, unsigned(at));
    if (at == State(finished)) result_field::copy(bytes_, other.bytes_, 1);
    machine().state = at;
  }
  MN_INLINE void move_from(value_core& other) {
    if (!relocatable && other.state() != 0 && !other.done()) {
      mn::detail::stop("a machine that is not relocatable was moved after it had started");
    }
    const State at = take_bytes(other);
    if (!other.done()) parts::move(bytes_, other.bytes_, relocatable ? unsigned(at) : 0u);
    if (at == State(finished)) result_field::move(bytes_, other.bytes_, 1);
    machine().state = at;
    other.reset();
  }

 private:
  MN_INLINE Machine& machine() noexcept {
    return *static_cast<Machine*>(static_cast<void*>(bytes_));
  }
  MN_INLINE State state() const noexcept { return const_cast<value_core*>(this)->machine().state; }
  MN_INLINE void* closure() noexcept {
    return bytes_ + (__is_empty(MoveNext) ? 0 : layout::closure_at);
  }
  MN_INLINE slot<Kept>& room() noexcept {
    return *static_cast<slot<Kept>*>(static_cast<void*>(bytes_ + layout::kept_at));
  }
  static MN_INLINE bool has_kept(State at) noexcept {
    return Promise::yields ? at != 0 && at < State(failed) : at == State(finished);
  }

  MN_INLINE void end_parameters() {
    end_copies(std::is_trivially_destructible<Copies>());
    closure_field::end(bytes_, 0);
  }
  MN_INLINE void end_copies(flag<false>) { mnx::end_copies<Copies>(bytes_); }
  // With no parameters, GCC would take the destructor to end the state's first byte.
  MN_INLINE void end_copies(flag<true>) noexcept {}

  MN_INLINE State take_bytes(const value_core& other) noexcept {
    __builtin_memcpy(bytes_, other.bytes_, sizeof bytes_);
    clear();
    return other.state();
  }

  MN_INLINE void run(Promise& promise, mnx::step& current) {
    decltype(mnx::body_of<MoveNext, Machine>(rank<1>())) body(*static_cast<MoveNext*>(closure()));
    body(machine(), promise, current);
  }

  // Finishes a machine that an exception leaves.
  struct failure {
    MN_INLINE ~failure() {
      if (!self) return;
      promise.empty();
      self->clear();
      self->end_parameters();
    }
    value_core* self;
    Promise& promise;
  };

  MN_DEVICE Progress step_from(State at, MachineOwner* owner, flag<false>) {
    return step_from(at, owner, flag<true>());
  }
  MN_INLINE Progress step_from(State at, MachineOwner* owner, flag<true>) {
    if (!may_suspend && at != 0) __builtin_unreachable();
    if (Promise::yields && at != 0) room().end();

    slot<Kept> early;  // The fields are still alive when the result is made.
    Promise promise(layout::overlays ? &early : &room(), owner);
    mnx::step current{at, false, false, false, nullptr, 0};
    failure undo{this, promise};
    run(promise, current);
    undo.self = nullptr;
    if (may_suspend && current.suspended) return may_wait ? promise.progress : Progress::ready;

    const bool has_result = std::is_void<T>::value || promise.filled;
    machine().state = has_result ? State(finished) : State(failed);
    end_parameters();
    if (!__is_empty(Kept) && has_result) place(early, flag<layout::overlays>());
    return Progress::finished;
  }
  MN_INLINE void place(slot<Kept>& early, flag<true>) noexcept { ::new (room()) Kept(early.get()); }
  MN_INLINE void place(slot<Kept>&, flag<false>) noexcept {}

  // Ends what is in scope at the suspension.
  MN_DEVICE void unwind() noexcept {
    Promise promise(&room(), nullptr);
    mnx::step current{state(), true, false, false, nullptr, 0};
    run(promise, current);
  }

  union {
    alignas(layout::alignment) unsigned char bytes_[layout::size];
    std::conditional_t<(layout::size >= 8), returned_in_memory, char> unused_;
  };
};

template <class T>
type<T> value_of(mn::detail::Destination<T>*);
template <class Promise>
using value_type_of = typename decltype(mnx::value_of(static_cast<Promise*>(nullptr)))::is;

// What such a function returns.
template <class Promise, class Machine, class MoveNext, class Fields>
class machine_value final
    : public mn::detail::Managed<
          value_core<value_type_of<Promise>, Promise, Machine, MoveNext, Fields>>,
      public std::conditional_t<
          Promise::yields,
          mn::detail::SequenceInterface<machine_value<Promise, Machine, MoveNext, Fields>,
                                        value_type_of<Promise>>,
          mn::detail::MachineInterface<machine_value<Promise, Machine, MoveNext, Fields>,
                                       value_type_of<Promise>>>,
      value_core<value_type_of<Promise>, Promise, Machine, MoveNext, Fields>::obstacle {
 public:
  template <class... Arguments>
  MN_INLINE machine_value(mn::detail::InPlace, MoveNext& move_next, Arguments&&... arguments) {
    this->start(move_next, MN_FORWARD(arguments)...);
  }
};

template <class Promise, class Machine, class Fields, class MoveNext, class... Arguments>
MN_INLINE machine_value<Promise, Machine, MoveNext, Fields> start_value(MoveNext& move_next,
                                                                        Arguments&&... arguments) {
  return {mn::detail::InPlace(), move_next, MN_FORWARD(arguments)...};
}

}  // namespace mnx

#endif  // MN_LOWERED_VALUE_H
