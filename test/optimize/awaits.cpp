// What the optimiser does to an await of a known callee.
// RUN: %lower | FileCheck %s
// RUN: %run-all
// RUN: %movenext --optimize --skip-optimization=inline,pool,embed,direct %s -- -std=c++17 > %t.cpp
// RUN: not grep -E '^[^/]*(mnx::(tuned|child|call|complete|publish)|MN_INLINE_LAMBDA)' %t.cpp
#include "Inputs/tasks.h"

namespace {

Task<> twice(int x) { co_return 2 * x; }
Task<> later(Noisy argument, int x) {
  Noisy local("local");
  co_await Pause();
  if (x < 0) throw x;
  co_return x + (argument.name != nullptr);
}

// CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}never_suspends(
// CHECK: awaiter_1.operand.child->call_copy(
// CHECK-NOT: resume_1
Task<> never_suspends(int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += co_await twice(i);
  co_return sum;
}

// CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}nor_does_its_caller(
// CHECK: await_ready()) awaiter_1.operand.child->call
// CHECK: await_ready()) awaiter_2.operand.child->call
Task<> nor_does_its_caller() { co_return co_await never_suspends(3) + co_await twice(5); }

// CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}embeds(
// CHECK: mnx::framed<Task<>, mnx::child<[[LATER:0x[0-9a-f]+]]>>> awaiter_1;
// CHECK: m.awaiter_1.operand.child.function("later")(Noisy("argument"), x)
// CHECK: mnx::waits_for(
// CHECK: m.awaiter_1.operand.child->call_copy(
Task<> embeds(int x) {
  try {
    co_return co_await later(Noisy("argument"), x);
  } catch (int thrown) {
    co_return 100 * thrown;
  }
}

// CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}in_one_arm(
// CHECK: child.function("twice")
// CHECK: child.function("embeds")
Task<> in_one_arm(bool first) { co_return first ? co_await twice(4) : co_await embeds(4); }

class Counter {
 public:
  // CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}before_its_callee(
  // CHECK-NOT: mnx::child<
  Task<> before_its_callee() { co_return co_await add(1); }

 private:
  // CHECK-LABEL: add(int by) {
  Task<> add(int by) {
    co_await Pause();
    co_return count += by;
  }

 public:
  // CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}both(
  // CHECK: function("Counter::add", *this)(10)
  // CHECK: function("Counter::add", other)(20)
  Task<> both(Counter &other) {
    int mine = co_await add(10);
    co_return 100 * mine + co_await other.add(20);
  }
  int count = 1;
};

// Calls give way to transfers before the stack runs out.
// CHECK-LABEL: {{^ *Task<> [_a-z() ]*}}depth(
// CHECK-NOT: mnx::child<
// CHECK: mnx::waits_for(mnx::call(mnx::hand_over(m.awaiter_1.get(),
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
