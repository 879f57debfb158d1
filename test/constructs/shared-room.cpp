// Fields whose lives never meet share room.
// RUN: %check
#include <job.h>

Job f(bool left) {
  if (left) {
    double first[4] = {};
    co_return co_await Next{0} + int(first[0]);
  }
  double second[4] = {};
  co_return co_await Next{0} + int(second[0]);
}
// CHECK:      union {
// CHECK-NEXT:   {{.*}} first;
// CHECK-NEXT:   {{.*}} second;
// CHECK-NEXT: };
