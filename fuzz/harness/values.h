// Machines as values. A lowered one is replaced by a copy at random suspensions, and the copy's log
// must go on as that of the native one, which is never copied.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <mn/machine.h>

#ifdef NATIVE
#undef MN_ASYNC
#endif
#include "harness.h"

// Logs nothing while a machine is being replaced.
struct Cell {
  static bool& muted() {
    static bool is_muted = false;
    return is_muted;
  }
  static void log(const char* event, unsigned value) {
    if (!muted()) note(event, value);
  }

  explicit Cell(unsigned value) : held(new unsigned(value)) { log("Cell", value); }
  Cell(const Cell& other) : held(new unsigned(*other.held)), canary(other.canary) {}
  Cell& operator=(const Cell&) = delete;
  ~Cell() {
    log("end of Cell", *held);
    delete held;
  }
  unsigned& get() const { return canary.check(), *held; }

  unsigned* held;
  Canary canary;
};

template <class M>
void replace(M*& machine, std::true_type) {
  Cell::muted() = true;
  M* const copy = new M(*machine);
  *machine = *copy;
  *copy = static_cast<M&&>(*machine);
  delete machine;
  machine = copy;
  Cell::muted() = false;
}
template <class M>
void replace(M*& /*machine*/, std::false_type) {}

template <class M>
auto show(M& machine, int) -> decltype(void(machine.current())) {
  if (!machine.done()) note("element", machine.current().get());
}
template <class M>
void show(M& machine, long) {
  if (machine.done()) note("result", machine.result());
}

// With `IsSafe`, the grammar has put nothing in the way of a copy.
template <bool IsSafe, class M>
void play_value(M started) {
#ifndef NATIVE
  static_assert(!IsSafe || std::is_copy_constructible<M>::value, "it is safe to copy");
#endif
  struct Player {
    static void step(void* address) {
      M*& machine = static_cast<Player*>(address)->machine;
      if (flip()) replace(machine, std::is_copy_constructible<M>());
      if (machine->move_next()) schedule(&step, address);
      show(*machine, 0);
    }
    ~Player() { delete machine; }
    M* machine;
  } player{new M(static_cast<M&&>(started))};
  schedule(&Player::step, &player);
  play();
}
