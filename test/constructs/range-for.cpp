// The hidden variables of a range-for are fields, named after the loop's own.
// RUN: %check
#include <job.h>

struct Range {
  int *begin(), *end();
};

Job f(Range range) {
  for (int &x : range)
    x = co_await Next{x};
  co_return 0;
}
// CHECK:      mnx::slot<int*> x_it;
// CHECK:      ::new (m.x_it) auto(range.begin()));
// CHECK-NEXT: {{.*}}::new (m.x_end) auto(range.end()));
// CHECK-NEXT: for (; x_it != x_end; ++x_it) {

// A loop in which only the range suspends stays as it is.
struct Later : std::suspend_always {
  Range await_resume();
};
Job g() {
  for (int &y : co_await Later()) y = 0;
  co_return 0;
}
// CHECK:      auto&& y_range = m.awaiter_1.await_resume();
// CHECK-NEXT: for (int &y : y_range) y = 0;
