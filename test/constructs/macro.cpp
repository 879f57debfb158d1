// Only a macro that holds a suspension is expanded.
// RUN: %check
#include <job.h>

#define DOUBLE(x) (2 * (x))
#define WAIT(x) co_await Next{x}

Job f(int n) {
  n = DOUBLE(n);
  co_return WAIT(n);
}
// CHECK: n = DOUBLE(n);
// CHECK: ::new (m.awaiter_1) Next{{ ?[{] ?n ?[}]}});
