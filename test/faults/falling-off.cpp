// A function with a value that falls off its end is diagnosed, and its task fails.
// RUN: %movenext-cc %cxx -std=c++17 -Wall %s -o %t 2>&1 | FileCheck %s
// RUN: %t
#include <mn/async.h>

// CHECK: falling-off.cpp:[[#]]:[[#]]: warning: {{.*}}not return a value
MN_ASYNC mn::Task<int> half(int number) {
  await(mn::yield_now());
  if (number % 2 == 0) return number / 2;
}

int main() {
  try {
    half(3).get();
    return 1;
  } catch (const std::exception&) {
    return half(4).get() != 2;
  }
}
