// A resumption gets back into a handler by throwing its exception again.
// RUN: %check
#include <job.h>

#include <mn/keywords.h>

MN_ASYNC Job f() {
  try {
    throw 1;
  } catch (int thrown) {
    return await(Next{thrown});
  }
}
// CHECK:      {{^}}Job f() {
// CHECK:      try {
// CHECK-NEXT:   if (step.at) std::rethrow_exception(m.exception_1.get());
