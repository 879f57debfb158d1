// [[clang::coro_await_elidable]] is proof enough, on any compiler.
// RUN: %says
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

Elidable caller() {
  // SAYS: [[@LINE+1]] await of 'unmarked': not optimised: its frame may outlive this use{{$}}
  int first = co_await unmarked();
  // SAYS: [[@LINE+1]] await of 'marked': embedded; {{.*}}{{$}}
  co_return 10 * first + co_await marked();
}

int main() { return run<Unseen>(caller()) != 12; }
