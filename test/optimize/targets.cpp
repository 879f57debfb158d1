// Functions for another processor, or with options of their own, may use coroutines in any way.
// REQUIRES: x86_64
// RUN: %movenext-cc --no-runtime g++ -std=c++17 -O2 %s -o %t && %t
#include "Inputs/numbers.h"
#include <initializer_list>

Numbers<> below(int limit) {
  for (int i = 0; i < limit; ++i) co_yield i;
}
#define SUM(name) \
  int name() { \
    int total = 0; \
    for (int each : below(3)) total += each; \
    Numbers<> named = below(3); \
    for (int each : named) total += each; \
    return total; \
  }

SUM(usual)
__attribute__((target_clones("default", "arch=haswell"))) SUM(cloned)
[[gnu::target("general-regs-only")]] SUM(without_vectors)
// Clang drops an attribute with this option.
__attribute__((cold, target("arch=core2,inline-all-stringops"))) SUM(unknown_to_clang)
int declared_earlier() __attribute__((target("arch=core2")));
SUM(declared_earlier)
#pragma GCC push_options
#pragma GCC target("arch=core2")
SUM(under_pragma)
#pragma GCC pop_options

__attribute__((target("arch=core2"))) int by_hand() {
  Numbers<> numbers = below(5);
  auto at = numbers.begin();
  ++at;
  at.frame.resume();
  return at.frame.done() ? 0 : *at;
}

int main() {
  for (auto sum : {usual, cloned, without_vectors, unknown_to_clang, declared_earlier, under_pragma})
    if (sum() != 6) return 1;
  return by_hand() != 2;
}
