// Each misuse of a machine is an error that says what to write.
// RUN: not %movenext --check %s -- -std=c++17 -DNAMES 2>&1 | FileCheck %s --check-prefix=NAMES --implicit-check-not=error:
// RUN: not %movenext --check %s -- -std=c++17 -DCYCLES 2>&1 | FileCheck %s --check-prefix=CYCLES --implicit-check-not=error:
// RUN: not %movenext --check %s -- -std=c++17 -DKINDS 2>&1 | FileCheck %s --check-prefix=KINDS --implicit-check-not=error:
// RUN: not %movenext --check %s -- -std=c++17 -DCOPIES 2>&1 | FileCheck %s --check-prefix=COPIES --implicit-check-not=error: --implicit-check-not=warning:
// RUN: not %movenext-cc %cxx -std=c++17 -DLATER -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=LATER
// RUN: %movenext-cc %cxx -std=c++17 %s -o %t
// RUN: not --crash %t move 2>&1 | FileCheck %s --check-prefix=MOVE
// RUN: not --crash %t early 2>&1 | FileCheck %s --check-prefix=EARLY
// RUN: not --crash %t failed 2>&1 | FileCheck %s --check-prefix=FAILED
// RUN: not --crash %t lost 2>&1 | FileCheck %s --check-prefix=LOST
#include <mn/machine.h>

#include <memory>
#include <vector>

MN_ASYNC mn::Machine<int> pointing(int number) {
  int* cursor = &number;
  await(mn::next_step());
  if (!*cursor) throw 0;
  return *cursor;
}

#if defined(NAMES)
using Alias = mn::Machine<int>;
using Own = decltype(pointing(0));
Own fine(Own machine) { return machine; }
// NAMES: :[[#@LINE+1]]:1: error: 'mn::Machine<int>' can only be the return type of an async function, for which it means 'auto'; write 'auto', a template parameter, 'decltype(f(...))' or 'mn::AnyMachine<T, Bytes>'
mn::Machine<int> variable = pointing(1);
// NAMES: :[[#@LINE+1]]:11: error: 'Alias' {{.*}}can only be
void take(Alias& machine);
// NAMES: :[[#@LINE+1]]:1: error: {{.*}}can only be
mn::Machine deduced = pointing(1);
// NAMES: :[[#@LINE+1]]:13: error: 'mn::Sequence<int>' can only be
std::vector<mn::Sequence<int>> all;
// NAMES: :[[#@LINE+1]]:1: error: only an async function returns 'mn::Machine<int>'; return 'auto' from a plain function
mn::Machine<int> plain() { return pointing(1); }
struct Base {
  // NAMES: :[[#@LINE+1]]:25: error: a virtual function cannot return a machine, {{.*}} return an mn::AnyMachine
  virtual mn::Machine<> run() = 0;
  // NAMES: :[[#@LINE+1]]:42: error: 'second' is used before its definition
  MN_ASYNC mn::Machine<> first() { await(second()); }
  MN_ASYNC mn::Machine<> second() {}
};
MN_ASYNC mn::Machine<> elsewhere();
// NAMES: :[[#@LINE+1]]:16: error: 'elsewhere' is used before its definition, {{.*}}; define it first, or return an mn::AnyMachine
auto started = elsewhere();
MN_ASYNC mn::Machine<int> other() { return 0; }
// NAMES: :[[#@LINE+1]]:13: error: the machines of two functions have different types; hold either in an 'mn::AnyMachine
Own mixed = other();
struct Fixed : std::suspend_never {
  Fixed() {}
  Fixed(Fixed&&) = delete;
};
// NAMES: :[[#@LINE+1]]:24: error: this awaiter cannot be moved, and would end before 'race' is awaited; await it in this statement
auto racing = mn::race(Fixed(), other());
struct Changes : std::suspend_never {
  Changes() = default;
  Changes(Changes&);
};
template <class... Operands> auto joins(Operands&&... operands) {
  // NAMES: :[[#@LINE+1]]:19: error: this awaiter cannot be moved, and would end before 'join' is awaited
  return mn::join(static_cast<Operands&&>(operands)...);
}
auto joined = joins(Changes());

#elif defined(CYCLES)
MN_ASYNC mn::Sequence<int> down(int n) {
  // CYCLES: :[[#@LINE+1]]:19: error: 'down' is recursive, and a machine cannot hold itself; return an mn::Task
  for (int each : down(n - 1)) yield(each);
}
template <class T>
MN_ASYNC mn::Machine<> again(T n) {
  // CYCLES: :[[#@LINE+1]]:9: error: 'again<int>' is recursive
  await(again(n));
}
template <int N>
MN_ASYNC mn::Machine<> finite() {
  if constexpr (N > 0) await(finite<N - 1>());
}
auto both = mn::join(again(1), finite<2>());

#elif defined(KINDS)
template <class M, std::enable_if_t<(sizeof(M) > 16), int> = 0>
int large(const M&);
// KINDS: :[[#@LINE+1]]:43: error: no matching function for call to 'large'
MN_ASYNC mn::Machine<int> asks() { return large(pointing(1)); }
// KINDS: :[[#@LINE+1]]:38: error: {{.*}}a Sequence cannot await
MN_ASYNC mn::Sequence<int> waits() { await(mn::next_step()); }
// KINDS: :[[#@LINE+1]]:35: error: this function cannot yield
MN_ASYNC mn::Machine<> yields() { yield(1); }
// KINDS: :[[#@LINE+1]]:{{.*}} error: {{.*}}write 'return await(...)'
MN_ASYNC mn::Machine<int> forgets() { return pointing(1); }
// KINDS: :[[#@LINE+1]]:{{.*}} error: {{.*}}return an mn::Machine, and call it from a plain function
MN_ASYNC mn::AnyMachine<int, 64> erased() { return 1; }
template <class T>
void run(mn::Machine<T>&& machine);
// KINDS: :[[#@LINE+1]]:15: error: no matching function for call to 'run'
void call() { run(pointing(1)); }
// KINDS: note: if this asks for the size or the traits of a machine, {{.*}} move it into a plain function
// KINDS: :[[#@LINE-4]]:10: error: 'mn::Machine<T>' can only be the return type

#elif defined(COPIES)
MN_ASYNC mn::Machine<> outer() { await(pointing(1)); }
void copy() {
  auto machine = outer();
  // COPIES: :[[#@LINE+2]]:15: error: the machine of 'outer' cannot be copied: 'cursor' may point into 'number' across a suspension
  // COPIES: :18:8: note: keep an index
  auto copy = machine;
  // COPIES: :[[#@LINE+1]]:38: warning: 'growing' moves its elements when it grows, but the machine of 'pointing' is not relocatable: {{.*}} [-Wasync-moved-machine]
  std::vector<decltype(pointing(0))> growing, reserved;
  reserved.reserve(8);
}
struct Actor {
  decltype(outer()) brain;
};
// COPIES: :[[#@LINE+1]]:20: warning: 'actors' moves its elements when it grows, but the machine of 'outer'
std::vector<Actor> actors;
// COPIES: :[[#@LINE+1]]:38: warning: 'any' moves its elements when it grows, but the machine of 'pointing'
std::vector<mn::AnyMachine<int, 64>> any;
void add() {
  std::vector<mn::AnyMachine<int, 64>> unstarted;
  unstarted.push_back(pointing(1));
  any.push_back(pointing(1));
}

#elif defined(LATER)
// The user's compiler judges these.
MN_ASYNC mn::Machine<> owning(std::unique_ptr<int> sole) { await(mn::next_step()); }
template <class M>
M copy_of(const M& machine) { return machine; }
// LATER-DAG: MayPointInto<{{.*}}::cursor, {{.*}}::number>
auto first = copy_of(pointing(1));
// LATER-DAG: ItsTypeCannotBeCopied<{{.*}}::sole,
auto second = copy_of(owning(nullptr));
// LATER-DAG: this machine does not fit; give the AnyMachine more bytes
mn::AnyMachine<int, 8> small = pointing(1);
// LATER-DAG: static assertion failed{{.*}}too large
static_assert(sizeof first <= 8, "too large");
// LATER-DAG: movenext cannot know the size or the traits of a machine, and took the other branch
template <class M>
MN_ASYNC mn::Machine<> branch(M machine) {
  if constexpr (!std::is_copy_constructible_v<M>) await(machine);
}
auto third = branch(pointing(1));
// LATER-DAG: movenext has not seen this instantiation, because the way to it asks
template <class M>
MN_ASYNC std::enable_if_t<(sizeof(M) > 16), mn::Machine<>> only_large(M) {}
void unseen() { only_large(pointing(1)); }
// LATER-DAG: operator co_await would convert this operand to a temporary
struct Ticket {};
struct Stamped {
  Stamped(Ticket) {}
};
std::suspend_never operator co_await(const Stamped&) { return {}; }
auto fourth = mn::join(Ticket());

#else
int main(int, char** arguments) {
  auto machine = pointing(0);
  machine.move_next();
  switch (arguments[1][0]) {
    case 'm':
      // MOVE: movenext: a machine that is not relocatable was moved after it had started
      return decltype(machine)(std::move(machine)).done();
    case 'f':
      try {
        machine.move_next();
      } catch (int) {
      }
      // FAILED: movenext: result() was called on a machine that ended without a value
      [[fallthrough]];
    case 'e':
      // EARLY: movenext: result() was called on a machine that has not finished
      return machine.result();
  }
  auto race = mn::race(pointing(1), pointing(2));
  while (race.move_next()) {
  }
  // LOST: movenext: get() was called for an operand that did not win the race
  return race.result().get<1>();
}
#endif
