// The hidden variables of a range-for are fields.
// RUN: %check
#include <job.h>

struct Range {
  int *begin(), *end();
};

Job f(Range range) {
  for (int &x : range) x = co_await Next{x};
  co_return 0;
}
// CHECK:      ::new (m.iterator_1) auto(range.begin()));
// CHECK-NEXT: {{.*}}::new (m.end_1) auto(range.end()));
// CHECK-NEXT: for (; m.iterator_1.get() != m.end_1.get(); ++m.iterator_1.get()) {
