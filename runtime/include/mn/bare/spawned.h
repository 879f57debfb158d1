// A machine that the scheduler runs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_SPAWNED_H
#define MN_BARE_SPAWNED_H

#include <mn/bare/nodiscard.h>
#include <mn/bare/notice.h>
#include <mn/machine/join.h>

namespace mn {
namespace bare {
namespace detail {

/// All that the scheduler keeps for a machine, which is `Derived::machine()`: two words.
template <class Derived>
class Runner : public Notice {
 protected:
  ~Runner() = default;

 private:
  bool wake() noexcept final {
    post();
    return false;
  }
  bool is_due() final { return !static_cast<Derived&>(*this).machine().done(); }
  void run() final {
    if (static_cast<Derived&>(*this).machine().step(this) == mn::detail::Progress::ready) post();
  }
};

/// Runs a machine that is a static of its own. There is one of these for each type, and for each
/// position in a call of `spawn`.
template <class M, std::size_t Position>
class StaticRunner final : public Runner<StaticRunner<M, Position>> {
 public:
  static void start(M& machine) noexcept {
    if (only.machine_ && only.machine_ != &machine && !only.machine_->done()) {
      mn::detail::stop(
          "two machines of one type were spawned by name; write spawn(a, b), or "
          "'auto a = scheduler.spawn(f())'");
    }
    only.machine_ = &machine;
    only.post();
  }
  M& machine() noexcept { return *machine_; }

 private:
  static StaticRunner only;

  M* machine_ = nullptr;
};
template <class M, std::size_t Position>
StaticRunner<M, Position> StaticRunner<M, Position>::only;

}  // namespace detail

/// What `Scheduler::spawn` gives: a machine, and its place in the scheduler's queue. Destroying it
/// stops the machine, and runs the destructors of its locals.
template <class M>
class MN_BARE_NODISCARD Spawned final : public detail::Runner<Spawned<M>> {
 public:
  explicit Spawned(M&& machine) : machine_(std::move(machine)) { this->post(); }
  /// These follow the rules for moving a machine.
  Spawned(Spawned&& other) : Spawned(std::move(other.machine_)) { Spawned::withdraw(&other); }
  Spawned& operator=(Spawned&& other) {
    machine_ = std::move(other.machine_);
    Spawned::withdraw(&other);
    this->post();
    return *this;
  }

  bool done() const noexcept { return machine_.done(); }
  bool waiting() const noexcept { return machine_.waiting(); }
  decltype(auto) result() noexcept { return machine_.result(); }
  M& machine() noexcept { return machine_; }

 private:
  M machine_;
};

}  // namespace bare
}  // namespace mn

#endif  // MN_BARE_SPAWNED_H
