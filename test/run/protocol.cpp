// The promise and awaiter protocol, in its less usual forms.
// RUN: %lower -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/protocol.expected -
#include "Inputs/cases.h"

struct Eager {
  std::suspend_never initial_suspend() { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void unhandled_exception() { trace("unhandled"); }
};
template <class Promise>
struct With { using promise_type = Promise; };

template <> struct std::coroutine_traits<void, int, char> { struct promise_type : Eager { void get_return_object() {} void return_void() {} }; };
template <class... A> struct std::coroutine_traits<int, long, A...> { struct promise_type : Eager { int get_return_object() { return sizeof...(A); } void return_void() {} }; };
template <class T, class... A> struct std::coroutine_traits<std::optional<T>, A...> {
  struct promise_type : Eager {
    struct Result { std::optional<T> value; Result(promise_type& p) { p.out = &value; } Result(Result&&) = delete; operator std::optional<T>() { return value; } };
    std::optional<T>* out;
    Result get_return_object() { return {*this}; }
    void return_value(T v) { *out = v; }
    auto await_transform(std::optional<T> o) {
      struct Unwraps { std::optional<T> o; bool await_ready() { return o.has_value(); } void await_suspend(std::coroutine_handle<> h) { h.destroy(); } T await_resume() { return *o; } };
      return Unwraps{o};
    }
  };
};

namespace traits {
void nothing(int, char) { co_await later(1); }
int count(long, int*, Tracer&) { co_return; }
std::optional<int> add(std::optional<int> a, std::optional<int> b) { Tracer t("t"); co_return co_await a + co_await b; }
CASE(traits) { Tracer t("t"); nothing(1, 'a'); run_queue.drain(); trace("%d", count(1, nullptr, t)); trace("%d", add(1, 2).value_or(-1)); trace("%d", add(1, {}).value_or(-1)); }
}  // namespace traits

namespace operator_lookup {
namespace lib { struct Delay { int n; }; Later operator co_await(Delay d) { return later(d.n); } struct Friendly { friend Later operator co_await(Friendly) { return later(2); } }; }
namespace other { struct Plain {}; enum Level { low = 3 }; }
Later operator co_await(other::Plain) { return later(4); }
Later operator co_await(other::Level l) { return later(l); }
struct Qualified { Later operator co_await() & { return later(5); } Later operator co_await() && { return later(6); } Later operator co_await() const& { return later(7); } };
struct Both { Later operator co_await() const { return later(8); } };
Later operator co_await(Both&&) { return later(9); }
struct Self : Later { Later& operator co_await() { return *this; } };
struct Inherits : Qualified { using Qualified::operator co_await; Task<int> f() { co_return co_await other::Plain{} + co_await *this + co_await operator co_await(); } };
template <class T> Task<> generic(T t) { trace("%d", co_await t); trace("%d", co_await std::move(t)); }
Task<> f() {
  Qualified q;
  int results[] = {co_await lib::Delay{1}, co_await lib::Friendly{}, co_await other::low, co_await q, co_await Qualified{}, co_await std::as_const(q), co_await Both{}, co_await Self{later(10)}, co_await Inherits{}.f(), co_await operator co_await(other::low)};
  for (int n : results) trace("%d", n);
}
CASE(operator_lookup) { run(f()); run(generic(lib::Delay{1})); run(generic(other::Plain{})); run(generic(Qualified{})); run(generic(Both{})); run(generic(lib::Friendly{})); }
}  // namespace operator_lookup

namespace operator_conversions {
struct Wrapped { Wrapped(int k) : t("wrapped", k) {} Tracer t; };
struct Source { operator Wrapped() const { return 4; } };
struct Reads : Pause { const Wrapped& w; int await_resume() const { return w.t.value; } };
Reads operator co_await(const Wrapped& w) { return {{}, w}; }
struct Owned { Tracer t; };
Later operator co_await(Owned o) { return later(o.t.value); }
template <class T> Task<> generic() { trace("%d", co_await T{Tracer("generic", 2)}); }
Task<> f() { trace("%d", co_await Source{}); }
CASE(operator_conversions) { run(f()); }
}  // namespace operator_conversions

namespace local_operator {
namespace hidden { struct Tag {}; }
namespace ops { Later operator co_await(hidden::Tag) { return later(1); } }
Task<> f() { using ops::operator co_await; trace("%d", co_await hidden::Tag{}); }
template <class T> Task<> g(T t) { using namespace ops; trace("%d", co_await t); }
CASE(local_operator) { run(f()); run(g(hidden::Tag{})); }
}  // namespace local_operator

namespace awaiter_forms {
struct Odd {
  struct Truth { explicit operator bool() const { return false; } };
  Truth await_ready(int = 0) { return {}; }
  template <class P> void await_suspend(std::coroutine_handle<P> h, int = 0) & { run_queue.push(h); }
  static int await_resume() { return 1; }
};
struct ByReference : Pause { void await_suspend(const std::coroutine_handle<>& h) { run_queue.push(h); } };
struct Noop : Pause { std::noop_coroutine_handle await_suspend(std::coroutine_handle<> h) { run_queue.push(h); return std::noop_coroutine(); } };
struct Itself : Pause { template <class H> H await_suspend(H h) { return h; } };
struct Counting : Pause { int n = 0; int await_resume() { return ++n; } void operator&() = delete; };
struct Int { int await_ready() { return 2; } void await_suspend(std::coroutine_handle<>) {} [[nodiscard]] int await_resume() { return 3; } };
template <class T> Task<> generic() { (void)co_await T{}; }
Task<> f() {
  Counting c;
  trace("%d", co_await Odd{});
  co_await ByReference{}; co_await Noop{}; co_await Itself{};
  co_await c; co_await std::move(c); trace("%d %d", co_await c, co_await Int{});
}
CASE(awaiter_forms) { run(f()); run(generic<Odd>()); run(generic<Noop>()); run(generic<Itself>()); run(generic<Int>()); }
}  // namespace awaiter_forms

namespace private_awaiter {
class Gate {
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> h) { run_queue.push(h); }
  int await_resume() { return 1; }
 public:
  Task<int> pass() { co_return co_await *this; }
  template <class T> Task<int> generic(T& t) { co_return co_await t; }
};
class Door { Later operator co_await() { return later(2); } public: Task<int> pass() { co_return co_await *this; } };
template <class T> class Hatch { Later operator co_await() { return later(3); } public: Task<int> pass() { co_return co_await *this; } };
CASE(private_awaiter) { Gate g; Door d; Hatch<int> h; trace("%d", run(g.pass())); trace("%d", run(d.pass())); trace("%d", run(g.generic(g))); trace("%d", run(h.pass())); }
}  // namespace private_awaiter

namespace ready_temporaries {
struct Loud {
  Tracer await_ready() { return Tracer("ready", 0); }
  bool await_suspend(std::coroutine_handle<>) { trace("suspend"); return false; }
  void await_resume() { trace("resume"); }
};
Task<> f() { co_await Loud{}; }
CASE(ready_temporaries) { run(f()); }
}  // namespace ready_temporaries

namespace promise_arguments {
struct Host;
struct P : Eager {
  P() { trace("default"); }
  P(Host&, int& n) { trace("member %d", ++n); }
  P(const Host&, int&) { trace("const member"); }
  P(Tracer& t, long) { trace("converted %d", ++t.value); }
  With<P> get_return_object() { return {}; }
  void return_void() {}
};
struct Host {
  With<P> a(int n) { trace("%d", n); co_return; }
  With<P> b(int) const { co_return; }
  With<P> c(int n) && { trace("%d", n); co_return; }
  static With<P> d(Tracer t, int) { trace("%d", t.value); co_return; }
  With<P> e(char*) { co_return; }
};
CASE(promise_arguments) {
  Host h; h.a(1); h.b(1); Host().c(1); Host::d(Tracer("t"), 1); h.e(nullptr);
  }
}  // namespace promise_arguments

namespace transforms {
struct P : Eager {
  With<P> get_return_object() { return {}; }
  int return_void() { trace("return_void"); return 0; }
  Later await_transform(int n) { return later(n); }
  Later await_transform(const char*) { return later(-1); }
  Task<int> await_transform(const Tracer& t) { co_return co_await later(t.value); }
  template <class T> T&& await_transform(T&& t, typename std::decay_t<T>::Handle* = nullptr) { return std::forward<T>(t); }
  Pause& await_transform(Pause& p) { return p; }
  static Later yield_value(int n) { return later(n); }
};
Task<int> inner() { co_return 5; }
With<P> f() { Pause p; trace("%d", co_await 1 + co_await "x" + co_await Tracer("t", 2) + co_await inner()); co_await p; co_yield 3; }
template <class R, class T> R g(T t) { trace("%d", co_await t); }
CASE(transforms) { f(); run_queue.drain(); g<With<P>>(1); run_queue.drain(); run(g<Task<>>(later(2))); }
}  // namespace transforms

namespace implicit_awaits {
struct Wraps { Tracer t; std::suspend_never operator co_await() noexcept { trace("operator"); return {}; } };
struct Free {};
std::suspend_never operator co_await(Free) noexcept { trace("free operator"); return {}; }
struct P {
  std::suspend_never kept;
  With<P> get_return_object() { return {}; }
  Free initial_suspend() { return {}; }
  std::suspend_never& final_suspend() noexcept { return kept; }
  void return_void() {}
  void unhandled_exception() {}
  void await_transform(Free) = delete;
};
struct Q : Eager { With<Q> get_return_object() { return {}; } Wraps initial_suspend() { return {Tracer("initial")}; } void return_void() {} };
With<P> f() { co_return; }
With<Q> g() { trace("body"); co_return; }
CASE(implicit_awaits) { f(); g(); }
}  // namespace implicit_awaits

namespace end_of_body {
struct P : Eager { With<P> get_return_object() { return {}; } void return_void() { trace("return_void"); } ~P() { trace("~promise"); } };
With<P> flows(Tracer) { Tracer t("t"); co_await later(1); }
With<P> returns(Tracer) { Tracer t("t"); co_await later(1); co_return; }
With<P> calls() { Tracer t("t"); co_return (void)Tracer("temporary"); }
With<P> declared(...);
CASE(end_of_body) { flows(Tracer("p")); run_queue.drain(); returns(Tracer("p")); run_queue.drain(); calls(); }
}  // namespace end_of_body

namespace signatures {
struct S {
  virtual Task<int> v(int = 1) const noexcept { co_return co_await later(1); }
  Task<int> operator+(int n) volatile { co_return co_await later(n); }
  [[nodiscard]] static inline auto trailing(int (&items)[2], int (*)(int), int S::*) noexcept(true) -> Task<int> { co_return co_await later(items[1]); }
  Task<int> (parenthesised)(int (n), void*, const S& = {}) { co_return n; }
  virtual ~S() = default;
};
Task<int> operator""_later(unsigned long long n) { co_return co_await later(int(n)); }
extern "C++" { Task<int> linkage(int Task) { co_return Task; } }
using Alias = Task<int>;
Alias const constant() { co_return 1; }
decltype(linkage(1)) computed(int[], int(int), int (&)[2]) { co_return 6; }
Task<int> attributed([[maybe_unused]] int a, int b [[maybe_unused]], [[maybe_unused]] char) { co_return 7; }
CASE(signatures) {
  S s; int items[] = {1, 2};
  trace("%d", run(s.v())); trace("%d", run(s + 2)); trace("%d", run(S::trailing(items, nullptr, nullptr))); trace("%d", run(s.parenthesised(3, nullptr)));
  trace("%d", run(4_later)); trace("%d", run(linkage(5))); trace("%d", run(computed(items, nullptr, items))); trace("%d", run(attributed(1, 2, 3)));
}
}  // namespace signatures

namespace parameter_copies {
struct CopyOnly { CopyOnly() = default; CopyOnly(const CopyOnly&) { trace("copy"); } };
struct Throws { Throws() = default; Throws(Throws&&) { throw Error{1}; } };
struct Aggregate { Tracer t; };
Task<> f(const Tracer, CopyOnly) { co_return; }
Task<> g(Aggregate, Tracer&&) { co_return; }
Task<> h(Throws, Tracer) { co_return; }
CASE(parameter_copies) { Tracer t("reference"); run(f(Tracer("const"), {})); run(g({Tracer("member")}, std::move(t))); try { run(h({}, Tracer("t"))); } catch (Error) { trace("caught"); } }
}  // namespace parameter_copies

namespace destroyed_while_unwinding {
struct Reports { ~Reports() { trace("uncaught %d", std::uncaught_exceptions()); } };
Task<> f() { Reports r; try { Tracer t("t"); co_await Pause{}; } catch (...) { trace("never"); } }
CASE(destroyed_while_unwinding) { try { Task<> t = f(); t.start(); run_queue.clear(); throw Error{1}; } catch (Error) {} }
}  // namespace destroyed_while_unwinding

namespace operator_on_operator_result {
struct Delay { Later operator co_await() const { return later(1); } };
struct Pointer { Delay operator*() const { return {}; } Delay operator+(int) const { return {}; } };
Task<> f(Pointer p) { trace("%d", co_await *p); trace("%d", co_await (p + 1)); }
CASE(operator_on_operator_result) { run(f({})); }
}  // namespace operator_on_operator_result

namespace members_that_are_objects {
struct P : Eager {
  With<P> get_return_object() { return {}; }
  struct { Later operator()(const long& n) { return later(int(n)); } } yield_value;
  struct { void operator()(int n) { trace("returned %d", n); } } return_value;
};
With<P> f() { co_return co_yield 1; }
CASE(members_that_are_objects) { f(); run_queue.drain(); }
}  // namespace members_that_are_objects
