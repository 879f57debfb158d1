// What the optimiser does to an await of a known callee.
// RUN: %says
// RUN: %run-all
// RUN: %movenext --optimize --skip-optimization=inline,pool,embed,direct %s -- -std=c++17 > %t.cpp
// RUN: not grep -E '^[^/]*(mnx::(tuned|room|offer|call)|MN_INLINE_LAMBDA)' %t.cpp
#include "Inputs/tasks.h"

namespace {

Task<> twice(int x) { co_return 2 * x; }
Task<> later(Noisy argument, int x) {
  Noisy local("local");
  co_await Pause();
  if (x < 0) throw x;
  co_return x + (argument.name != nullptr);
}

Task<> never_suspends(int n) {
  int sum = 0;
  // SAYS: [[@LINE+1]] await of 'twice': embedded, called directly, inlined, never suspends{{$}}
  for (int i = 0; i < n; ++i) sum += co_await twice(i);
  co_return sum;
}

// SAYS: [[@LINE+1]] await of 'never_suspends': embedded, called directly, inlined, never suspends{{$}}
Task<> nor_does_its_caller() { co_return co_await never_suspends(3) + co_await twice(5); }

Task<> embeds(int x) {
  try {
    // SAYS: [[@LINE+1]] await of 'later': embedded, called directly, inlined{{$}}
    co_return co_await later(Noisy("argument"), x);
  } catch (int thrown) {
    co_return 100 * thrown;
  }
}

// SAYS: [[@LINE+1]] await of 'embeds': embedded, called directly, inlined{{$}}
Task<> in_one_arm(bool first) { co_return first ? co_await twice(4) : co_await embeds(4); }

class Counter {
 public:
  // SAYS: [[@LINE+1]] await of 'add': embedded, called directly, inlined{{$}}
  Task<> before_its_callee() { co_return co_await add(1); }

 private:
  Task<> add(int by) {
    co_await Pause();
    co_return count += by;
  }

 public:
  Task<> both(Counter &other) {
    int mine = co_await add(10);
    // SAYS: [[@LINE+1]] await of 'add': embedded, called directly, inlined{{$}}
    co_return 100 * mine + co_await other.add(20);
  }
  int count = 1;
};

// Calls give way to transfers before the stack runs out.
// SAYS: [[@LINE+1]] await of 'depth': called directly; not embedded: it is recursive{{$}}
Task<> depth(int n) { co_return n ? 1 + co_await depth(n - 1) : 0; }

}  // namespace

int main() {
  std::printf("%d %d\n", run(never_suspends(4)), run(nor_does_its_caller()));
  // PRINTS: 12 16
  std::printf("%d\n", run(embeds(1)));
  // PRINTS-NEXT: move argument, end local, end argument, 2
  std::printf("%d\n", run(embeds(-1)));
  // PRINTS-NEXT: move argument, end local, end argument, -100
  std::printf("%d\n", run(in_one_arm(true)));
  // PRINTS-NEXT: 8
  in_one_arm(false).own.resume();
  std::puts("destroyed");
  // PRINTS-NEXT: move argument, end local, end argument, destroyed
  paused = nullptr;
  Counter a, b;
  std::printf("%d\n", run(a.both(b)));
  // PRINTS-NEXT: 1121
  std::printf("%d\n", run(a.before_its_callee()));
  // PRINTS-NEXT: 12
  std::printf("%d\n", run(depth(300000)));
  // PRINTS-NEXT: 300000
}
