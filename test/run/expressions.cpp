// Suspensions inside expressions: order, value categories, and the life of every temporary.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/expressions.expected -
#include "Inputs/cases.h"

#include <array>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

namespace immovable_arguments {
struct Fixed { explicit Fixed(int k) : n(k) {} Fixed(const Fixed&) = delete; int n; };
int add(Fixed a, Fixed b) { return a.n + b.n; }
Task<> f() {
  trace("%d", add(Fixed(co_await later(1)), Fixed(co_await later(2))));
  trace("%d", add(Fixed(3), Fixed(co_await later(4))));
}
CASE(immovable_arguments) { run(f()); }
}  // namespace immovable_arguments

namespace aggregate_with_reference {
struct Mixed { Pinned first; const int& second; Tracer third; int fourth; };
Task<> f() {
  int n = 5;
  Mixed mixed{Pinned("first"), n, Tracer("third"), co_await later(1)};
  n = co_await later(6);
  trace("%d %d", mixed.second, mixed.fourth);
}
CASE(aggregate_with_reference) { at_each_point(f); }
}  // namespace aggregate_with_reference

namespace aggregate_extends {
struct Holder { const Tracer& held; int n; Tracer&& other; };
Task<> f() {
  Holder h{Tracer("held", 1), co_await later(1), Tracer("other", 2)};
  co_await later(2);
  trace("%d %d %d", h.held.value, h.n, h.other.value);
}
CASE(aggregate_extends) { run(f()); }
}  // namespace aggregate_extends

namespace aggregate_defaults {
struct Inner { Pinned p; int n = 7; };
struct Outer { Inner a; int b; int c = b + 1; Tracer t{"default", c}; };
Task<> f() {
  Outer o{{Pinned("p")}, co_await later(1)};
  co_await later(2);
  trace("%d %d %d", o.a.n, o.b, o.c);
}
CASE(aggregate_defaults) { run(f()); }
}  // namespace aggregate_defaults

namespace arrays_of_objects {
Task<> f() {
  Pinned grid[2][2] = {{Pinned("a"), Pinned("b", co_await later(1))}, {co_await give<Pinned>("c"), Pinned("d")}};
  std::array<Pinned, 2> pair = {Pinned("e"), co_await give<Pinned>("f")};
  Tracer open[] = {Tracer("g"), Tracer("h", co_await later(2))};
  co_await later(3);
  trace("%d %s %zu", grid[0][1].value, pair[1].name, sizeof open / sizeof *open);
}
CASE(arrays_of_objects) { run(f()); }
}  // namespace arrays_of_objects

namespace unions_and_bits {
struct Bits { unsigned a : 3; unsigned b : 5; };
union Either { int i; float f; };
int sum(const unsigned& a, int b) { return int(a) + b; }
Task<> f() {
  Bits bits{1, 2};
  bits.a = unsigned(co_await later(5));
  bits.b += unsigned(co_await later(4));
  Either e{co_await later(3)};
  trace("%d %d", sum(bits.a, co_await later(1)), e.i);
  trace("%d %d", int(bits.a), bits.b << co_await later(1));
}
CASE(unions_and_bits) { run(f()); }
}  // namespace unions_and_bits

namespace braced_constructor {
struct Pair { Pair(Tracer a, int b) { trace("pair %d %d", a.value, b); } };
struct Plain { Plain(int a, int b, const Tracer& c) { trace("plain %d %d %d", a, b, c.value); } };
Task<> f() {
  int n = 1;
  Plain p{n, (n = 2, co_await later(5)), Tracer("t", n)};
  Plain q = {eval("x", 1), co_await later(6), Tracer("u", eval("y", 2))};
  co_await later(7);
}
CASE(braced_constructor) { run(f()); }
}  // namespace braced_constructor

namespace initializer_lists {
int total(std::initializer_list<Tracer> items) { int n = 0; for (auto& t : items) n += t.value; return n; }
Task<int> slowly(std::initializer_list<int> items) { int n = 0; for (int i : items) n += co_await later(i); co_return n; }
Task<> f() {
  trace("%d", total({Tracer("a", 1), Tracer("b", co_await later(2))}));
  trace("%d", co_await slowly({1, 2, co_await later(3)}));
  std::initializer_list<Tracer> kept = {Tracer("c", 1), Tracer("d", 2)};
  auto deduced = {1, co_await later(2)};
  std::vector<std::string> words{"a", std::to_string(co_await later(4)), "c"};
  std::map<int, std::string> table = {{1, "one"}, {co_await later(2), "two"}};
  co_await later(9);
  trace("%d %zu %s %s", total(kept), deduced.size(), words[1].c_str(), table[2].c_str());
  for (int i : {co_await later(1), co_await later(2)}) trace("%d", co_await later(i));
}
CASE(initializer_lists) { run(f()); }
}  // namespace initializer_lists

namespace conditional_kinds {
struct Base { int n = 1; };
struct Derived : Base {};
Task<> f(bool which) {
  int a = 1, b = 2;
  (which ? a : b) = co_await later(3);
  int& r = co_await later(which) ? a : b;
  Pinned p = which ? co_await give<Pinned>("yes") : Pinned("no");
  const Tracer& t = which ? Tracer("t1", co_await later(1)) : Tracer("t2");
  which ? co_await Pause{} : void();
  double d = which ? co_await later(1) : 2.5;
  int* q = which ? (co_await later(1), &a) : 0;
  try {
    int v = which ? co_await later(4) : throw Error{5};
    trace("%d", v);
  } catch (Error e) { trace("caught %d", e.code); }
  trace("%d %d %d %s %g %d", a, b, r, t.name, d, q != nullptr);
}
CASE(conditional_kinds) { run(f(true)); run(f(false)); }
}  // namespace conditional_kinds

namespace conditional_glvalue_temporaries {
Task<> f(bool which) {
  Tracer named("named");
  const Tracer& r = which ? static_cast<const Tracer&>(Tracer("extended")) : named;
  co_await later(1);
  trace("%s", r.name);
  int n = (which ? Tracer("left", 1) : Tracer("right", 2)).value + co_await later(2);
  trace("%d", n);
}
CASE(conditional_glvalue_temporaries) { run(f(true)); run(f(false)); }
}  // namespace conditional_glvalue_temporaries

namespace overloaded_operators {
struct V {
  int n;
  V operator&&(const V& o) const { trace("&&"); return {n && o.n}; }
  V operator,(const V& o) const { trace(","); return o; }
  V& operator<<(int k) { trace("<< %d", k); return *this; }
  int operator[](int k) const { return n + k; }
  int operator()(int a, int b) const { return n + a + b; }
  V& operator+=(int k) { n += k; return *this; }
  int operator->*(int k) const { return n * k; }
  V operator-() const { return {-n}; }
  V operator++(int) { return {n++}; }
};
V make(const char* what, int n) { trace("make %s", what); return {n}; }
V& pick(V& v) { trace("pick"); return v; }
Task<> f() {
  V v{1};
  trace("%d", (make("l", 0) && V{co_await later(1)}).n);
  trace("%d", (make("l", 0), V{co_await later(2)}).n);
  pick(v) << eval("a", 1) << co_await later(2) << eval("c", 3) << co_await later(4);
  trace("%d", make("s", 1)[co_await later(1)]);
  trace("%d", make("c", 1)(2, co_await later(1)));
  pick(v) += co_await later(5);
  trace("%d", make("m", 2)->*co_await later(3));
  trace("%d %d", (-V{co_await later(1)}).n, v.n);
  trace("%d", V{co_await later(1)}++.n);
}
CASE(overloaded_operators) { run(f()); }
}  // namespace overloaded_operators

namespace member_pointers {
struct S { int a = 1, b = 2; int get(int k) { return a + k; } virtual int v(int k) const { return b * k; } virtual ~S() = default; };
int twice(int n) { return 2 * n; }
int thrice(int n) { return 3 * n; }
Task<int> change(int (*&fn)(int)) { co_await Pause{}; fn = thrice; co_return 5; }
Task<int> repoint(S*& p, S* other) { co_await Pause{}; p = other; co_return 5; }
Task<> f() {
  S s, other;
  other.a = 100;
  S* p = &s;
  int (S::*method)(int) = &S::get;
  int S::*field = &S::b;
  trace("%d", (s.*method)(co_await later(1)));
  trace("%d", (p->*method)(co_await repoint(p, &other)));
  p = &s;
  trace("%d", p->get(co_await repoint(p, &other)));
  s.*field = co_await later(7);
  trace("%d", s.*(co_await later(1) ? field : &S::a));
  trace("%d", s.S::v(co_await later(2)));
  int (*fn)(int) = twice;
  trace("%d", fn(co_await change(fn)));
  fn = twice;
  trace("%d", (*fn)(co_await change(fn)));
  trace("%d", (co_await later(0) ? twice : thrice)(co_await later(2)));
}
CASE(member_pointers) { run(f()); }
}  // namespace member_pointers

namespace subscripts_and_shifts {
Task<int> bump(int& n) { co_await Pause{}; co_return ++n; }
Task<int> advance(int*& p) { co_await Pause{}; ++p; co_return 0; }
Task<> f() {
  int n = 1, items[] = {10, 20, 30, 40};
  int* p = items;
  trace("%d", n << co_await bump(n));
  trace("%d", p[co_await advance(p)]);
  items[n] = co_await bump(n);
  items[co_await bump(n) - 4] = n;
  n += co_await bump(n);
  trace("%d %d %d %d %d", items[0], items[1], items[2], items[3], n);
  trace("%d", (co_await later(1))[items]);
  int a, b;
  a = b = co_await later(3);
  trace("%d %d", a, b);
}
CASE(subscripts_and_shifts) { run(f()); }
}  // namespace subscripts_and_shifts

namespace casts {
struct Base { virtual ~Base() = default; };
struct Derived : Base { int n = 4; };
struct Wrap { explicit Wrap(int k) : n(k) {} explicit operator long() const { return n; } int n; };
Task<Base*> base(Base* p) { co_await Pause{}; co_return p; }
Task<> f() {
  Derived d;
  trace("%d", dynamic_cast<Derived*>(co_await base(&d))->n);
  trace("%d", dynamic_cast<Derived&>(*co_await base(&d)).n);
  trace("%ld", (long)static_cast<Wrap>(co_await later(2)));
  (void)co_await later(3);
  void(co_await later(4));
  trace("%d", int{co_await later(5)} + char(co_await later(1)));
  trace("%d", -co_await later(1) + !co_await later(0) + ~co_await later(2));
  delete co_await base(new Derived);
}
CASE(casts) { run(f()); }
}  // namespace casts

namespace throws {
Task<> f() {
  try { throw Tracer("thrown", co_await later(1)); } catch (const Tracer& t) { trace("%d", t.value); }
  try { throw co_await give<Tracer>("given", 2); } catch (const Tracer& t) { trace("%d", t.value); }
  try { Tracer("a"), Tracer("b", co_await fail(3)); } catch (Error e) { trace("%d", e.code); }
  try { Tracer local("local"); co_await later(1); throw local; } catch (const Tracer&) {}
  Tracer outer("outer");
  try { co_await later(1); throw outer; } catch (const Tracer&) {}
}
CASE(throws) { run(f()); }
}  // namespace throws

namespace new_forms {
struct Own {
  int n;
  Own(int k) : n(k) {}
  Own() : n(0) {}
  static void* operator new(std::size_t size) { trace("new"); return ::operator new(size); }
  static void operator delete(void* p) { trace("delete"); ::operator delete(p); }
};
Task<> f() {
  int* a = new int[co_await later(3)]{1, co_await later(2)};
  auto* b = new auto(co_await later(4));
  alignas(Own) unsigned char room[sizeof(Own)];
  Own* c = ::new (static_cast<void*>(room)) Own(co_await later(5));
  int* d = new (std::nothrow) int(co_await later(6));
  Own* e = new Own{co_await later(7)};
  const auto* g = new const std::pair<int, int>(1, co_await later(8));
  int** h = new (int*)(co_await later(1) ? d : nullptr);
  trace("%d %d %d %d %d %d %d %d", a[1], a[2], *b, c->n, *d, e->n, g->second, **h);
  delete[] a; delete b; delete d; delete e; delete g; delete h;
  try { new Own(co_await fail(9)); } catch (Error) { trace("caught"); }
}
CASE(new_forms) { run(f()); }
}  // namespace new_forms

namespace hidden_temporaries {
struct From { From(int k) : t("from", k) {} Tracer t; };
struct To { operator Tracer() const { return Tracer("to", 3); } };
Task<int> by_reference(const From& a, const Tracer& b = Tracer("default", 2), const long& c = 5) { co_await Pause{}; co_return a.t.value + b.value + int(c); }
Task<int> text(const std::string& s, std::string_view v) { co_await Pause{}; co_return int(s.size() + v.size() + std::size_t(v[0])); }
Task<int> call(const std::function<int()>& fn) { co_await Pause{}; co_return fn(); }
Task<> f() {
  int n = 3;
  trace("%d", co_await by_reference(1));
  trace("%d", co_await by_reference({2}, To{}, n));
  trace("%d", co_await text("a string too long to be stored inline", std::string(40, 'x')));
  trace("%d", co_await call([&n, k = 1] { return n + k; }));
}
CASE(hidden_temporaries) { run(f()); }
}  // namespace hidden_temporaries

namespace private_types {
class Secret {
  struct Key { Key(int k) : t("key", k) {} Tracer t; };
  struct Awaiter : Pause { Tracer t{"awaiter"}; int await_resume() { return 4; } };
  static int hidden() { return 6; }
 public:
  Awaiter operator co_await() { return {}; }
  static Task<int> open(const Key& key) { co_await Pause{}; co_return key.t.value; }
  static Task<int> defaulted(const Key& key = hidden()) { co_await Pause{}; co_return key.t.value; }
  static Key key() { return 5; }
};
Task<> f() {
  trace("%d", co_await Secret{});
  auto key = Secret::key();
  trace("%d", co_await Secret::open(key));
}
Task<> g() { trace("%d", co_await Secret::open(3)); }
CASE(private_types) { run(f()); run(g()); }
}  // namespace private_types

namespace default_argument_forms {
using namespace std::string_literals;
struct Options { int a = 1; std::string b = "b"; };
int counter = 0;
Task<int> two(const std::string& s = "two"s, const int& n = counter++, const std::size_t& z = sizeof(Options)) { co_await Pause{}; co_return int(s.size()) + n + (z > 0); }
Task<int> three(std::string_view v = std::string(30, 'x')) { co_await Pause{}; co_return v[3]; }
Task<int> four(const Tracer* p = &static_cast<const Tracer&>(Tracer("inner", 4))) { co_await Pause{}; co_return p->value; }
Task<> f() { trace("%d", co_await two()); }
Task<> g() { trace("%d", co_await three()); trace("%d", co_await four()); }
CASE(default_argument_forms) { run(f()); run(g()); }
}  // namespace default_argument_forms

namespace variadic_and_null {
int pointer(const char* p, int n) { return p ? -1 : n; }
int overloaded(int (*fn)(int), int n) { return fn(n); }
int pick(int n) { return n + 1; }
int pick(double);
template <class T> T same(T t) { return t; }
Task<> f() {
  float x = 1.5f;
  short s = 3;
  trace("%g %d %d", x, s, co_await later(1));
  trace("%d", pointer(0, co_await later(2)));
  trace("%d", pointer(NULL, co_await later(2)));
  trace("%d", overloaded(pick, co_await later(3)));
  trace("%d", overloaded(&pick, co_await later(3)));
  trace("%d", overloaded(same, co_await later(3)));
  trace("%d", overloaded([](int n) { return -n; }, co_await later(3)));
}
CASE(variadic_and_null) { run(f()); }
}  // namespace variadic_and_null

namespace lambda_initialisers {
Task<> f() {
  auto one = [b = co_await later(2), a = Tracer("a", 1)] { return a.value + b; };
  auto two = [p = co_await give<Pinned>("p", 3)] { return p.value; };
  trace("%d", [c = co_await later(4)](int k) { return c + k; }(co_await later(5)));
  co_await later(6);
  trace("%d %d", one(), two());
}
CASE(lambda_initialisers) { run(f()); }
}  // namespace lambda_initialisers

namespace nested_operands {
struct Chain { int n; Later next() const { return later(n + 1); } };
Task<Chain> chain(int n) { co_return Chain{co_await later(n)}; }
Task<Task<int>> nested() { co_return []() -> Task<int> { co_return co_await later(8); }(); }
Task<> f() {
  trace("%d", co_await (co_await chain(co_await later(1))).next());
  trace("%d", co_await co_await nested());
  trace("%d", co_await (co_await later(0) ? later(1) : later(2)));
  trace("%d", co_await (Tracer("comma"), later(3)));
  trace("%d", (co_await later(0) || (Tracer("a", 1) && co_await later(1))) && Tracer("b", co_await later(2)));
}
CASE(nested_operands) { run(f()); }
}  // namespace nested_operands

namespace smart_pointers {
struct Target { int n = 1; int add(int k) { return n + k; } Task<int> slow(int k) { co_return n + co_await later(k); } };
struct Proxy { Pinned guard; Target* target; Target* operator->() { trace("proxy->"); return target; } };
struct Locked { Target target; Proxy operator->() { return {Pinned("lock"), &target}; } };
Task<> f() {
  Locked locked;
  trace("%d", locked->add(co_await later(1)));
  trace("%d", co_await locked->slow(2));
  trace("%d", co_await std::make_unique<Target>()->slow(3));
  locked->n = co_await later(4);
}
CASE(smart_pointers) { run(f()); }
}  // namespace smart_pointers

namespace volatile_values {
Task<> f(int parameter) {
  volatile int v = 1;
  v = co_await later(2);
  trace("%d", v + co_await later(3) + parameter);
}
CASE(volatile_values) { run(f(1)); }
}  // namespace volatile_values

namespace yield_results {
struct Echo {
  struct promise_type {
    int last = 0;
    struct Reply : std::suspend_never { int n; int await_resume() const { return n; } };
    Echo get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    Reply yield_value(int n) { trace("int %d", n); return {{}, n + 1}; }
    Reply yield_value(std::pair<int, int> p) { trace("pair"); return {{}, p.first + p.second}; }
    Reply yield_value(const Tracer& t, const Tracer& extra = Tracer("extra")) { return {{}, t.value + extra.value}; }
    void return_value(std::pair<int, int> p) { trace("return %d %d", p.first, p.second); }
    void unhandled_exception() {}
  };
};
Echo f() {
  int a = co_yield co_yield 1;
  a += (co_yield {a, co_yield 5}) + 1;
  a = co_yield a = 7;
  co_yield Tracer("t", a);
  co_yield a ? 1 : 2;
  co_return {co_yield 1, a};
}
CASE(yield_results) { f(); }
}  // namespace yield_results

namespace returned_locals {
struct Any { Any(const Tracer&) { trace("from const&"); } Any(Tracer&&) { trace("from &&"); } };
Task<Any> local() { Tracer t("local"); co_await Pause{}; co_return (t); }
Task<Any> parameter(Tracer t) { co_await Pause{}; co_return t; }
Task<Any> reference(Tracer& t) { co_await Pause{}; co_return t; }
Task<Any> rvalue(Tracer&& t) { co_await Pause{}; co_return t; }
Task<Any> constant() { const Tracer t("constant"); co_await Pause{}; co_return t; }
Task<Any> fixed() { static Tracer* p = nullptr; Tracer t("t"); p = &t; co_await Pause{}; co_return *p; }
Task<Any> bound() { struct P { Tracer a; }; auto [a] = P{Tracer("bound")}; co_await Pause{}; co_return a; }
Task<Any> caught() { co_await Pause{}; try { throw Tracer("caught"); } catch (Tracer t) { co_return t; } }
Task<> nothing() { co_return co_await Pause{}; }
CASE(returned_locals) {
  Tracer t("t");
  run(local()); run(parameter(t)); run(reference(t)); run(rvalue(std::move(t))); run(constant()); run(fixed()); run(bound()); run(caught()); run(nothing());
}
}  // namespace returned_locals

namespace throwing_destructors {
struct Bomb { int code; ~Bomb() noexcept(false) { throw Error{code}; } };
Task<> f() {
  try { Tracer("a"), Bomb{1}, Tracer("b"), co_await later(1); } catch (Error e) { trace("%d", e.code); }
  try { Tracer c("c"); Bomb b{2}; Tracer d("d"); co_await later(2); } catch (Error e) { trace("%d", e.code); }
  try { int n = (Bomb{3}, co_await later(3)); trace("not %d", n); } catch (Error e) { trace("%d", e.code); }
}
CASE(throwing_destructors) { run(f()); }
}  // namespace throwing_destructors

namespace members_of_temporaries {
struct S { static int sf(int k) { return k; } static inline int sv = 3; enum { en = 4 }; std::function<int(int)> fn = [](int k) { return k; }; int arr[2] = {1, 2}; int& ref = sv; ~S() { trace("~S"); } };
S make() { trace("make"); return {}; }
Task<S*> ptr(S* s) { co_await Pause{}; co_return s; }
Task<> f() { S s; trace("%d", make().sf(co_await later(1))); trace("%d", make().sv << co_await later(1)); trace("%d", (co_await ptr(&s))->en); trace("%d", (co_await ptr(&s))->sf(2)); trace("%d", make().fn(co_await later(2))); trace("%d", make().arr[co_await later(1)]); trace("%d", make().ref << co_await later(1)); alignas(S) char b[sizeof(S)]; (co_await ptr(new (b) S))->~S(); using I = int; I i = 0; (*(co_await later(1), &i)).~I(); }
CASE(members_of_temporaries) { run(f()); }
}  // namespace members_of_temporaries
