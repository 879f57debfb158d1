// A template is lowered once, however often it is instantiated.
// RUN: %check
#include <job.h>

template <class T>
Job f(T value) {
  co_return co_await Next{int(value)};
}
int g() { return f(1).run() + f(2.0).run(); }
// CHECK:      template <class T>
// CHECK-NEXT: Job f(T value) {
// CHECK:      struct machine_{{[0-9a-f]+}} {
// CHECK-NOT:  struct machine
