// The condition of ?: is saved, and tested again where the result is made.
// RUN: %check
#include <job.h>

Job f(int n) { co_return n > 0 ? co_await Next{n} : 0; }
// CHECK:      m.condition_1 = n > 0;
// CHECK-NEXT: if (m.condition_1) {
// CHECK:      return promise.return_value(m.condition_1 ? m.awaiter_1->await_resume() : 0);
