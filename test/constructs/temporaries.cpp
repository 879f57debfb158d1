// A temporary before a suspension lives in a field until the end of its statement.
// RUN: %check
#include <job.h>

int use(const Held &, int);

Job f() {
  use(Held(1), co_await Next{2});
  co_return 0;
}
// CHECK:      auto&& temporaries = mnx::guard(step, m.temp_1);
// CHECK-NEXT: if (step.at) { temporaries.made = 1; goto resume_1; }
// CHECK-NEXT: temporaries.add(::new (m.temp_1) Held(1));
// CHECK:      use(m.temp_1.take(), m.awaiter_1->await_resume());
// CHECK-NEXT: }
