// A pragma that must begin a block still does, and holds for the lambdas and classes in it, wherever
// they are written. A loop that suspends loses its hints, and only those.
// RUN: %movenext-cc --no-runtime --verify %clangxx -std=c++17 -Wall -Werror -I %inputs -ffp-contract=on %s -S -emit-llvm -o %t.ll
// RUN: FileCheck %s --implicit-check-not='call {{.*}}fmuladd.f64' < %t.ll
// CHECK: call {{.*}}fmuladd.f32
#include <job.h>

Job whole_body(double a) {
#pragma STDC FP_CONTRACT OFF
  struct Local {
    double of(double b) const { return b * b - 1; }
  } local;
  auto square = [](double b) { return b * b - 1; };
  co_await Next{};
  co_return int(a * a - square(local.of(a)));
}

Job inner_block(double a, float b) {
  co_await Next{};
  if (a > 0) {
#ifdef __clang__
#pragma clang fp contract(off)
#endif
    auto square = [](double c) { return c * c - 1; };
    struct Moved {
      double of(double c) const { return c * c - 1; }
    } moved;
    co_await Next{};
    a = a * a - square(moved.of(a));
  }
  co_return int(b * b - 1);
}

#define EXACT _Pragma("clang fp contract(off)")
Job from_macro(double a) {
  EXACT
  co_await Next{};
  co_return int(a * a - 1);
}

Job hints(int n) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-variable"
#ifdef __clang__
#pragma unroll 2
#endif
  for (int i = 0; i < n; ++i) {
    int unused;
    co_await Next{};
  }
#pragma clang diagnostic pop
  co_return n;
}
