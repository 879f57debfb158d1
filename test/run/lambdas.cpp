// Lambdas that are coroutines, and plain ones that live in a coroutine.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/lambdas.expected -
#include "Inputs/cases.h"

#include <functional>
#include <memory>

namespace captures {
struct S {
  int n = 1;
  const char* kind() { return "mutable"; }
  const char* kind() const { return "const"; }
  void go() {
    int a = 2, items[2] = {3, 4};
    auto by_this = [this]() -> Task<> { co_await Pause{}; trace("%d %s", ++n, kind()); };
    auto by_copy = [*this]() -> Task<> { auto k = kind(); auto& r = n; co_await Pause{}; trace("%d %s", r, k); };
    auto changing = [*this, a]() mutable -> Task<> { co_await Pause{}; trace("%d %d %s", ++n, ++a, kind()); };
    auto arrays = [items, &r = a, p = std::make_unique<int>(5)]() -> Task<> { for (auto& i : items) r += co_await later(i + *p); };
    run(by_this()); run(by_copy()); run(changing()); run(changing()); run(arrays());
    trace("%d %d", n, a);
  }
};
CASE(captures) { S().go(); }
}  // namespace captures

namespace implicit_copies {
const char* kind(int&) { return "mutable"; }
const char* kind(const int&) { return "const"; }
CASE(implicit_copies) {
  int n = 1;
  Tracer t("t", 2), unused("unused");
  auto fixed = [=]() -> Task<> { auto& r = n; auto copy = t; co_await Pause{}; trace("%s %s %d %zu", kind(r), kind(n), copy.value, sizeof unused); };
  auto open = [=]() mutable -> Task<> { auto& r = n; co_await Pause{}; trace("%s %d", kind(r), ++n); };
  run(fixed()); run(open()); run(open());
}
}  // namespace implicit_copies

namespace references_outlive_nothing {
auto make(int& target) { return [&target]() -> Task<> { target += co_await later(1); }; }
CASE(references_outlive_nothing) { int n = 0; auto fn = make(n); scrub_stack(); run(fn()); trace("%d", n); }
}  // namespace references_outlive_nothing

namespace closure_is_gone {
CASE(closure_is_gone) {
  Task<int> task = [](Tracer t) -> Task<int> { co_return co_await later(t.value); }(Tracer("t", 1));
  trace("%d", run(std::move(task)));
  Task<int> (*pointer)(int) = [](int n) -> Task<int> { co_return co_await later(n); };
  trace("%d", run(pointer(2)));
}
}  // namespace closure_is_gone

namespace nesting {
Task<> f(int a) {
  int b = 2;
  auto one = [&, c = 3](int d) -> Task<int> {
    int e = 5;
    auto two = [=, &e]() -> Task<int> {
      auto three = [&] { return a + b + c + d + e; };
      ++e;
      co_await Pause{};
      co_return three();
    };
    co_return co_await two() + co_await [&]() -> Task<int> { co_return co_await later(e + b); }();
  };
  trace("%d", co_await one(4));
  trace("%d", co_await [](auto fn) -> Task<int> { co_return co_await fn(); }([&]() -> Task<int> { co_return a; }));
}
CASE(nesting) { run(f(1)); }
}  // namespace nesting

namespace plain_closures {
struct S {
  int n = 1;
  Task<> f(Tracer t, int& r) {
    int items[2] = {1, 2};
    const int fixed = r;
    auto copy = [=] { return t.value + items[1] + fixed + r; };
    auto reference = [&] { return ++n + ++r + ++t.value; };
    auto counter = [k = 0]() mutable { return ++k; };
    auto other = counter;
    auto uses = [&counter, copy] { return counter() + copy(); };
    auto moved = [t2 = std::move(t)] { return t2.value; };
    std::function<int(int)> recursive = [&](int k) { return k ? k + recursive(k - 1) : 0; };
    auto once = [] { static int calls = 0; return ++calls; };
    auto pointer = +[](int k) { return k; };
    auto shadow = [items = items[0]](int fixed2) { int r2 = fixed2; return items + r2; };
    static_assert(std::is_same_v<decltype(other), decltype(counter)>);
    co_await Pause{};
    int results[] = {copy(), reference(), uses(), other(), moved(), recursive(3), once(), pointer(4), shadow(1)};
    for (int each : results) trace("%d", each);
  }
};
CASE(plain_closures) { S s; int r = 3; run(s.f(Tracer("t", 2), r)); run(s.f(Tracer("t", 2), r)); }
}  // namespace plain_closures

namespace closure_places {
auto global = [](int n) -> Task<int> { co_return co_await later(n); };
template <class T> auto variable = [](T n) -> Task<T> { T k = n; co_await Pause{}; co_return k; };
struct S {
  int n = 3;
  std::function<Task<int>()> member = [this]() -> Task<int> { co_return co_await later(n); };
  Task<int> task;
  S() : task([](int k) -> Task<int> { co_return co_await later(k); }(4)) {}
  static inline auto shared = []() -> Task<int> { co_return co_await later(6); };
};
int defaulted(Task<int> (*fn)() = []() -> Task<int> { co_return co_await later(5); }) { return run(fn()); }
CASE(closure_places) {
  S s;
  trace("%d", run(global(1))); trace("%d", run(variable<int>(2))); trace("%d", run(s.member())); trace("%d", run(std::move(s.task)));
  trace("%d", defaulted()); trace("%d", run(S::shared()));
}
}  // namespace closure_places

namespace closure_over_stack_values {
int use(std::function<int()> fn) { return fn(); }
Task<int> slow(std::function<int()> fn) { co_await Pause{}; co_return fn(); }
Task<> f() {
  for (int i = 0; i < 2; ++i) {
    auto [a, b] = std::pair(i, 2);
    const int& r = a;
    static int shared = eval("shared", 7);
    constexpr int k = 3;
    struct Local { int n; int get() const { return n + k + shared; } };
    auto fn = [a2 = a, &b2 = b, &r, i] { return Local{a2}.get() + b2 + r + i + k; };
    trace("%d", co_await slow(fn) + co_await slow([&] { return r + shared; }));
  }
  try { co_await fail(1); } catch (const Error& e) { trace("%d", use([&] { return e.code; })); }
}
CASE(closure_over_stack_values) { run(f()); }
}  // namespace closure_over_stack_values

namespace closure_in_types {
template <class F> struct Defer { F fn; ~Defer() { fn(); } };
template <class F> Defer(F) -> Defer<F>;
template <class F> Defer<F> defer(F fn) { return {fn}; }
Task<> f() {
  int n = 0;
  Defer one{[&] { trace("one %d", n); }};
  auto two = defer([&] { trace("two %d", n); });
  const auto& three = defer([&] { trace("three %d", n); });
  auto less = [](int a, int b) { return a < b; };
  using Less = decltype(less);
  struct Holder { Less fn; } holder{less};
  auto pair = std::pair([] { return 1; }, [] { return 2; });
  auto called = [&] { struct R { int v; }; return R{n + 4}; }();
  n = co_await later(holder.fn(1, 2) + pair.second() + called.v);
  (void)three;
}
CASE(closure_in_types) { at_each_point(f); }
}  // namespace closure_in_types

namespace static_closure {
Task<int> f() {
  static auto counter = [n = 0]() mutable { return ++n; };
  static const auto table = [] { return eval("table", 5); }();
  auto copy = counter;
  counter();
  co_await Pause{};
  co_return copy() + table;
}
CASE(static_closure) { trace("%d", run(f())); trace("%d", run(f())); }
}  // namespace static_closure
