// Clang refuses the address of a label in a coroutine, but the parse lets it through, as GCC does.
// RUN: %movenext-cc g++ -std=c++17 -I %inputs %s -o %t && %t
#include <sequence.h>

Sequence values() {
  co_yield 1;
  void* next = &&last;
  goto* next;
  co_yield 10;
last:
  co_yield 2;
}

int main() { return values().sum() - 3; }
