// What only MN_ASYNC functions can do, and the three words in the places where they are tricky.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/annotated.expected -
#include "Inputs/cases.h"

#include <mn/keywords.h>

void rethrow() { throw; }

namespace await_in_handler {
MN_ASYNC Task<int> f() {
  Tracer outer("outer");
  for (int i = 0; i < 3; ++i) {
    try {
      try {
        await(fail(i));
      } catch (Error& e) {
        Tracer inner("inner");
        e.code += await(later(10));
        if (i == 0) continue;
        if (i == 1) rethrow();
        try {
          await(fail(7));
        } catch (const Error& second) {
          trace("%d %d", second.code, await(later(e.code)));
        }
        await(Pause{});
        throw;
      }
    } catch (int) {
      await(later(-1));
    } catch (Error copy) {
      trace("%d", await(later(1)) + copy.code);
      if (i == 2) return copy.code;
    }
    trace("handled %d", std::current_exception() == nullptr);
  }
  return 0;
}
CASE(await_in_handler) { trace("%d", run(f())); }
}  // namespace await_in_handler

namespace exception_lives {
MN_ASYNC Task<> f() {
  try {
    throw Tracer("thrown");
  } catch (Tracer copy) {
    ++copy.value;
    auto report = [&] { trace("%d", copy.value); };
    await(Pause{});
    report();
    await(Pause{});
  }
  trace("after");
}
CASE(exception_lives) { at_each_point(f); }
}  // namespace exception_lives

namespace handlers_interleave {
MN_ASYNC Task<> f(int code) try {
  throw Error{code};
} catch (...) {
  await(Pause{});
  try { throw; } catch (Error e) { trace("%d", e.code); }
}
template <class E>
MN_ASYNC Generator<int> g(E thrown) {
  try { throw thrown; } catch (const E& e) { auto& same = e; auto get = [&] { return e; }; yield(1); yield(same + get()); }
}
CASE(handlers_interleave) {
  Task<> a = f(1), b = f(2);
  a.start(); b.start();
  trace("outside %d", std::current_exception() == nullptr);
  run_queue.drain();
  for (int n : g(4)) trace("%d", n);
}
}  // namespace handlers_interleave

namespace handler_kinds {
struct Base { virtual ~Base() = default; int n = 1; };
struct Other { virtual ~Other() = default; int k = 2; };
struct Derived : Other, Base {};
Derived global;
MN_ASYNC Task<> f() {
  try { throw &global; } catch (Base* p) { p->n += await(later(1)); trace("%d", p->n); p = nullptr; await(Pause{}); trace("%d", !p); }
  try { throw &global; } catch (Base* const& p) { await(Pause{}); trace("%d", p->n); }
  try { throw Derived(); } catch (Base& b) { Base* before = &b; await(Pause{}); trace("%d", before == &b); }
  try { throw "text"; } catch (const char* s) { await(Pause{}); trace("%s", s); }
  try { throw 1; } catch (int) { await(Pause{}); goto out; }
out:
  trace("out");
}
CASE(handler_kinds) { run(f()); }
}  // namespace handler_kinds

namespace three_words {
struct S {
  int await(int n) { return n; }
  static int yield(int n) { return n; }
  Later get() { return later(3); }
  MN_ASYNC Task<int> f() { return await(later(this->await(1))) + S::yield(2) + -await(get()); }
};
struct Pair { int a, b; };
struct Gives : Pause { Pair await_resume() const { return {1, 2}; } };
#define TWICE(e) (await(e) + await(e))
#define FINISH(v) return v
MN_ASYNC Generator<Pair> pairs() { yield({1, 2}); yield(Pair{3, 4}); return; }
MN_ASYNC Task<Pair> braces() { return {await(Gives{}).b, await((trace("comma"), later(2)))}; }
MN_ASYNC Task<int> macros() { auto plain = [] { return 1; }; FINISH(TWICE(later(plain()))); }
MN_ASYNC Task<> empty() {}
template <class... A>
MN_ASYNC Task<int> sum(A... a) { (await(a), ...); return (await(a) + ...); }
MN_ASYNC Task<int> nested() { return await([](auto n) MN_ASYNC -> Task<int> { return await(later(n)); }(await(later(5)))); }
CASE(three_words) {
  S s;
  trace("%d", run(s.f()));
  for (const Pair& p : pairs()) trace("%d", p.b);
  trace("%d", run(braces()).a); trace("%d", run(macros())); run(empty()); trace("%d", run(sum(later(1), later(2)))); trace("%d", run(nested()));
}
}  // namespace three_words
