// Room for any machine that fits, with no heap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_ANY_H
#define MN_MACHINE_ANY_H
#pragma GCC system_header

#include <mn/machine/heap.h>

namespace mn {
namespace detail {

template <class T>
struct Operations {
  Progress (*step)(void*, MachineOwner*);
  bool (*done)(void*);
  bool (*waiting)(void*);
  void (*detach)(void*);
  Kept<T>* (*kept)(void*);
  void (*end)(void*);
  void (*move)(void* to, void* from);
  void (*copy)(void* to, const void* from);
};

template <class M, bool Copies>
struct OperationsOn {
  using T = typename M::value_type;

  static MN_INLINE M& at(void* bytes) noexcept { return *static_cast<M*>(bytes); }
  MN_DEVICE static Progress step(void* m, MachineOwner* owner) {
    M& held = at(m);  // A debugger learns the type from this variable.
    return held.step(owner);
  }
  MN_DEVICE static bool done(void* m) { return at(m).done(); }
  MN_DEVICE static bool waiting(void* m) { return at(m).waiting(); }
  MN_DEVICE static void detach(void* m) { at(m).detach(); }
  MN_DEVICE static Kept<T>* kept(void* m) { return at(m).kept(); }
  MN_DEVICE static void end(void* m) { at(m).~M(); }
  MN_DEVICE static void move(void* to, void* from) { ::new (to) M(static_cast<M&&>(at(from))); }
  MN_DEVICE static void copy(void* to, const void* from) {
    copy_if(mnx::flag<Copies>(), to, *static_cast<const M*>(from));
  }
  static MN_INLINE void copy_if(mnx::flag<true>, void* to, const M& from) { ::new (to) M(from); }
  static MN_INLINE void copy_if(mnx::flag<false>, void*, const M&) noexcept {}

  static MN_INLINE const Operations<T>* table() noexcept {
    static constexpr Operations<T> all = {&step, &done, &waiting, &detach,
                                          &kept, &end,  &move,    &copy};
    return &all;
  }
};

struct ItIsAnAnyMachine;

template <class T, std::size_t Bytes, bool Copies>
class AnyCore {
 public:
  // One that can be copied awaits no standard awaiter.
  static constexpr bool may_suspend = true, may_wait = !Copies, relocatable = Copies;
  static constexpr std::size_t weight = mnx::call_weight;
  static constexpr bool copies_trivially = false, ends_trivially = false, moves_quietly = true;
  using obstacle = CopyableIf<Copies, ItIsAnAnyMachine>;

  /// Whether it holds a machine.
  MN_INLINE explicit operator bool() const noexcept { return operations_ != nullptr; }
  MN_INLINE bool done() const noexcept { return !operations_ || operations_->done(held()); }
  MN_INLINE bool waiting() const noexcept { return operations_ && operations_->waiting(held()); }

  MN_INLINE Progress step(MachineOwner* owner, bool = true) {
    return operations_ ? operations_->step(held(), owner) : Progress::finished;
  }
  MN_INLINE void detach() noexcept {
    if (operations_) operations_->detach(held());
  }
  MN_INLINE Kept<T>* kept() noexcept { return operations_ ? operations_->kept(held()) : nullptr; }

 protected:
  template <class Source>
  MN_INLINE void hold(Source&& machine) {
    using M = mnx::bare<Source>;
    // What stands for a machine in the parse has another size.
#if !defined(__movenext__) && !defined(MN_EDITOR)
    static_assert(sizeof(M) <= Bytes || std::is_base_of<OnHeap<T>, M>::value,
                  "this machine does not fit; give the AnyMachine more bytes");
    static_assert(alignof(M) <= alignof(AnyCore), "this machine is too aligned for an AnyMachine");
#endif
    ::new (held()) M(MN_FORWARD(machine));
    operations_ = OperationsOn<M, Copies>::table();
  }

  MN_INLINE void clear() noexcept { operations_ = nullptr; }
  MN_INLINE void reset() noexcept {
    if (operations_) operations_->end(held());
    clear();
  }
  MN_INLINE void copy_from(const AnyCore& other) {
    if (other.operations_) other.operations_->copy(held(), other.held());
    operations_ = other.operations_;
  }
  MN_INLINE void move_from(AnyCore& other) {
    if (other.operations_) other.operations_->move(held(), other.held());
    operations_ = other.operations_;
    other.reset();
  }

 private:
  MN_INLINE void* held() const noexcept { return const_cast<unsigned char*>(bytes_); }

  alignas(std::max_align_t) unsigned char bytes_[larger(Bytes, sizeof(void*))];
  const Operations<T>* operations_ = nullptr;
};

template <class Derived, class T, std::size_t Bytes, bool Copies>
class Any : public Managed<AnyCore<T, Bytes, Copies>>,
            public MachineInterface<Derived, T>,
            AnyCore<T, Bytes, Copies>::obstacle {};

template <class Holder, class T, class M>
using IfHolds = std::enable_if_t<is_machine<M> && !std::is_same<mnx::bare<M>, Holder>::value &&
                                     std::is_same<typename mnx::bare<M>::value_type, T>::value,
                                 int>;

}  // namespace detail

/// Holds any machine of at most `Bytes` bytes whose result is a `T`.
template <class T, std::size_t Bytes>
class AnyMachine final : public detail::Any<AnyMachine<T, Bytes>, T, Bytes, false> {
 public:
  /// Holds none, and is `done()`.
  AnyMachine() = default;

  template <class M, detail::IfHolds<AnyMachine, T, M> = 0>
  MN_INLINE AnyMachine(M&& machine) {
    this->hold(MN_FORWARD(machine));
  }
};

/// The same, for machines that can be copied.
template <class T, std::size_t Bytes>
class AnyCopyableMachine final : public detail::Any<AnyCopyableMachine<T, Bytes>, T, Bytes, true> {
 public:
  AnyCopyableMachine() = default;

  template <class M, detail::IfHolds<AnyCopyableMachine, T, M> = 0>
  MN_INLINE AnyCopyableMachine(M&& machine) {
    this->hold(MN_FORWARD(machine));
  }
};

}  // namespace mn

#endif  // MN_MACHINE_ANY_H
