// What every machine and every sequence offers, however it is stored.
//
// The class that derives from these has:
//   Progress step(MachineOwner*)  runs to the next suspension
//   done(), waiting(), detach()
//   Kept<T>* kept()               the result, or the current element; null if there is none
//   may_suspend                   false if the first step always finishes it
//   may_wait                      false if a step never gives Progress::waiting
//   relocatable                   whether it may be moved once it has started
//   weight                        how much code a call of step() becomes
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_INTERFACE_H
#define MN_MACHINE_INTERFACE_H
#pragma GCC system_header

#include <mn/detail/co_await.h>
#include <mn/detail/stop.h>
#include <mn/lowered/features.h>
#include <mn/machine/driver.h>
#include <mn/machine/promises.h>

#if __has_include(<bits/stl_iterator_base_types.h>)
#include <bits/stl_iterator_base_types.h>  // <iterator> would bring in the streams.
#elif MN_HAS_LIBRARY
#include <iterator>
#endif

namespace mn {
namespace detail {

template <class Derived, class T>
class Stepped {
 public:
  using value_type = T;

  /// Runs to the next suspension. False once it has finished.
  MN_INLINE bool move_next() { return self().step(nullptr) != Progress::finished; }

 protected:
  MN_INLINE Derived& self() const noexcept {
    return static_cast<Derived&>(const_cast<Stepped&>(*this));
  }
  MN_INLINE Kept<T>& value(const char* otherwise) const noexcept {
    Kept<T>* const kept = self().kept();
    if (!kept) detail::stop(otherwise);
    return *kept;
  }
};

template <class Derived, class T>
class MachineInterface : public Stepped<Derived, T> {
 public:
  MN_INLINE std::add_lvalue_reference_t<T> result() noexcept { return outcome().get(); }
  MN_INLINE std::add_lvalue_reference_t<std::conditional_t<std::is_void<T>::value, T, const T>>
  result() const noexcept {
    return outcome().get();
  }
  /// Moves the result out.
  MN_INLINE T take_result() { return outcome().take(); }

  auto MN_OPERATOR_CO_AWAIT() & { return Driver<Derived&>(this->self()); }
  auto MN_OPERATOR_CO_AWAIT() && { return Driver<Derived&&>(this->self()); }
#ifdef __movenext__
  // The parse has the operator even where the compiler has not.
  template <class Self = Derived>
  auto MN_CO_AWAIT() & {
    return Driver<Self&>(this->self());
  }
  template <class Self = Derived>
  auto MN_CO_AWAIT() && {
    return Driver<Self&&>(this->self());
  }
#elif defined(MN_EDITOR)
  T await_resume();
#endif

 private:
  MN_INLINE Kept<T>& outcome() const noexcept {
    return this->value(this->self().done()
                           ? "result() was called on a machine that ended without a value"
                           : "result() was called on a machine that has not finished");
  }
};

template <class Sequence>
class SequenceIterator {
  using T = typename Sequence::value_type;

 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = mnx::bare<T>;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using pointer = std::remove_reference_t<T>*;

  /// What `*it++` reads.
  struct Previous {
    MN_INLINE T& operator*() noexcept { return element.get(); }
    Kept<T> element;
  };

  SequenceIterator() = default;
  MN_INLINE explicit SequenceIterator(Sequence* sequence) noexcept : sequence_(sequence) {}

  MN_INLINE reference operator*() const noexcept { return sequence_->element().get(); }
  MN_INLINE pointer operator->() const noexcept { return __builtin_addressof(**this); }
  MN_INLINE SequenceIterator& operator++() {
    sequence_->step(nullptr);
    return *this;
  }
  MN_INLINE Previous operator++(int) {
    Previous previous{static_cast<Kept<T>&&>(sequence_->element())};
    ++*this;
    return previous;
  }

  MN_INLINE bool operator==(const SequenceIterator& other) const noexcept {
    return at_end() == other.at_end();
  }
  MN_INLINE bool operator!=(const SequenceIterator& other) const noexcept {
    return at_end() != other.at_end();
  }

 private:
  MN_INLINE bool at_end() const noexcept { return !sequence_ || sequence_->done(); }

  Sequence* sequence_ = nullptr;
};

/// The derived class also has `element()`, which is `*kept()`.
template <class Derived, class T>
class SequenceInterface : public Stepped<Derived, T> {
 public:
  /// What was yielded last.
  MN_INLINE T& current() noexcept {
    return this->value("current() was called on a sequence that is not at an element").get();
  }

  /// Starts the sequence, unless it has been started.
  MN_INLINE SequenceIterator<Derived> begin() {
    if (!this->self().kept()) this->move_next();
    return SequenceIterator<Derived>(&this->self());
  }
  MN_INLINE SequenceIterator<Derived> end() noexcept { return {}; }
};

template <class Derived, class T>
mnx::flag<true> derives_from_machine(const MachineInterface<Derived, T>*);
mnx::flag<false> derives_from_machine(const volatile void*);
template <class Derived, class T>
mnx::flag<true> derives_from_sequence(const SequenceInterface<Derived, T>*);
mnx::flag<false> derives_from_sequence(const volatile void*);

template <class T>
using Pointer = std::conditional_t<std::is_class<mnx::bare<T>>::value, mnx::bare<T>, void>*;
template <class T>
constexpr bool is_machine = decltype(detail::derives_from_machine(Pointer<T>()))::value;
template <class T>
constexpr bool is_sequence = decltype(detail::derives_from_sequence(Pointer<T>()))::value;

template <class T, bool = is_machine<T> || is_sequence<T>>
struct Relocatable : mnx::flag<std::is_move_constructible<T>::value> {};
template <class T>
struct Relocatable<T, true> : mnx::flag<mnx::bare<T>::relocatable> {};

}  // namespace detail

/// Whether a machine may be moved once it has started.
template <class M>
constexpr bool is_relocatable = detail::Relocatable<M>::value;

}  // namespace mn

#endif  // MN_MACHINE_INTERFACE_H
