// [[clang::coro_await_elidable]] is proof enough, on any compiler.
// RUN: %lower | FileCheck %s
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O2 -Wno-attributes %s -o %t && %t
#include "Inputs/tasks.h"

void (*destroy_unseen)(Handle) = [](Handle h) { h.destroy(); };
struct Unseen : Usual {
  static void drop(Handle h) { destroy_unseen(h); }
};

struct [[clang::coro_await_elidable]] Elidable : Task<Unseen> {
  Elidable(Task &&task) : Task(std::move(task)) {}
};

Task<Unseen> unmarked() { co_return 1; }
Elidable marked() {
  co_await Pause();
  co_return 2;
}

// CHECK-LABEL: Elidable caller(
// CHECK-NOT: function("unmarked")
// CHECK: m.child_1.function("marked")
Elidable caller() {
  int first = co_await unmarked();
  co_return 10 * first + co_await marked();
}

int main() { return run<Unseen>(caller()) != 12; }
