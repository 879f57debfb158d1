// Coroutines that are templates: each is lowered once, and must suit every instantiation.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/templates.expected -
#include "Inputs/cases.h"

#include <array>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

namespace dependent_results {
template <class A> Task<> discard(A a) { co_await a; (void)co_await a; co_await a, trace("after"); }
template <class T, class A> Task<T> pass(A a) { co_return co_await a; }
template <class A> auto deduced(A a) -> Task<decltype(a.await_resume())> { co_return co_await std::move(a); }
template <class A> Task<> keep(A a) { auto&& r = co_await a; decltype(auto) s = co_await a; const auto& t = co_await a; co_await Pause{}; trace("%d", r.value + s.value + t.value); }
struct Lends : Pause { Tracer* t; Tracer& await_resume() const { return *t; } };
CASE(dependent_results) {
  Tracer t("t", 2);
  run(discard(Pause{})); run(discard(later(1))); run(discard(give<Pinned>("p")));
  run(pass<void>(Pause{})); run(pass<int>(later(1))); run(pass<Tracer>(give<Tracer>("t")));
  run(deduced(Pause{})); run(deduced(later(2)));
  run(keep(give<Pinned>("k", 1))); run(keep(Lends{{}, &t}));
}
}  // namespace dependent_results

namespace dependent_locals {
template <class T, class U> Task<> f(U&& u) {
  T a = u;
  T b(u);
  T c{u};
  auto d = u;
  typename std::remove_reference<T>::type e[2] = {u, u};
  co_await Pause{};
  trace("%d %d %d %d %d", &a == &u, &b == &u, &c == &u, &d == &u, e == &u);
}
template <class T> Task<> g() { T a; T b{}; T c = {}; co_await Pause{}; (void)a; trace("%zu", sizeof b + sizeof c); }
CASE(dependent_locals) {
  int n = 1; Tracer t("t");
  run(f<int>(n)); run(f<int&>(n)); run(f<Tracer>(t)); run(f<const Tracer&>(t));
  run(g<int>()); run(g<int[3]>()); run(g<std::pair<int, int>>());
}
}  // namespace dependent_locals

namespace dependent_conversions {
struct From { From(int k) : t("from", k) {} Tracer t; };
Task<int> use(const From& f) { co_await Pause{}; co_return f.t.value; }
Task<int> use(const std::string& s) { co_await Pause{}; co_return int(s.size()); }
template <class T> Task<> f(T t) { trace("%d", co_await use(t)); }
template <class F, class... A> Task<> call(F fn, A... a) { trace("%d", co_await fn(a...)); }
template <class T> Generator<T> converts() { co_yield 1; }
Task<int> two(const From& a, const long& b) { co_await Pause{}; co_return a.t.value + int(b); }
CASE(dependent_conversions) {
  run(f(1)); run(f("a string that is too long to be inline")); run(f(From(2)));
  run(call(two, 1, 2)); run(call(two, From(3), 4L));
  for (auto& v : converts<From>()) trace("%d", v.t.value);
  for (auto& v : converts<long>()) trace("%ld", v);
}
}  // namespace dependent_conversions

namespace conversion_declared_later {
template <class F> Task<> call(F fn) { trace("%d", co_await fn(1)); }
struct Late { Late(int k) : t("late", k) {} Tracer t; };
Task<int> use(const Late& l) { co_await Pause{}; co_return l.t.value; }
CASE(conversion_declared_later) {
  run(call(use));
  run(call([](const Late& l) { return use(l); }));
  run(call([](int n) { return later(n); }));
}
}  // namespace conversion_declared_later

namespace member_conversion_declared_later {
template <class S> Task<> call(S& s) { trace("%d", co_await s.send("text", 1)); }
struct Late { Late(const char* k) : t(k) {} Tracer t; };
struct One { Task<int> send(const Late&, int n) { co_return co_await later(n); } };
struct Two { Task<int> send(const char*, const long& n) { co_await Pause{}; co_return int(n); } };
CASE(member_conversion_declared_later) { One one; Two two; run(call(one)); run(call(two)); }
}  // namespace member_conversion_declared_later

namespace discarded_branches {
template <class T> Task<int> f(T t) {
  if constexpr (std::is_same_v<T, int>) {
    auto n = t + 1;
    co_return co_await later(n);
  } else if constexpr (std::is_pointer_v<T>) {
    struct Local { decltype(*t) r; } local{*t};
    auto get = [&] { return local.r; };
    co_await Pause{};
    co_return get();
  } else {
    typename T::first_type first = t.first;
    auto [a, b] = t;
    using U = decltype(t.second);
    constexpr bool wide = sizeof(U) > 1;
    if constexpr (wide) { U u = b; co_await Pause{}; a += u; }
    co_return a + co_await later(first);
  }
}
template <int N> Task<int> down() { if constexpr (N == 0) co_return 0; else co_return N + co_await down<N - 1>(); }
CASE(discarded_branches) {
  int n = 4;
  trace("%d", run(f(1))); trace("%d", run(f(&n))); trace("%d", run(f(std::pair(1, 2)))); trace("%d", run(f(std::pair(1, 'a')))); trace("%d", run(down<3>()));
}
}  // namespace discarded_branches

namespace folds {
template <class... A> Task<int> sum(A... a) { co_return (0 + ... + co_await a); }
template <class... A> Task<int> minus(A... a) { co_return (co_await a - ...); }
template <class... A> Task<bool> any(A... a) { co_return (co_await a || ... || co_await later(0)); }
template <class... A> Task<int> last(A... a) { co_return (co_await a, ...); }
template <class... A> Task<int> before(A... a) { co_return (co_await later(1) + ... + a); }
template <class... A> Task<> temporaries(A... a) { (Tracer("t", co_await a), ...); trace("end"); }
template <class... A> Task<> total(A... a) { int n = 0; ((n += co_await a), ...); trace("%d", n); }
template <class... A> Task<> header(A... a) { while ((... && co_await a)) break; if ((co_await a + ...) > 1) trace("big"); }
CASE(folds) {
  trace("%d", run(sum())); trace("%d", run(sum(later(1), later(2)))); trace("%d", run(minus(later(9), later(3), later(1))));
  trace("%d", run(any(later(0), later(1), later(2)))); trace("%d", run(any())); trace("%d", run(last(later(1), later(2))));
  trace("%d", run(before(1, 2))); run(total(later(1), later(2))); run(header(later(1), later(2)));
  at_each_point([] { return temporaries(later(1), later(2)); });
}
}  // namespace folds

namespace expansions {
template <class... A> Task<> tuple(A... a) {
  std::tuple<decltype(a.await_resume())...> t{co_await a...};
  auto u = std::tuple{co_await a...};
  auto [x, y] = std::pair{co_await a...};
  std::array<int, sizeof...(A)> items{{co_await a...}};
  std::vector<int> v{0, co_await a..., 9};
  co_await Pause{};
  trace("%d %d %d %d %zu", std::get<0>(t), std::get<1>(u), x + y, items[1], v.size());
}
template <class T, std::size_t... I> Task<> indexed(T t, std::index_sequence<I...>) { (trace("%zu %d", I, co_await std::get<I>(t)), ...); }
template <class... T> Task<> typed() { (trace("%d", co_await later(sizeof(T)) + int(T{})), ...); }
template <class... A> Task<> forwarded(A&&... a) { (trace("%d", co_await std::forward<A>(a)), ...); (trace("%d", co_await std::forward<decltype(a)>(a)), ...); }
CASE(expansions) {
  run(tuple(later(1), later(2))); run(indexed(std::tuple(later(1), later(2)), std::make_index_sequence<2>()));
  run(typed<char, int>()); Later l = later(1); run(forwarded(l, later(2)));
}
}  // namespace expansions

namespace expansion_of_objects {
template <class... I> Task<> f(I... i) {
  Pinned items[] = {Pinned("item", co_await later(i))...};
  co_await Pause{};
  trace("%d", items[1].value);
}
template <class... I> Task<> g(I... i) { std::array<Tracer, sizeof...(I)> items{co_await give<Tracer>("item", i)...}; trace("%d", items[0].value); }
CASE(expansion_of_objects) { at_each_point([] { return f(1, 2); }); run(g(1, 2)); }
}  // namespace expansion_of_objects

namespace nested_expansions {
template <class... N> int add(N... n) { return (0 + ... + n); }
template <class... N> Task<> inner_plain(N... n) { (trace("%d", co_await later(n + add(n...) + int(sizeof...(n)))), ...); }
template <class... N> Task<> inner_temporaries(N... n) { (trace("%d", co_await later(n + add(n * 2 ...))), ...); }
CASE(nested_expansions) { run(inner_plain(1, 2)); run(inner_temporaries(1, 2)); }
}  // namespace nested_expansions

namespace template_packs {
template <class T> struct One { static Later get() { return later(1); } };
template <class T> struct Two { static Later get() { return later(2); } };
template <template <class> class... W> Task<> f() { (trace("%d", co_await W<int>::get()), ...); }
template <class... T> Task<> g() { (trace("%d", co_await T::get()), ...); }
template <auto... V> Task<> h() { (trace("%d", co_await later(std::integral_constant<decltype(V), V>::value)), ...); }
CASE(template_packs) { run(f<One, Two>()); run(g<One<int>, Two<int>>()); run(h<1, 'a'>()); }
}  // namespace template_packs

namespace captured_packs {
template <class... N> Task<> all(N... n) { auto sum = [n...] { return (n + ...); }; auto by_reference = [&] { return (n * ...); }; co_await Pause{}; trace("%d %d", sum(), by_reference()); }
template <class... N> Task<> implicit(N... n) { (trace("%d", co_await later([&] { return n; }())), ...); }
template <class... N> Task<> outer(N... n) { auto inner = [n...]() -> Task<int> { co_return (co_await later(n) + ...); }; trace("%d", co_await inner()); }
CASE(captured_packs) { run(all(2, 3)); run(implicit(1, 2)); run(outer(1, 2)); }
}  // namespace captured_packs

namespace captured_element {
template <class... N> Task<> f(N... n) { (trace("%d", co_await later([n] { return n; }())), ...); (trace("%d", [&n] { return ++n; }() + co_await later(0)), ...); (trace("%d", co_await later([=]() mutable { return ++n; }())), ...); trace("%d", (n + ...)); }
CASE(captured_element) { run(f(1, 2)); }
}  // namespace captured_element

namespace class_templates {
template <class T> struct Base { T base = 1; Later wait() { return later(2); } template <class U> Task<U> as() { co_return U(co_await later(3)); } };
template <class T, int N> struct Box : Base<T> {
  using Value = T;
  struct Nested { Task<Value> get(); };
  Task<Value> get() const&;
  Task<Value> get() && { co_return co_await this->wait() + this->base; }
  template <class U> static auto make(U u) -> Task<Box>;
  friend Task<T> peek(Box& b) { co_return b.secret + co_await b.template as<T>(); }
  operator Task<T>() { co_return co_await later(N); }
  Task<T> operator()(T t) { Value v = t; co_await Pause{}; co_return v; }
 private:
  T secret = 5;
};
template <class V, int M> Task<typename Box<V, M>::Value> Box<V, M>::get() const& { Value v = secret; co_await Pause{}; co_return v + M; }
template <class V, int M> template <class machine> auto Box<V, M>::make(machine) -> Task<Box> { co_await Pause{}; co_return Box(); }
template <class T, int N> Task<T> Box<T, N>::Nested::get() { co_return co_await later(N); }
template <> Task<char> Box<char, 0>::get() const& { co_return char(co_await later(7)); }
template struct Box<long, 1>;
CASE(class_templates) {
  Box<int, 4> b; Box<char, 0> c; Box<int, 4>::Nested n;
  trace("%d", run(b.get())); trace("%d", run(std::move(b).get())); trace("%d", run(peek(b))); trace("%d", run<int>(b)); trace("%d", run(b(1)));
  run(Box<int, 1>::make(1)); trace("%d", run(c.get())); trace("%d", run(n.get()));
}
}  // namespace class_templates

namespace never_instantiated {
template <class T, class... A> typename T::task f(T t, A&&... a) {
  typename T::lock lock(t);
  auto [x, y] = co_await t.template get<int>(a...);
  for (auto&& each : co_await t.all()) co_yield each + x;
  if constexpr (T::flag) (co_await a, ...);
  T::call({1, 2}, co_await y, new T(co_await x));
  co_return t && co_await t ? x : y;
}
CASE(never_instantiated) { trace("compiles"); }
}  // namespace never_instantiated

namespace dependent_order {
struct Stream { Stream& operator<<(int n) { trace("<< %d", n); return *this; } };
template <class T> Task<int> bump(T& n) { co_await Pause{}; co_return ++n; }
template <class T> Task<> shift(T t) { int n = 1; (void)(t << n << co_await bump(n)); }
template <class T> Task<> assign(T t) { T items[3] = {}; items[co_await bump(t)] = t; trace("%d %d", items[1], items[2]); }
template <class T> Task<> list(T t) { T items[] = {t, co_await bump(t), t}; trace("%d %d %d", items[0], items[1], items[2]); }
template <class T> Task<> pick(T t) { T r = t ? T("yes", co_await later(1)) : T("no"); trace("%s", r.name); }
template <class T> Task<> bits(T t) { t.b = co_await later(1); trace("%d", std::max<int>(t.b, co_await later(0))); }
struct Bits { int b : 3; };
CASE(dependent_order) { run(shift(Stream{})); run(shift(1)); run(assign(0)); run(list(1)); run(pick(Tracer("t", 1))); run(bits(Bits{})); }
}  // namespace dependent_order

namespace dependent_by_value {
template <class T> int take(T t, int n) { return t.value + n; }
template <class T> int peek(const T& t, int n) { return t.value + n; }

template <class T> Task<> f() { trace("%d", peek(T("b", 1), co_await later(1))); trace("%d", take(T("a", co_await later(2)), 1)); }

CASE(dependent_by_value) {
  run(f<Tracer>()); run(f<Pinned>()); 
  }
}  // namespace dependent_by_value

namespace dependent_ranges {
template <class R> Task<> f(R&& r) { for (auto&& x : r) co_await later(int(x)); for (const long& x : std::forward<R>(r)) co_await later(int(x)); }
template <class T> Task<> g(T t) { for (auto x : {t, t + 1}) co_await later(x); for (auto [a, b] : std::vector<std::pair<T, T>>{{t, t}}) co_await later(a + b); }
Generator<int> numbers() { co_yield 1; }
CASE(dependent_ranges) { int raw[] = {1, 2}; run(f(raw)); run(f(std::vector<int>{3})); run(g(4)); }
}  // namespace dependent_ranges

namespace generic_lambdas {
template <class T> Task<> f(T t) {
  auto inner = [&t](auto a, auto&& b) -> Task<decltype(a)> { auto sum = a + t; sum += co_await later(b); co_return sum; };
  trace("%d", co_await inner(1, 2));
  trace("%g", co_await inner(1.5, 3));
  auto self = [](auto& again, int n) -> Task<int> { co_return n ? n + co_await again(again, n - 1) : 0; };
  trace("%d", co_await self(self, 2));
  auto branch = [](auto v) -> Task<int> { if constexpr (std::is_class_v<decltype(v)>) { auto n = v.value; co_await Pause{}; co_return n; } else co_return v; };
  trace("%d", co_await branch(later(3)) + co_await branch(4));
}
CASE(generic_lambdas) {
  run(f(1));
  auto sum = [](auto... n) -> Task<int> { co_return (co_await later(n) + ...); };
  trace("%d", run(sum(1, 2)));
}
}  // namespace generic_lambdas

namespace dependent_constants {
template <class T> Task<> f(T t) {
  const auto size = sizeof(T);
  const T copy = t;
  const T one = 1;
  constexpr std::size_t n = size + 1;
  static int calls = 0;
  static T last = t;
  std::array<T, n> items{};
  enum { width = sizeof t };
  co_await Pause{};
  trace("%zu %d %d %d %d", items.size(), int(copy + one), ++calls, int(last), width);
}
CASE(dependent_constants) { run(f(1)); run(f(2.5)); run(f(3)); }
}  // namespace dependent_constants

namespace constants_from_variables {
template <class T, class Tag> Task<> f(Tag tag) {
  std::array<T, 3> items{};
  auto& same = items;
  const auto size = items.size();
  const auto again = same.size();
  const int tagged = tag;
  const int more = tagged + 1;
  std::array<T, size + more> other{};
  auto pair = std::pair(again, size);
  co_await Pause{};
  trace("%zu %zu", other.size(), pair.first);
}
CASE(constants_from_variables) { run(f<int>(std::integral_constant<int, 2>())); }
}  // namespace constants_from_variables

namespace discarded_conversions {
template <class T> Task<int> use(const T& t) { co_await Pause{}; co_return int(t); }
template <class T> Task<> f() { if constexpr (!std::is_void_v<T>) trace("%d", co_await use<T>('a')); co_return; }
CASE(discarded_conversions) { run(f<long>()); run(f<void>()); }
}  // namespace discarded_conversions

namespace member_templates {
struct Box { template <class T> T as() const { return T(1); } template <int N> static constexpr int number = N; };
struct Gives : Pause { Box await_resume() const { return {}; } };
template <class T> Task<> f(Box parameter) {
  Box local;
  int n = parameter.as<int>() + local.as<char>() + (co_await Gives{}).as<int>() + local.number<2>;
  auto last = co_await Gives{};
  trace("%d", n + last.as<int>() + [&] { return local.as<int>(); }());
}
CASE(member_templates) { run(f<int>({})); }
}  // namespace member_templates

namespace final_promise {
template <class T> struct Job {
  struct promise_type final {
    Job get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(T t) { trace("%d", t); }
    void unhandled_exception() {}
  };
};
template <class T> Job<T> f(T t) { t += co_await later(1); co_return t; }
CASE(final_promise) { f(1); run_queue.drain(); }
}  // namespace final_promise

namespace alike_awaits {
struct Wraps { template <class T> struct Of : Pause { T t; T await_resume() { return t; } }; template <class T> Of<T> operator()(T&& t) { return {{}, t}; } };
int whole() { return 1; }
double half() { return 0.5; }
template <class W> Task<> f(W w) { trace("%d", co_await w(whole())); trace("%g", co_await w(half())); }
CASE(alike_awaits) { run(f(Wraps{})); }
}  // namespace alike_awaits

namespace conversion_by_instance {
struct Wide { Wide(int k) : t("wide", k) {} Tracer t; };
struct Plain { static Later pick(int n) { return later(n); } static void pick(char*); };
struct Converting { static Task<int> pick(const Wide& w) { co_await Pause{}; co_return w.t.value; } static void pick(char*); };
template <class Picker> Task<> f(int n) { trace("%d", co_await Picker::pick(n)); }
CASE(conversion_by_instance) { run(f<Plain>(1)); run(f<Converting>(2)); }
}  // namespace conversion_by_instance

namespace comma_that_may_be_overloaded {
struct Marker { template <class T> friend T&& operator,(T&& t, Marker) { return std::forward<T>(t); } };
const char* kind(Marker) { return "void"; }
const char* kind(const Tracer& t) { return t.name; }
template <class A> Task<> f(A a) { trace("%s", kind((co_await a, Marker{}))); co_await later(kind((co_await a, Marker{}))[0]); }
CASE(comma_that_may_be_overloaded) { run(f(Pause{})); run(f(give<Tracer>("value"))); }
}  // namespace comma_that_may_be_overloaded

namespace packs_with_generated_names {
template <class... A> Task<int> f(int state, char, A... arguments) { auto all = std::tuple(arguments...); co_return state + (co_await later(arguments) + ...) + std::get<0>(all); }
CASE(packs_with_generated_names) { trace("%d", run(f(1, 'x', 2, 3))); }
}  // namespace packs_with_generated_names

namespace yielded_braces {
template <class T> Generator<T> g() { co_yield {2}; co_yield {}; co_yield T{3}; }
struct From { From(int k = 0) : t("from", k) {} Tracer t; };
CASE(yielded_braces) { for (auto& v : g<From>()) trace("%d", v.t.value); for (auto& v : g<long>()) trace("%ld", v); }
}  // namespace yielded_braces

namespace inherited_members {
struct B { virtual ~B() = default; protected: int prot = 1; Task<int> helper() { co_return 2; } struct Hidden { int n = 3; }; Hidden hide() { return {}; } };
struct D : B { Task<> f() { auto h = hide(); auto l = [this] { return prot; }; trace("%d", co_await B::helper() + co_await helper() + h.n + l() + B::prot); } };
template <class T> struct E : T { using T::helper; Task<> f() const volatile { co_return; } Task<> g() { auto h = this->hide(); trace("%d", co_await helper() + co_await T::helper() + h.n); } };
union U { int i; Task<int> f() { co_return co_await later(i); } };
CASE(inherited_members) { D d; run(d.f()); E<B> e; run(e.f()); run(e.g()); U u{4}; run(u.f()); }
}  // namespace inherited_members

namespace members_in_generic_lambdas {
class S {
  int n = 1;
  int twice(int k) const { return 2 * k; }
  Later wait(int k) { return later(k + n); }
 public:
  template <class... A> Task<> pack(A... a) { (trace("%d", co_await later(a + n + twice(a))), ...); auto all = std::tuple{co_await wait(a)..., n}; co_await wait(std::get<0>(all)); }
  Task<> lambda() { co_await [this](auto a) -> Task<> { auto sum = a + n + twice(a); co_await wait(sum); co_await later(a + n); }(2); }
  template <class T> Task<> branch(T t) { if constexpr (sizeof(T) > 1) { auto sum = t + n + twice(t); co_await wait(sum); } }
};
CASE(members_in_generic_lambdas) { S s; run(s.pack(1, 2)); run(s.lambda()); run(s.branch(3)); }
}  // namespace members_in_generic_lambdas
