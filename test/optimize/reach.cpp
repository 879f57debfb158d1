// The shapes of code that the optimisations reach. With no pool, each run counts its allocations.
// RUN: %says
// RUN: %run-all
// DEFINE: %{count} = -std=c++17 -O2 -DCOUNTS %s -o %t && %t | FileCheck %s --check-prefix=COUNTS
// RUN: %movenext-cc --no-runtime --skip-optimization=pool %cxx %{count}
// RUN: %movenext-cc --no-runtime --optimize --skip-optimization=pool %clangxx %{count}
// GCC inlines less at these levels, and a forced function that it finds late is an error.
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O1 -c %s -o %t.o
// RUN: %movenext-cc --no-runtime %cxx -std=c++20 -Og -c %s -o %t.o
// COUNTS: 10 allocations
#include "Inputs/generators.h"

int allocations;
#ifdef COUNTS
[[gnu::noinline]] void *operator new(std::size_t size) { return ++allocations, std::malloc(size); }
[[gnu::noinline]] void operator delete(void *block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void *block, std::size_t) noexcept { std::free(block); }
#endif
[[gnu::noinline]] int unseen(int x) {
  asm volatile("" : "+r"(x) : : "memory");
  return x;
}

namespace later {
Task<> below(int x, int step = 2);
template <int N, class T> Task<> pattern(const T &x);
struct Session {
  Task<> top() {
    // SAYS: [[@LINE+1]] await of 'read': embedded, called directly, inlined, never suspends{{$}}
    int first = co_await read(unseen(1));
    // SAYS: [[@LINE+1]] await of 'below': embedded, called directly, inlined{{$}}
    int second = co_await below(first);
    // SAYS: [[@LINE+1]] await of 'pattern': embedded, called directly, inlined{{$}}
    co_return co_await pattern<3>(second) + co_await pattern<4>(0.5);
  }
  [[nodiscard]] Task<> read(int x) const noexcept;
  int base = 10;
};
Task<> Session::read(int x) const noexcept { co_return base + x; }
Task<> below(int x, int step) {
  co_await Pause();
  co_return x + step;
}
template <int N, class T> Task<> pattern(const T &x) {
  T kept[N] = {x};
  co_await Pause();
  co_return int(N * kept[0]);
}
}  // namespace later

namespace lambdas {
template <class Operation> struct Twice {
  Task<> operator()();
  Operation operation;
};
template <class Operation> Task<> Twice<Operation>::operator()() {
  int sum = 0;
  // SAYS: [[@LINE+1]] await of a lambda: embedded, called directly, inlined{{$}}
  for (int i = 1; i <= 2; ++i) sum += co_await operation(i);
  co_return sum;
}
template <class Operation> Task<> twice(Operation operation) {
  co_return co_await Twice<Operation>{operation}();
}
Task<> top(int base) {
  auto waits = [base](auto i) mutable -> Task<> {
    co_await Pause();
    co_return base += i;
  };
  // SAYS: [[@LINE+1]] await of 'twice': embedded, called directly{{.*}}{{$}}
  int first = co_await twice(waits);
  co_return first + co_await twice([&](int i) -> Task<> { co_return first * i; });
}
}  // namespace lambdas

namespace named {
Task<> quick(int x) { co_return x; }
Task<> slow(int x) {
  Noisy local("slow");
  co_await Pause();
  co_return x;
}
Task<> relay(Task<> given) { co_return co_await std::move(given); }
Task<> top(bool leaves) {
  auto first = slow(1);
  Task<> second = quick(20);
  auto &&third = quick(300);
  // SAYS: [[@LINE+1]] await of 'slow': embedded, called directly{{.*}}{{$}}
  int sum = co_await std::move(first);
  if (leaves) co_return sum;
  // SAYS: [[@LINE+1]] await of 'quick': embedded, called directly{{.*}}, never suspends{{$}}
  sum += co_await std::move(second);
  sum += co_await std::move(third);
  co_return sum + co_await relay(slow(4000));
}
}  // namespace named

namespace resuming {
Resumed leaf(int x) {
  if (x % 2) co_await Pause();
  if (x == 3) throw x;
  co_return x;
}
Resumed top() {
  int sum = 0;
  try {
    // SAYS: [[@LINE+1]] await of 'leaf': embedded, called directly{{.*}}{{$}}
    for (int i = 0;; ++i) sum += co_await leaf(i);
  } catch (int thrown) {
    co_return 10 * sum + thrown;
  }
}
}  // namespace resuming

namespace adaptors {
template <class Function> Items<> map(Items<> source, Function function) {
  // SAYS: [[@LINE+1]] loop over 'count': embedded, inlined{{$}}
  for (int each : source) co_yield function(each);
}
Items<> take(Items<> &source, int count) {
  for (int each : source) {
    if (count-- == 0) break;
    co_yield each;
  }
}
int sum(Items<> source) {
  int total = 0;
  for (int each : source) total += each;
  return total;
}
int plain() {
  auto squares = map(count(unseen(9)), [](int x) { return x * x; });
  auto first = take(squares, 3);
  int total = 0;
  // SAYS: [[@LINE+1]] loop over 'map': embedded, inlined{{$}}
  for (int each : map(std::move(first), [](int x) { return x + 1; })) total += each;
  return 100 * total + sum(count(4));
}
Task<> top() {
  int total = sum(count(3));
  for (int each : map(map(count(3), [](int x) { return x + 1; }), unseen)) {
    co_await Pause();
    total = 10 * total + each;
  }
  auto kept = count(2);
  for (int each : kept) total += each;
  co_return total;
}
}  // namespace adaptors

namespace forwarders {
Task<> fetch(int x) {
  co_await Pause();
  co_return x;
}
Task<> doubled(int x) { return fetch(2 * x); }
template <class Operation> Task<> attempt(Operation operation) {
  // SAYS: [[@LINE+1]] await of 'fetch': embedded, called directly, inlined{{$}}
  co_return co_await operation();
}
// Another file may have its own copy of the first. The second could start a coroutine of its own.
inline Task<> shared(int x) { return fetch(x); }
Task<> computes(int x) { return fetch(unseen(x)); }
Task<> top(int x) {
  // SAYS: [[@LINE+1]] await of 'fetch': embedded, called directly
  auto kept = doubled(x); int sum = co_await std::move(kept);
  sum += co_await attempt([&] { return doubled(sum); });
  // SAYS: [[@LINE+1]] await: called directly if the callee allows; not embedded: 'shared' is not a coroutine
  sum += co_await shared(100);
  // SAYS: [[@LINE+1]] await: called directly if the callee allows; not embedded: 'computes' is not a coroutine
  co_return sum + co_await computes(1000);
}
}  // namespace forwarders

int main() {
  later::Session session;
  std::printf("%d\n", run(session.top()));
  // PRINTS: 41
  std::printf("%d\n", run(lambdas::top(1)));
  // PRINTS-NEXT: 24
  std::printf("%d\n", run(named::top(true)));
  // PRINTS-NEXT: end slow, 1
  std::printf("%d\n", run(named::top(false)));
  // PRINTS-NEXT: end slow, end slow, 4321
  named::top(false).own.resume();
  paused = nullptr;
  std::puts("destroyed");
  // PRINTS-NEXT: end slow, destroyed
  std::printf("%d\n", run(resuming::top()));
  // PRINTS-NEXT: 33
  std::printf("%d\n", adaptors::plain());
  // PRINTS-NEXT: 806
  std::printf("%d\n", run(adaptors::top()));
  // PRINTS-NEXT: 3124
  std::printf("%d\n", run(forwarders::top(1)));
  // PRINTS-NEXT: 1106
  std::printf("%d allocations\n", allocations);
}
