// An await is its three calls, with a state before the second and a label after it.
// RUN: %check
#include <job.h>

Job f() { co_return co_await Next{1}; }
// CHECK:      mnx::awaitable<Next> awaiter_1; {{.*}} co_await Next{1}
// CHECK-NEXT: unsigned char state;
// CHECK:      if (step.at) goto resume_1;
// CHECK:      m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{1});
// CHECK-NEXT: if (!m.awaiter_1.await_ready()) {
// CHECK-NEXT:   m.state = 1;
// CHECK-NEXT:   if (step.suspend(m.awaiter_1, promise)) return;
// CHECK-NEXT: resume_1:
// CHECK-NEXT:   if (!step.resume()) return m.awaiter_1.end();
// CHECK-NEXT: }
// CHECK-NEXT: return promise.return_value(m.awaiter_1.await_resume());
