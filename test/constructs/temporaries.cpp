// A temporary before a suspension lives in a field until the end of its statement.
// RUN: %check
#include <job.h>

int use(const Held &, int);

Job f() {
  co_await Next{use(Held(1), 2)};
  use(Held(3), co_await Next{4} + co_await Next{5});
  co_return 0;
}
// With one await in the statement, the await's field holds it.
// CHECK:      mnx::slot<Held> temp_1;  // Held(3)
// CHECK:      mnx::awaitable<Next, Held> awaiter_1;
// CHECK:      m.awaiter_1.begin(promise, {
// CHECK-NEXT:     ::new (m.awaiter_1.temp_1) Held(1),
// CHECK-NEXT:     ::new (m.awaiter_1) Next{use(m.awaiter_1.temp_1.take(), 2)}});
// With more, a guard ends it.
// CHECK:      auto&& temporaries = mnx::guard_from<2>(step, m.temp_1);
// CHECK:      temporaries.add(::new (m.temp_1) Held(3));
// CHECK:      use(m.temp_1.take(), {{.*}} + m.awaiter_3->await_resume());
// CHECK-NEXT: }
