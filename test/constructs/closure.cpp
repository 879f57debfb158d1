// A closure that is a field is written once, in a factory.
// RUN: %check
#include <job.h>

Job f(int n) {
  auto add = [n](int x) { return x + n; };
  co_return add(co_await Next{1});
}
// CHECK:     auto make_add = [&](int& n) { return [n](int x) { return x + n; }; };
// CHECK-NOT: x + n
// CHECK:     (make_add(n));
// CHECK-NOT: x + n
