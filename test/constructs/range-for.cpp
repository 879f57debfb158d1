// The hidden variables of a range-for are fields, named after the loop's own.
// RUN: %check
#include <job.h>

struct Range {
  int *begin(), *end();
};

Job f(Range range) {
  for (int &x : range) x = co_await Next{x};
  co_return 0;
}
// CHECK:      mnx::slot<int*> x_it;
// CHECK:      ::new (m.x_it) auto(range.begin()));
// CHECK-NEXT: {{.*}}::new (m.x_end) auto(range.end()));
// CHECK-NEXT: for (; x_it != x_end; ++x_it) {
