// Compiled twice, once lowered and once natively, with the names SELF and OTHER swapped.
#include "../../conformance/harness.h"

Task<int> OTHER(int n);
Generator<int> OTHER(int from, int to);

// Both objects hold a copy of these, and the linker keeps one.
inline std::coroutine_handle<> parked;
struct Park : std::suspend_always {
  void await_suspend(std::coroutine_handle<> handle) { parked = handle; }
};
inline Task<int> shared(int n) {
  co_await Park{};
  co_return n;
}

Task<int> SELF(int n) {
  Tracer alive(__func__, n);
  if (n == 0) co_return co_await shared(100);
  co_return n + co_await OTHER(n - 1);
}

Generator<int> SELF(int from, int to) {
  if (from == to) co_return;
  co_yield from;
  for (int n : OTHER(from + 1, to)) co_yield n;
}

#ifdef MAIN
int main() {
  Task<int> sum = SELF(3);
  sum.start();
  trace("parked");
  parked.resume();
  trace("sum %d", sum.result());
  for (int n : SELF(1, 4)) trace("item %d", n);
  run_then_destroy(SELF(2), 0);
}
#endif
