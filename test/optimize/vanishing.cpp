// Where a frame stays beside its loop, the compilers see through all of it.
// RUN: %movenext-cc --no-runtime g++ -std=c++17 -O2 -I %root/bench/programs -S %s -o - | FileCheck %s
// RUN: %movenext-cc --no-runtime clang++-22 -std=c++17 -O2 -I %root/bench/programs -S %s -o - | FileCheck %s
#include "coro.h"

static coro::Generator<unsigned> from(unsigned first, unsigned count) {
  for (unsigned i = 0; i < count; ++i) co_yield first + i;
}

// CHECK-LABEL: {{^}}hash:
// CHECK-NOT: {{call|bl[r ]|_ZN3mnx}}
// CHECK: .cfi_endproc
extern "C" unsigned hash(unsigned first, unsigned count) {
  unsigned result = 1;
  for (unsigned each : from(first, count)) result = result * 33 ^ each;
  return result;
}
