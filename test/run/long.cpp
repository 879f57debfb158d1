// A machine with over 100 suspensions is written with other guards and awaits.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/long.expected -
// RUN: %lower -O2 %s -o %t
// RUN: %t | diff -u %S/long.expected -
// RUN: %movenext %s -- -std=c++17 | FileCheck %s
// CHECK: = mnx::far_guard(
// CHECK: if (mnx::waits(
#include "Inputs/cases.h"

#define TEN(x) x x x x x x x x x x
#define LENGTHEN if (never) { TEN(TEN(co_await Pause{};)) }
bool never = false;

struct Throwing {
  ~Throwing() noexcept(false) { trace("throws"); throw 7; }
};
Task<int> child(int n) { Tracer inner("inner", n); co_return co_await later(n); }

namespace scopes {
Task<int> f() {
  LENGTHEN
  Tracer outer("outer");
  for (int i = 0; i < 3; ++i) {
    Tracer first("first", i);
    if (i == 1) continue;
    Tracer second("second", co_await child(Tracer("temporary", i).value));
    if (i == 2) break;
    if (Tracer("tested", 1).value && co_await later(1)) trace("taken");
  }
  co_return Tracer("result", 4).value + co_await later(5);
}
CASE(scopes) { trace("%d", run(f())); at_each_point(f); }
}  // namespace scopes

namespace exceptions {
Task<> f() {
  LENGTHEN
  try { Tracer held("held"); co_await fail(3); } catch (...) { trace("caught"); }
  try { Tracer earlier("earlier"); Throwing last; co_await Pause{}; } catch (int n) { trace("caught %d", n); }
}
CASE(exceptions) { run(f()); }
}  // namespace exceptions

namespace packs {
template <class... Ts> Task<int> f(Ts... values) {
  LENGTHEN
  int all[] = {co_await child(Tracer("element", values).value)...};
  co_return all[0] + all[1];
}
CASE(packs) { trace("%d", run(f(1, 2))); at_each_point([] { return f(1, 2); }); }
}  // namespace packs
