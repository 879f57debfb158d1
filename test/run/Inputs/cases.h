// Many cases in one program. It runs them all in order, or the one named on its command line.
#ifndef CASES_H
#define CASES_H

#include "../../conformance/harness.h"

#include <cstring>

struct Case {
  static inline Case* first = nullptr;
  static inline Case** last = &first;

  Case(const char* n, void (*b)()) : name(n), body(b) { *std::exchange(last, &next) = this; }

  const char* name;
  void (*body)();
  Case* next = nullptr;
};

#define CASE(name)              \
  void test();                  \
  Case registered(#name, test); \
  void test()

// `co_await give<Tracer>("name", 1)` pauses, and then makes its result in place.
template <class T>
struct Give : Pause {
  const char* name;
  int value;
  T await_resume() const { return T(name, value); }
};
template <class T>
Give<T> give(const char* name, int value = 0) { return {{}, name, value}; }

// Destroys a task at its first suspension, another at its second, and so on to the end.
template <class Make>
void at_each_point(Make make) {
  for (int steps = 0; !run_then_destroy(make(), steps); ++steps) {}
}

int main(int argc, char** argv) {
  for (Case* each = Case::first; each; each = each->next) {
    if (argc > 1 && std::strcmp(argv[1], each->name) != 0) continue;
    trace("### %s", each->name);
    each->body();
  }
}

#endif
