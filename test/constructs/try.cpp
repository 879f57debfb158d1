// No jump may enter a try block, so a resumption enters it from the top.
// RUN: %check
#include <job.h>

Job f(int n) {
  ++n;
  try {
    co_return co_await Next{n};
  } catch (...) {
    co_return 0;
  }
}
// CHECK:      if (step.at) goto enter_1;
// CHECK:      enter_1:
// CHECK-NEXT: try {
// CHECK-NEXT:   if (step.at) goto resume_1;
