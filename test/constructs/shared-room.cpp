// Only awaits share room in a machine that is meant for reading. An optimised one is compact.
// RUN: %check
// RUN: %movenext --optimize %s -- -std=c++17 -isystem %inputs | FileCheck %s --check-prefix=COMPACT
#include <job.h>

Job f(bool left) {
  if (left) {
    double first[4] = {};
    co_return co_await Next{0} + int(first[0]);
  }
  double second[4] = {};
  co_return co_await Next{0} + int(second[0]);
}
// CHECK:      struct machine {
// CHECK-NOT:  union
// CHECK:        {{.*}} first;
// CHECK-NEXT:   {{.*}} second;
// CHECK-NEXT:   union {
// CHECK-NEXT:     {{.*}} awaiter_1;
// CHECK-NEXT:     {{.*}} awaiter_2;
// CHECK-NEXT:   };
// COMPACT:      union {
// COMPACT-NEXT:   {{.*}} first;
// COMPACT-NEXT:   {{.*}} second;
// COMPACT-NEXT: };
