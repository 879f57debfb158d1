// An await is its three calls, with a state before the second and a label after it.
// RUN: %check
#include <job.h>

Job f() { co_return co_await Next{1}; }
// CHECK:      // 1: co_await Next{1}
// CHECK-NEXT: unsigned char state;
// CHECK:      ::new (m.awaiter_1) Next{1};
// CHECK-NEXT: if (!m.awaiter_1->await_ready()) {
// CHECK-NEXT:   m.state = 1;
// CHECK-NEXT:   m.awaiter_1->await_suspend(mnx::handle(promise));
// CHECK-NEXT:   return step.suspend();
// CHECK-NEXT: resume_1:
// CHECK:      return promise.return_value(m.awaiter_1->await_resume());
