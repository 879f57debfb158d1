// Code whose meaning is not in the text of its use: temporaries that only the compiler sees, and
// ways to tell a local from a field or a body from a lambda.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "awaiters.h"
#include "forms.h"

// Reads what it was lent when it resumes.
struct WaitWith : Wait {
  explicit WaitWith(const Logged& lent) : Wait(lent.get()), lent(lent) {}
  unsigned await_resume() const { return lent.get(); }
  const Logged& lent;
};

inline WaitWith nested_default(const Conversion& seen = view(9)) { return WaitWith(seen); }
inline WaitWith listed_default(std::initializer_list<Obj> all = {Obj(2)}) {
  return WaitWith(*all.begin());
}

struct Implicit : Logged {
  Implicit(unsigned value, const Obj& extra = Obj(3)) : Logged("Implicit", value), extra(extra) {}
  const Obj& extra;
};
inline WaitWith wait_for_extra(const Implicit& made) { return WaitWith(made.extra); }

// Clang ends this temporary with the member, and GCC with the full expression.
struct Initialized {
  unsigned first;
  unsigned second = Quiet(4).get();
};

// Is awaited through a conversion.
struct Unadapted {
  unsigned value;
};
struct Adapter : Logged {
  Adapter(Unadapted source) : Logged("Adapter", source.value) {}
};
inline WaitWith operator co_await(const Adapter& adapter) { return WaitWith(adapter); }

#if __cplusplus >= 202002L
struct Order : Logged {
  explicit Order(unsigned value) : Logged("Order", value) {}
  friend bool operator<(const Order& order, int /*zero*/) { return order.get() % 2 == 0; }
};
struct Ranked {
  Order operator<=>(unsigned other) const { return Order(value + other); }
  unsigned value;
};
#endif

struct Factory {
  operator Derived() const { return Derived(value); }
  unsigned value;
};

// Its member checks that it has not moved, and has no constructor that would log a move.
struct Fixed {
  Pinned part;
  unsigned number;
  unsigned get() const { return part.get() + number; }
};

using Wide [[gnu::aligned(16)]] = unsigned;
using Lanes [[gnu::vector_size(16)]] = unsigned;

inline unsigned misalignment(const void* address, std::size_t alignment) {
  return use(unsigned(reinterpret_cast<std::size_t>(address) % alignment));
}

inline unsigned category(Obj& /*object*/) { return use(1); }
inline unsigned category(const Obj& /*object*/) { return use(2); }
inline unsigned category(Obj&& /*object*/) { return use(3); }

inline unsigned is_called_by(const char* expected, const char* caller = __builtin_FUNCTION()) {
  return use(__builtin_strncmp(caller, expected, __builtin_strlen(expected)) == 0);
}
