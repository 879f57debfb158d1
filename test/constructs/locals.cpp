// A local is a field only if it lives across a suspension, and keeps its name.
// RUN: %check
#include <job.h>

Job f() {
  Held across(1);
  { Held before(2); }
  co_await Next{0};
  Held after(3);
  co_return across.value + after.value;
}
// CHECK:      struct machine {
// CHECK-NEXT:   mnx::slot<Held> across;
// CHECK-NOT:    {{before|after}}
// CHECK:      };
// CHECK:      auto& across = m.across.get();
// CHECK-NEXT: mnx::guard_from<1>(step, m.across);
// CHECK:      { Held before(2); }
// CHECK:      Held after(3);
