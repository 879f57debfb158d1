// Suspensions inside statements, and the declarations that live across them.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/statements.expected -
#include "Inputs/cases.h"

#include <array>
#include <cassert>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace declarators {
int twice(int n) { return 2 * n; }
struct S { int m = 3; int get() const { return m; } };
Task<> f() {
  int a = 1, *b = &a, &c = a, d[2] = {co_await later(2), *b}, (*e)(int) = twice, (&g)[2] = d, (h) = 4;
  int S::*field = &S::m, (S::*method)() const = &S::get;
  const char text[] = "text", *const names[] = {"x", "y"};
  char padded[8] = "pad", braced[] = {"br"}, direct[]{"di"};
  unsigned long long big{5}, zero{};
  struct S s;
  int (&fn)(int) = twice;
  auto x = 1, *y = &x;
  [[maybe_unused]] int unused = 0, other [[maybe_unused]];
  int const volatile cv = 6;
  int declared(int), after = 7;
  co_await later(1);
  trace("%d %d %d %d %d %d", c, g[0], e(h), s.*field, (s.*method)(), fn(*y));
  trace("%s %s %s %s %s %zu %llu %llu %d %d", text, names[1], padded, braced, direct, sizeof text, big, zero, cv, after);
}
CASE(declarators) { run(f()); }
}  // namespace declarators

namespace initialisation_forms {
struct Picky {
  explicit Picky(int) { trace("explicit"); }
  Picky(long) { trace("implicit"); }
  Picky() { trace("default"); }
  Picky(std::initializer_list<char>) { trace("list"); }
};
struct Aggregate { int a; int b[2]; };
struct Everything { template <class T> operator T() const { trace("converted"); return T{}; } };
struct Guarded { protected: Guarded() {} public: static Guarded make() { return {}; } };
Task<> f() {
  Picky a = 1, b(1), c{}, d = {}, e{'x'}, g = {'x', 'y'}, h;
  Aggregate i = {1, 2, 3}, j{}, k = i, l = Everything{};
  std::pair p(1, 2.5);
  std::vector v{1, 2, 3};
  std::array arr = {1, 2};
  auto n{3};
  auto m(4);
  Guarded guarded = Guarded::make();
  co_await later(1);
  (void)guarded;
  trace("%d %d %d %d %g %zu %zu %d %d", i.b[1], j.a, k.b[0], l.a, p.second, v.size(), arr.size(), n, m);
}
CASE(initialisation_forms) { run(f()); }
}  // namespace initialisation_forms

namespace private_lifetime {
class Token {
  Token(int k) : n(k) { trace("+token"); }
  ~Token() { trace("~token"); }
  Token(const Token&) = delete;
  static void* operator new(std::size_t) = delete;
  void operator&() const = delete;
  int n;
  friend Task<> befriended();
 public:
  static Task<> member() { Token t(1); Token u = 2; co_await later(t.n + u.n); trace("%d", Token(3).n + co_await later(1)); }
};
Task<> befriended() { Token t(4); co_await later(t.n); }
CASE(private_lifetime) { run(Token::member()); run(befriended()); }
}  // namespace private_lifetime

struct Custom { int n; template <std::size_t I> Tracer get() const { return Tracer(I ? "second" : "first", n); } };
template <> struct std::tuple_size<Custom> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I> struct std::tuple_element<I, Custom> { using type = Tracer; };

namespace bindings {
struct Bits { int a : 4; int b; mutable int c; };
Task<> f() {
  int raw[2] = {1, 2}, n = 3;
  auto [a, b] = raw;
  auto& [c, d] = raw;
  const auto [e, g, h] = Bits{1, co_await later(2), 3};
  auto&& [i, j] = std::tuple<int&, Tracer>(n, Tracer("j"));
  auto [k, l] = Custom{co_await later(4)};
  const auto& [m, o]{std::pair(5, 6)};
  auto [p, q](std::pair(7, 8));
  std::map<int, int> table{{1, 2}, {3, 4}};
  for (auto& [key, value] : table) value += co_await later(key);
  c = 9, h = 10, i = 11;
  static_assert(std::is_same_v<decltype(e), const int> && std::is_same_v<decltype(i), int&> && std::is_same_v<decltype(k), Tracer>);
  static_assert(std::is_same_v<decltype(a), int> && std::is_same_v<decltype(h), int> && std::is_same_v<decltype(m), const int>);
  trace("%d %d %d %d %d %d %d %d %s %d %d %d %d", a, b, raw[0], d, e, g, h, n, j.name, k.value + l.value, m + o, p + q, table[3]);
  if (auto [x, y] = std::pair(co_await later(1), 2); x) trace("%d", y + co_await later(x));
}
CASE(bindings) { run(f()); }
}  // namespace bindings

namespace constants {
constexpr int square(int n) { return n * n; }
struct Point { int x, y; constexpr int sum() const { return x + y; } };
template <const int* P> int through() { return *P; }
Task<const void*> f(int depth) {
  constexpr Point p{1, 2};
  const int n = square(2);
  constexpr const char* text = "text";
  static constexpr int shared = 4;
  constexpr auto add = [](int a) { return a + 1; };
  std::array<int, p.sum() + n> items{};
  const double ratio = 1.5;
  co_await later(depth);
  int more[items.size() + add(1)] = {};
  static_assert(sizeof more == 9 * sizeof(int));
  auto inner = [] { return n + 1; };
  auto copied = [n, &p] { const int* address = &n; return *address + p.x; };
  co_await later(inner());
  trace("%s %d %d %g", text, through<&shared>(), copied(), ratio);
  co_return nullptr;
}
CASE(constants) { run(f(1)); }
}  // namespace constants

namespace constants_have_addresses {
Task<> f(const int* outer) {
  const int mine = 1;
  co_await Pause{};
  if (outer) trace("distinct %d", outer != &mine);
  else co_await f(&mine);
}
CASE(constants_have_addresses) { run(f(nullptr)); }
}  // namespace constants_have_addresses

namespace jumps {
Task<> f(int n) {
  if (n == 0) goto skip;
  int late;
  late = co_await later(1);
  trace("%d", late);
skip:
  late = 2;
again: {
    Tracer t("t", n);
    if (co_await later(n++) < 1) goto again;
    for (Tracer u("u");;) {
      try { Tracer v("v"); co_await later(2); goto out; } catch (...) {}
    }
  }
out:
  if (n == 1) goto inside;
  while (n < 4) {
    co_await later(n);
  inside:
    ++n;
  }
  if (n == 4) goto other_arm;
  if (co_await later(0)) { trace("then"); } else { other_arm: trace("%d", co_await later(late)); }
  goto end;
end:;
}
CASE(jumps) { run(f(0)); run(f(1)); }
}  // namespace jumps

namespace label_without_suspension {
Task<> f() {
  int n = 0;
  Tracer a("a");
  co_await later(0);
  {
  top:
    Tracer b("b", n);
    if (n++ == 0) goto top;
  }
back:
  Tracer c("c", n);
  if (n++ == 2) goto back;
  if (n == 4) { co_await later(1); goto back; }
}
CASE(label_without_suspension) { run(f()); }
}  // namespace label_without_suspension

namespace switches {
enum class Colour { red, green };
struct Converts { operator Colour() const { return Colour::green; } ~Converts() { trace("~converts"); } };
Task<> f(int n) {
  switch (n) {
    int shared;
    case 0: shared = co_await later(1); trace("%d", shared); [[fallthrough]];
    case 1: { Tracer t("t"); co_await later(2); if (n) break; }
      [[fallthrough]];
    default:
      for (int i = 0; i < 2; ++i) { switch (co_await later(i)) { case 0: continue; } trace("after"); }
      break;
    case 2: Tracer last("last"); co_await later(3);
  }
  switch (co_await later(n), Converts{}) { case Colour::red: break; case Colour::green: co_await later(4); }
  switch (int k = co_await later(n)) default: trace("%d", k + co_await later(5));
  switch (Tracer t("init"); co_await later(n)) {}
}
CASE(switches) { for (int n = 0; n < 3; ++n) run(f(n)); }
}  // namespace switches

namespace loop_variables {
Task<> f() {
  int n = 2;
  while (Tracer t{"while", co_await later(n--)}) { if (n) continue; co_await later(9); }
  n = 2;
  for (Tracer i("init"); Tracer c = Tracer("cond", n); trace("step %d", c.value), n -= co_await later(1)) { Tracer b("body"); if (n == 2) continue; trace("end"); }
  do { Tracer d("do"); if (n++) continue; trace("first"); } while (Tracer("test", co_await later(n < 2)));
  for (co_await later(1); n; --n) ;
  for (int i = 0; i < 2; ++i) Tracer single("single", co_await later(i));
  if (n) ; else if (const Tracer& t = Tracer("if", co_await later(0))) ; else trace("%d", t.value + co_await later(1));
  for (int i = 0, j = 5; i < 2; ++i, co_await later(j)) { int j2 = i; if (j2) continue; }
}
CASE(loop_variables) { run(f()); }
}  // namespace loop_variables

namespace ranges {
namespace adl { struct R { int items[2]; }; int* begin(R& r) { return r.items; } int* end(R& r) { return r.items + 2; } }
struct Owner { Tracer t{"owner"}; int items[2] = {5, 6}; };
struct Maker {
  struct It { int n; Pinned operator*() const { return Pinned("item", n); } void operator++() { ++n; } bool operator!=(int e) const { return n != e; } Tracer t{"it"}; };
  It begin() { return {0}; }
  int end() { return 2; }
};
Task<> f() {
  for (int& i : adl::R{{1, 2}}) co_await later(i);
  for (int i : Owner().items) co_await later(i);
  for (Pinned p : Maker()) co_await later(p.value);
  for (auto&& p : Maker()) { co_await later(p.value); break; }
  for (const long& wide : adl::R{{3, 4}}) trace("%ld", co_await later(1) + wide);
  int grid[2][2] = {{1, 2}, {3, 4}};
  for (auto& row : grid) for (auto cell : row) co_await later(cell);
  for (auto [a, b] : grid) co_await later(a + b);
  std::vector<bool> flags{true, false};
  for (auto&& flag : flags) flag = co_await later(!flag);
  for (char c : "a") co_await later(c);
  for (char c : std::to_string(co_await later(12))) trace("%c %d", c, int(flags[1]));
}
CASE(ranges) { run(f()); }
}  // namespace ranges

namespace range_named_as_variable {
Task<> f(std::vector<int> item) { for (int item2 : item) co_await later(item2); std::vector<int>& x = item;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
  for (int x : x) co_await later(x);
#pragma GCC diagnostic pop
}
CASE(range_named_as_variable) { run(f({1, 2})); }
}  // namespace range_named_as_variable

namespace function_try_block {
Task<int> f(Tracer t, int n) try {
  Tracer local("local");
  co_return co_await fail(n, n > 0);
} catch (const Error& e) {
  trace("caught with %s", t.name);
  co_return -e.code;
}
Task<> g() try { co_await fail(1); } catch (...) { trace("swallowed"); }
CASE(function_try_block) { trace("%d", run(f(Tracer("t"), 0))); trace("%d", run(f(Tracer("t"), 2))); run(g()); }
}  // namespace function_try_block

namespace local_types {
struct Shadowed { int n = 1; };
Task<> f(int n) {
  Shadowed outer;
  struct Shadowed { int n = 2; Task<int> slow() { co_return co_await later(n); } };
  Shadowed inner;
  struct { int a; } unnamed{3}, *pointer = &unnamed;
  enum { one = 1, two } e = two;
  union { int i; char c; };
  typedef struct { decltype(n) k; } Named;
  Named named{4};
  struct Node; struct Link { Node* to; }; struct Node { Link link; int v; };
  Node node{{&node}, 5};
  i = 6;
  { struct Twice { int x = 7; } t; co_await later(t.x); }
  { struct Twice { char x = 8; } t; co_await later(t.x); }
  struct Sized { char bytes[sizeof outer + sizeof(inner)]; } sized{};
  struct Local : Pause { int await_resume() { return two; } };
  trace("%d", co_await Local{} + co_await inner.slow());
  trace("%d %d %d %d %d %d %zu", outer.n, pointer->a, e, i, named.k, node.link.to->v, sizeof sized);
}
CASE(local_types) { run(f(0)); }
}  // namespace local_types

namespace local_lookup {
namespace a { struct T { int n = 1; }; int get() { return 1; } Later wait() { return later(5); } }
namespace b { struct T { long n = 2; }; long get() { return 2; } }
int external = 3;
Task<> f() {
  { using namespace a; T t; auto v = get(); co_await wait(); trace("%d %d", t.n, v); }
  { using b::T, b::get; T t; auto v = get(); co_await later(1); trace("%ld %ld", t.n, v); }
  { namespace c = a; c::T t; co_await c::wait(); trace("%d", t.n); }
  { using T = char; T t = 'x'; { using U = T*; U u = &t; co_await later(1); trace("%c", *u); } }
  { extern int external; int forward(int); auto v = forward(external); co_await later(v); trace("%d", v); }
  using namespace std::literals;
  auto s = "abc"s;
  co_await later(int(s.size()));
}
int forward(int n) { return n + 1; }
CASE(local_lookup) { run(f()); }
}  // namespace local_lookup

namespace statics {
Task<int> f(int n) {
  static int first = eval("first", n);
  static Tracer* second = nullptr;
  thread_local int third = eval("third", n);
  static int counts[] = {1, 2};
  auto bump = [] { return ++third + counts[1]++; };
  co_await later(0);
  co_return first + bump() + (second != nullptr);
}
CASE(statics) { trace("%d", run(f(1))); trace("%d", run(f(2))); }
}  // namespace statics

namespace generated_names {
struct machine { int n = 1; };
int step(int n) { return n; }
int temp_1 = 2, locals = 3;
int guard = 4;
Task<> f(int m, int promise, int state) {
  machine arguments;
  int move_next = 5, awaiter_1 = 6, promise_type = 7, temporaries = 8, all = 9, std = 10, index = 11;
  goto resume_1;
resume_1:
  co_await later(step(m));
  trace("%d", promise + state + arguments.n + move_next + awaiter_1 + promise_type + temporaries + all + temp_1 + locals + guard + std + index);
}
CASE(generated_names) { run(f(1, 2, 3)); }
}  // namespace generated_names

namespace names_of_types {
struct text { int n = 1; };
struct size { int n = 2; };
int value = 7;
Task<> f(size size) {
  text text;
  struct text other;
  int before = value;
  int value2 = sizeof(value2);
  void* self = &self;
  co_await later(1);
  trace("%d %d %d %d %d %d", text.n, other.n, size.n, before, value2, self == &self);
}
CASE(names_of_types) { run(f({})); }
}  // namespace names_of_types

namespace declared_types {
template <class T> const char* kind() { return std::is_lvalue_reference_v<T> ? "&" : std::is_rvalue_reference_v<T> ? "&&" : std::is_const_v<T> ? "const" : "value"; }
Task<> f(int a, int& b, int&& c, const int d, int e[2], int g(int)) {
  int h = 1; int&& i = 2; const int j = a; auto& k = h; decltype(auto) l = h; decltype(auto) m = (h); decltype(auto) n = std::move(h);
  co_await later(1);
  decltype(auto) o = i + 0; decltype(auto) p = j; decltype(auto) q{h}; decltype(auto) r(h);
  trace("%s %s %s %s %s %s", kind<decltype(a)>(), kind<decltype(b)>(), kind<decltype(c)>(), kind<decltype(d)>(), kind<decltype(e)>(), kind<decltype(g)>());
  trace("%s %s %s %s %s", kind<decltype(h)>(), kind<decltype((h))>(), kind<decltype(i)>(), kind<decltype(j)>(), kind<decltype(k)>());
  trace("%s %s %s %s %s %s %s", kind<decltype(l)>(), kind<decltype(m)>(), kind<decltype(n)>(), kind<decltype(o)>(), kind<decltype(p)>(), kind<decltype(q)>(), kind<decltype(r)>());
  std::pair<int, int> pair;
  co_await later(2);
  decltype(pair)::first_type first = 1;
  typename decltype(pair)::second_type second = 2;
  trace("%s %d %d", kind<decltype(pair.first)>(), first + second, noexcept(h + 1));
  const decltype(e) fixed = e, other = e;
  *fixed = *other = decltype(h)(3);
}
CASE(declared_types) { int b = 0, e[2] = {}; run(f(0, b, 0, 0, e, nullptr)); }
}  // namespace declared_types

namespace function_names {
Task<> named() {
  const char* name = __func__;
  assert(co_await later(1) == 1);
  trace("%s %s %s %zu", name, __FUNCTION__, [] { return __func__; }(), sizeof __func__);
  trace("%d %d", __LINE__ - co_await later(0),
        __LINE__ - __builtin_LINE());
}
CASE(function_names) { run(named()); }
}  // namespace function_names

namespace escaping_addresses {
int* escaped;
void keep(int& n) { escaped = &n; }
struct Registers { int n = 4; Registers() { escaped = &n; } };
Task<> f() {
  { int a = 1; keep(a); co_await Pause{}; trace("%d", *escaped); }
  { int b[1] = {2}; escaped = b; co_await Pause{}; trace("%d", *escaped); }
  { int c = 0; escaped = &(c = 3); co_await Pause{}; trace("%d", *escaped); }
  { Registers r; co_await Pause{}; trace("%d", *escaped); }
  { int d = 4; escaped = &++d; co_await Pause{}; trace("%d", *escaped); }
  { int e = 6; [&] { escaped = &e; }(); co_await Pause{}; trace("%d", *escaped); }
  { int g = 7, h = 0; escaped = &(h ? h : g); co_await Pause{}; trace("%d", *escaped); }
  { int i = 8; int& r = (trace("comma"), i); co_await Pause{}; trace("%d", r); }
}
CASE(escaping_addresses) { run(f()); }
}  // namespace escaping_addresses

namespace extended_members {
struct Base { Tracer t{"base", 1}; };
struct Derived : Base { Tracer items[2] = {Tracer("i0"), Tracer("i1")}; };
const Tracer& pass(const Tracer& t) { return t; }
Task<> f() {
  const Base& a = Derived();
  const Tracer& b = Derived().items[1];
  Tracer&& c = Base().*&Base::t;
  const Tracer& d = (Tracer("dropped"), Tracer("kept"));
  const int& e = pass(Tracer("short", 3)).value + 0;
  auto&& g = co_await give<Pinned>("given");
  const auto& h = static_cast<const Base&>(Derived());
  const int (&i)[2] = {1, co_await later(2)};
  const std::string& j = "converted, and too long to be inline";
  const std::string& k{"braced"};
  co_await later(1);
  trace("%s %s %s %s %d %s %s %d %s %s", a.t.name, b.name, c.name, d.name, e, g.name, h.t.name, i[1], j.c_str(), k.c_str());
}
CASE(extended_members) { run(f()); }
}  // namespace extended_members

namespace handlers {
Task<int> f() {
  for (int i = 0; i < 3; ++i) {
    Tracer round("round", i);
    try {
      try { co_await fail(i); } catch (Error& e) { if (e.code == 0) continue; ++e.code; throw; }
    } catch (const Error& e) {
      trace("%d %d", e.code, std::uncaught_exceptions());
      if (e.code == 3) co_return e.code;
    }
    trace("%d", co_await later(std::current_exception() == nullptr));
  }
  co_return 0;
}
CASE(handlers) { trace("%d", run(f())); }
}  // namespace handlers

namespace constexpr_if_outside_templates {
Task<> f() {
  if constexpr (sizeof(int) > 1) { Tracer t("t"); co_await later(1); } else { co_await later(2); }
  if constexpr (constexpr int n = 0; n) co_await later(3); else if (co_await later(n)) trace("no"); else trace("yes");
  if constexpr (Tracer u("u", co_await later(4)); true) co_await later(u.value);
  if constexpr (constexpr bool b = true) co_await later(b);
}
CASE(constexpr_if_outside_templates) { run(f()); }
}  // namespace constexpr_if_outside_templates

namespace dangling_else {
Task<int> f(int a, int b) {
  if (a) if (b) co_await later(1); else co_await later(2);
  if (a) co_return 1; else if (b) co_await later(3); else for (;;) if (co_await later(1)) break;
  if (b) do co_await later(4); while (false); else try { co_await later(5); } catch (...) {}
  co_return 0;
}
CASE(dangling_else) { for (int i = 0; i < 4; ++i) run(f(i / 2, i % 2)); }
}  // namespace dangling_else

namespace alignment {
struct alignas(64) Wide { char c = 1; };
bool aligned(const void* p, std::size_t n) { return reinterpret_cast<std::size_t>(p) % n == 0; }
Task<> f() {
  char pad = 0;
  alignas(16) char a[3];
  char b alignas(16) = 1;
  alignas(long double) alignas(2) short c = 2;
  co_await later(pad);
  trace("%d %d %d", aligned(a, 16), aligned(&b, 16), aligned(&c, alignof(long double)));
}
CASE(alignment) { run(f()); }
}  // namespace alignment

struct step { int n = 1; };
struct machine { int n = 2; };
step make_step() { return {}; }
machine make_machine() { return {}; }

namespace deduced_types_with_generated_names {
Task<> f() { auto a = make_step(); auto b = make_machine(); co_await Pause{}; trace("%d", a.n + b.n); }
CASE(deduced_types_with_generated_names) { run(f()); }
}  // namespace deduced_types_with_generated_names

namespace mutable_constants {
struct Counter { mutable int n = 0; };
Task<int> f() { constexpr Counter c; co_await Pause{}; co_return ++c.n; }
CASE(mutable_constants) { trace("%d", run(f())); trace("%d", run(f())); }
}  // namespace mutable_constants

namespace jumps_past_declarations {
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
Task<> f(int n) {
  switch (n) { case 0: { case 1: co_await later(1); int a; a = 2; case 2: a = 3; co_await later(a); } if (n) { case 3: co_await later(4); } else { default: co_await later(5); } }
}
template <class T> Task<> g(int n) { switch (n) { case 0: T t; t = 1; co_await later(t); [[fallthrough]]; case 1: t = 2; co_await later(t); } }
CASE(jumps_past_declarations) { for (int i = 0; i < 5; ++i) run(f(i)); run(g<int>(0)); run(g<int>(1)); }
}  // namespace jumps_past_declarations
