// A machine as a compiler's own coroutine. It polls its awaits as a lowered one does.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_MACHINE_HEAP_H
#define MN_MACHINE_HEAP_H
#pragma GCC system_header

#include <mn/lowered/value.h>

#if MN_NATIVE_COROUTINES && !defined(__movenext__) && defined(__cpp_exceptions)
#define MN_PASSES_EXCEPTIONS 1
#else
#define MN_PASSES_EXCEPTIONS 0
#endif

namespace mn {
namespace detail {

/// The await at which a coroutine is suspended.
class Pending {
 public:
  /// Once this gives `finished`, the coroutine is resumed.
  virtual Progress poll(MachineOwner* owner) noexcept = 0;
  virtual bool waiting() const noexcept = 0;
  virtual void detach() noexcept = 0;

 protected:
  ~Pending() = default;
};

/// What outlives the frame, whose parameters end with the function.
struct HeapState {
  std::coroutine_handle<> frame;
  Pending* pending = nullptr;
  MachineOwner* owner = nullptr;
  Progress progress = Progress::ready;
};

#if MN_NATIVE_COROUTINES && !defined(__movenext__)
template <class Operand>
class HeapAwaiter final : Pending, mnx::needs_no_conversion<Operand&&> {
  using Polled = mnx::polled<Operand&&>;

 public:
  HeapAwaiter(Operand&& operand, HeapState& state) : field_{{MN_FORWARD(operand)}}, state_(state) {}

  bool await_ready() {
    state_.progress = field_.poll(true, state_.owner);
    return state_.progress == Progress::finished;
  }
  void await_suspend(std::coroutine_handle<>) noexcept { state_.pending = this; }
  decltype(auto) await_resume() {
#if MN_PASSES_EXCEPTIONS
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
#endif
    return field_.await_resume();
  }

 private:
  using Contents = mnx::contents<mnx::slot<Polled>, void>;

  Progress poll(MachineOwner* owner) noexcept override {
    MN_TRY { return field_.poll(false, owner); }
    MN_CATCH_ALL {
#if MN_PASSES_EXCEPTIONS
      error_ = std::current_exception();
#endif
    }
    return Progress::finished;
  }
  bool waiting() const noexcept override { return Contents::waiting(&field_); }
  void detach() noexcept override { Contents::detach(&field_); }

  Polled field_;
  HeapState& state_;
#if MN_PASSES_EXCEPTIONS
  std::exception_ptr error_;
#endif
};
#endif

template <class Base>
struct HeapPromise : Base {
  std::suspend_always initial_suspend() const noexcept { return {}; }
  std::suspend_always final_suspend() const noexcept { return {}; }
  void unhandled_exception() const { MN_RETHROW; }

#if MN_NATIVE_COROUTINES && !defined(__movenext__)
  template <class Operand>
  HeapAwaiter<Operand> await_transform(Operand&& operand) {
    return {MN_FORWARD(operand), *state};
  }
#endif

  HeapState* state;
};

template <class T>
class OnHeap {
 public:
  static constexpr bool may_suspend = true, may_wait = true, relocatable = true;
  static constexpr std::size_t weight = mnx::call_weight;

#if defined(MN_EDITOR) && !defined(__movenext__)
  using obstacle = Copyable;
  OnHeap() = default;
#else
  OnHeap(OnHeap&& other) noexcept : shared_(other.shared_) { other.shared_ = nullptr; }
  OnHeap& operator=(OnHeap&& other) noexcept {
    if (this != &other) {
      delete shared_;
      shared_ = other.shared_;
      other.shared_ = nullptr;
    }
    return *this;
  }
  ~OnHeap() { delete shared_; }
#ifdef __movenext__
  // Whether a machine can be copied is for the user's compiler to say.
  using obstacle = Copyable;
  OnHeap(const OnHeap& other) : shared_(other.shared_) {}
  OnHeap& operator=(const OnHeap&) { return *this; }
#else
  struct ItIsOnTheHeap;
  using obstacle = CannotBeCopiedBecause<ItIsOnTheHeap>;
#endif
#endif

  bool done() const noexcept { return !shared_ || !shared_->frame; }
  bool waiting() const noexcept {
    return !done() && shared_->pending && shared_->pending->waiting();
  }
  void detach() noexcept {
    if (!done() && shared_->pending) shared_->pending->detach();
  }
  Kept<T>& element() noexcept { return shared_->room.get(); }
  Kept<T>* kept() noexcept { return shared_ && shared_->filled ? &element() : nullptr; }

  Progress step(MachineOwner* owner, bool = true) {
    return done() ? Progress::finished : shared_->step(owner);
  }

 protected:
  template <class Promise>
  explicit OnHeap(Promise& promise) : shared_(new Shared) {
    shared_->frame = std::coroutine_handle<Promise>::from_promise(promise);
    shared_->destination = &promise;
    promise.state = shared_;
    promise.place = &shared_->room;
    promise.filled = false;
  }

 private:
  struct Shared : HeapState {
    ~Shared() {
      if (filled) room.end();
      if (frame) frame.destroy();
    }

    Progress step(MachineOwner* stepper) {
      if (pending) {
        const Progress polled = pending->poll(stepper);
        if (polled != Progress::finished) return polled;
        pending = nullptr;
      }
      destination->empty();
      filled = false;
      owner = stepper;
      progress = Progress::ready;

      struct Finish {
        ~Finish() {
          if (!returned) self.destination->empty();
          self.filled = self.destination->filled;
          if (returned && !self.frame.done()) return;
          const std::coroutine_handle<> ended = self.frame;
          self.frame = nullptr;
          ended.destroy();
        }
        Shared& self;
        bool returned;
      } finish{*this, false};
      frame.resume();
      finish.returned = true;
      return frame.done() ? Progress::finished : progress;
    }

    Destination<T>* destination = nullptr;
    mnx::slot<Kept<T>> room;
    bool filled = false;
  };

  Shared* shared_;
};

}  // namespace detail
}  // namespace mn

#undef MN_PASSES_EXCEPTIONS

#endif  // MN_MACHINE_HEAP_H
