// A static local of a header's coroutine is one object, though each file has a machine of its own.
// RUN: %lower -O2 -DOTHER -c %s -o %t.other.o
// RUN: %lower %s %t.other.o -o %t
// RUN: %t | FileCheck --match-full-lines %s
#include "Inputs/counted.h"

#include <cstdio>

#ifdef OTHER
void other() { std::printf("%d %d\n", counted(false).sum(), typed<int>().sum()); }
#else
void other();
int main() {
  other();  // CHECK: 101 105001 1
  // CHECK-NEXT: 102 109002 2
  std::printf("%d %d\n", counted(false).sum(), typed<int>().sum());
  other();  // CHECK-NEXT: 103 113003 3
}
#endif
