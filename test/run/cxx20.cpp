// C++20 around and inside coroutines.
// RUN: %lower -std=c++20 -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/cxx20.expected -
#include "Inputs/cases.h"

#include <array>
#include <compare>
#include <concepts>
#include <source_location>
#include <span>
#include <string>
#include <tuple>

namespace constraints {
template <class T> concept Awaitable = requires(T t) { t.await_ready(); } || requires(T t) { t.operator co_await(); } || requires(T t) { operator co_await(t); };
struct Delay { Later operator co_await() { return later(2); } };
Task<int> f(Awaitable auto a, std::integral auto... n) { std::integral auto k = co_await a; const std::integral auto& r = k + 1; co_await Pause{}; co_return (r + ... + n); }
template <class T> Task<int> g(T t) requires requires { t.value; } {
  auto local = t;
  co_await Pause{};
  if constexpr (requires { local.name; }) { auto name = local.name; co_await Pause{}; trace("%s", name); }
  if constexpr (requires(int k) { { local.value + k } -> std::same_as<int>; }) co_await later(1);
  co_return local.value;
}
CASE(constraints) { trace("%d", run(f(later(1), 1, 2))); trace("%d", run(f(Delay{}))); run(g(later(1))); run(g(Tracer("t"))); }
}  // namespace constraints

namespace designators {
struct Options { Pinned a; int b = 2; int c; Tracer d = Tracer("d"); };
struct Plain { int x = 0, y = 0; };
Task<int> use(const Plain& p) { co_await Pause{}; co_return p.x + p.y; }
Task<> f() {
  Options o{.a = Pinned("a"), .c = co_await later(3)};
  Options p{.a{"p", 1}, .b{co_await later(1)}, .c = 0};
  trace("%d", co_await use({.x = eval("x", 1), .y = co_await later(4)}));
  trace("%d %d %d", o.b, o.c, p.b);
}
CASE(designators) { run(f()); }
}  // namespace designators

namespace parenthesised_aggregates {
struct Pair { int a; int b; };
Task<> f() { Pair p(eval("a", 1), co_await later(2)); int items[](1, co_await later(3)); auto q = Pair(co_await later(4), 5); co_await Pause{}; trace("%d %d %d", p.b, items[1], q.a); }
CASE(parenthesised_aggregates) { run(f()); }
}  // namespace parenthesised_aggregates

namespace comparisons {
struct V { int n; auto operator<=>(const V&) const = default; bool operator==(int k) const { return n == k; } };
Task<> f() { V v{1}; trace("%d", v < V{co_await later(2)}); trace("%d", co_await later(1) != v); trace("%d", (co_await later(1) <=> 2) < 0); auto o = v <=> V{co_await later(0)}; co_await Pause{}; trace("%d", o > 0); }
CASE(comparisons) { run(f()); }
}  // namespace comparisons

namespace new_lambdas {
template <class... A> Task<> f(A... a) {
  auto held = [... b = a + 1]() -> Task<int> { co_return (co_await later(b) + ...); };
  auto typed = []<class T, std::size_t... I>(T t, std::index_sequence<I...>) -> Task<T> { T sum = t; ((sum += co_await later(I)), ...); co_return sum; };
  decltype([] { return 3; }) stateless;
  auto [x, y] = std::pair(1, 2);
  trace("%d", co_await held());
  trace("%d", co_await typed(1, std::make_index_sequence<2>()) + stateless() + x + y);
}
CASE(new_lambdas) { run(f(1, 2)); }
}  // namespace new_lambdas

namespace statements {
enum class Colour { red, green };
consteval int twice(int n) { return 2 * n; }
Task<> f() {
  using enum Colour;
  constinit static int shared = 1;
  auto c = green;
  for (std::array items{1, co_await later(2)}; int i : items) [[likely]] { co_await later(i); }
  if (co_await later(1)) [[unlikely]] co_await later(twice(2)); else [[likely]] trace("no");
  switch (c) { [[likely]] case green: co_await later(shared); break; case red: break; }
}
CASE(statements) { run(f()); }
}  // namespace statements

namespace locations {
using Where = std::source_location;
Task<int> line(Where w = Where::current()) { co_await Pause{}; co_return int(w.line()); }
Task<int> by_reference(int, const Where& w = Where::current()) { co_await Pause{}; co_return int(w.line()); }
struct Here : Pause { int await_resume(Where w = Where::current()) { return int(w.line()); } };
Task<> f() {
  trace("%d", co_await line() - __LINE__);
  trace("%d", co_await by_reference(1) - __LINE__);
  trace("%d", co_await Here{} - __LINE__);
}
CASE(locations) { run(f()); }
}  // namespace locations

namespace views {
Task<int> sum(std::span<const int> items) { int n = 0; for (int i : items) n += co_await later(i); co_return n; }
struct Name { char text[4]; };
template <Name N> Task<> named() { auto copy = N; co_await Pause{}; trace("%s", copy.text); }
Task<> f() { trace("%d", co_await sum(std::array{1, 2})); trace("%d", co_await sum({{3, 4}})); co_await named<Name{"abc"}>(); }
CASE(views) { run(f()); }
}  // namespace views

namespace packs_in_lambdas {
template <class... A> Task<> f(A... a) {
  std::tuple<A...> t(a...);
  co_await std::apply([](auto&... x) -> Task<> { (trace("%d", co_await later(x)), ...); }, t);
  co_await [&]<std::size_t... I>(std::index_sequence<I...>) -> Task<> { ((co_await later(std::get<I>(t) + a)), ...); }(std::index_sequence_for<A...>{});
  for (int i = 0; i < 2; ++i) ((a += co_await later(a)), ...);
  ((a > 2 ? co_await later(a) : 0), ...);
  (void)std::initializer_list<int>{(co_await later(a), 0)...};
  (co_await [](auto v) -> Task<> { co_await later(v); }(a), ...);
  ([&] { trace("%d", a); }(), ...);
  try { (co_await fail(a), ...); } catch (Error e) { trace("%d", e.code); }
  auto sum = (co_await later(a) + ...) + (co_await later(a) * ...);
  co_await later(sum);
}
CASE(packs_in_lambdas) { run(f(1, 2)); }
}  // namespace packs_in_lambdas
