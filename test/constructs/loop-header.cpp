// A loop whose header suspends is opened up, and continue finds the increment.
// RUN: %check
#include <job.h>

Job f() {
  for (int i = 0; i < 9; i += co_await Next{1})
    if (i == 3) continue;
  co_return 0;
}
// CHECK: for (i = 0; i < 9;) {
// CHECK:   if (i == 3) goto next_1;
// CHECK: next_1:
// CHECK:   i += m.awaiter_1.await_resume();
