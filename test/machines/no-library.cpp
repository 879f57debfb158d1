// Machines need no C++ library, neither its headers nor its code. They do not allocate, whether or not
// they are optimised: `gcc` links no operator new, and neither object asks for malloc.
// RUN: %movenext-cc %cxx -std=c++14 -O0 -nostdinc++ -fno-exceptions -fno-rtti -Wall -Wextra -Werror -c %s -o %t.o
// RUN: gcc %t.o -o %t && %t
// RUN: nm --undefined-only %t.o | not grep alloc
// RUN: %movenext-cc %clangxx -std=c++20 -O2 -nostdinc++ -fno-exceptions -fno-rtti -c %s -o %t.o
// RUN: gcc %t.o -o %t && %t
// RUN: nm --undefined-only %t.o | not grep alloc
#include <mn/machine.h>

struct Counted {
  explicit Counted(int& count) : alive(count) { ++alive; }
  Counted(const Counted& other) : Counted(other.alive) {}
  ~Counted() { --alive; }
  int& alive;
};

MN_ASYNC mn::Sequence<int> squares(int n) {
  for (int i = 0; i < n; ++i) yield(i * i);
}

template <class Numbers>
MN_ASYNC mn::Machine<int> sum(Numbers numbers, Counted) {
  int total = 0;
  for (auto each : numbers) {
    total += each;
    await(mn::next_step());
  }
  return total;
}

struct Later {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> self) { waiter = self; }
  void await_resume() {}
  std::coroutine_handle<>& waiter;
};

int main() {
  int alive = 0;
  std::coroutine_handle<> waiter;
  {
    mn::AnyCopyableMachine<int, 64> first = sum(squares(4), Counted(alive));
    first.move_next();
    auto both = mn::join(mn::race(decltype(first)(first), sum(squares(9), Counted(alive))), Later{waiter});
    while (both.move_next())
      if (both.waiting()) waiter.resume();
    if (both.result().get<0>().get<0>() != 14 || alive != 1) return 1;
  }
  return alive;
}
