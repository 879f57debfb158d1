// Suspensions in macros, coroutines written by macros, and directives in a body.
// RUN: %lower -Wno-comment -Wno-c2y-extensions -fsanitize=address %s -o %t
// RUN: %t | diff -u %S/macros.expected -
#include "Inputs/cases.h"

#include <cassert>
#include <cerrno>
#include <climits>
#include <cstddef>
#include <cstdint>

#define PASTE2(a, b) a##b
#define PASTE(a, b) PASTE2(a, b)

namespace halves {
#define BEGIN_TRY try {
#define END_TRY } catch (Error e) { trace("caught %d", e.code); }
#define REPEAT(n) for (int PASTE(i, __LINE__) = 0; PASTE(i, __LINE__) < (n); ++PASTE(i, __LINE__))
#define SCOPED(name) Tracer PASTE(scoped, __COUNTER__)(name)
#define ASSIGN_OR_RETURN(left, e) auto PASTE(r, __LINE__) = co_await e; if (!PASTE(r, __LINE__)) co_return -1; left = PASTE(r, __LINE__)
#define KEYWORD(x) co_##x
#define LIST(X) X(1) X(2)
#define STEP(n) total += co_await later(n);
#define CALL(f, ...) f(__VA_ARGS__)
#define EMPTY
Task<int> f() {
  int total = 0;
  SCOPED("a"); SCOPED("b");
  BEGIN_TRY co_await fail(1); END_TRY
  REPEAT(co_await later(1)) total += KEYWORD(await) EMPTY later(2);
  ASSIGN_OR_RETURN(int x, later(3));
  LIST(STEP)
  CALL(trace, "%d %d", co_await later(x), total);
  KEYWORD(return) -EMPTY-total;
}
CASE(halves) { int before = __COUNTER__; trace("%d %d", run(f()), before); }
}  // namespace halves

namespace whole_coroutines {
#define DEFINE(name, n) Task<int> name(int) { int k = n; co_await Pause{}; co_return k; } Task<int> PASTE(name, _twice)() { co_return 2 * co_await name(0); }
#define HEAD(name) Task<int> name(int n)
#define BODY { co_return co_await later(n); }
#define LAMBDA(...) [&]() -> Task<int> { __VA_ARGS__ }
#define TWO(x) run(x), run(x)
#define RESULT Task<int>
#define AWAITABLE(name, n) struct name { Later operator co_await() { return later(n); } };
DEFINE(one, 1) DEFINE(two, 2)
HEAD(three) { co_return co_await later(n); }
HEAD(four) BODY
AWAITABLE(Five, 5)
RESULT five() { co_return co_await Five{}; }
CASE(whole_coroutines) {
  int n = 6;
  trace("%d", run(one_twice())); trace("%d", run(two(0))); trace("%d", run(three(3))); trace("%d", run(four(4))); trace("%d", run(five()));
  trace("%d", run(LAMBDA(int a = n, b = 1; co_await Pause{}; co_return a + b;)()));
  TWO([]() -> Task<> { co_await later(7); }());
}
}  // namespace whole_coroutines

namespace system_macros {
struct S { int a, b; };
Task<> f() {
  errno = co_await later(EINVAL);
  std::int64_t big = INT64_C(5) + co_await later(INT_MAX - INT_MAX);
  char room[offsetof(S, b)];
  assert(co_await later(1) && errno == EINVAL && "message");
  assert(std::is_class<S>::value);
  std::fprintf(stdout, "%d %d %zu\n", co_await later(EOF), int(big), sizeof room);
}
CASE(system_macros) { run(f()); }
}  // namespace system_macros

namespace recursive_macros {
int value(int n) { return n; }
#define value(n) value(n + 1)
int self = 3;
#define self (self + 1)
Task<> f() { auto a = value(self); trace("%d", value(co_await later(self)) + a); }
#undef value
#undef self
CASE(recursive_macros) { run(f()); }
}  // namespace recursive_macros

namespace redefined {
#define TYPE char
Task<> f() {
  TYPE a = 1;
#undef TYPE
#define TYPE long
  TYPE b = 2;
#define LOCAL 4
  auto fn = [] { return LOCAL; };
  struct S { TYPE m = LOCAL; } s;
#undef LOCAL
#define a b
  co_await later(int(a));
#undef a
#pragma push_macro("TYPE")
#undef TYPE
  int TYPE = 3;
  co_await later(TYPE);
#pragma pop_macro("TYPE")
  trace("%zu %zu %d %zu", sizeof a, sizeof(TYPE), fn(), sizeof s);
}
CASE(redefined) { run(f()); }
}  // namespace redefined

namespace conditional_groups {
#if 1
Task<int> f(int n) {
#else
Task<int> f(long n) {
#endif
#ifdef NOT_DEFINED
  if (n) {
#else
  if (co_await later(n)) {
#endif
    n += co_await later(1);
  }
#if 1
  else
#endif
  {
    Tracer t(
#if 0
        "no"
#else
        "yes"
#endif
    );
    auto fn = [&] {
#ifndef NOT_DEFINED
      return n + 1;
#endif
    };
    struct S {
#if 0
      int no;
#endif
      char c;
    } s{};
    co_await later(fn() + s.c);
  }
  switch (n) {
#if 1
    case 0: co_await later(2); break;
#endif
    default: break;
  }
  try { co_await fail(3); }
#if 1
  catch (int) {}
#endif
  catch (...) {}
#if 0
  co_return 0;
}
#else
  co_return n
#if 1
      + 1
#endif
      ;
}
#endif
CASE(conditional_groups) { trace("%d", run(f(0))); trace("%d", run(f(1))); }
}  // namespace conditional_groups

namespace pragmas {
#define QUIET _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wsign-compare\"")
#define LOUD _Pragma("GCC diagnostic pop")
#define SAME(a, b) do { QUIET trace("%d", (a) == (b)); LOUD } while (false)
Task<> f(unsigned n) {
  SAME(n, co_await later(1));
  QUIET
  trace("%d", n == co_await later(1));
  LOUD
#pragma pack(push, 1)
  struct Packed { char c; int i; };
#pragma pack(pop)
  Packed p{};
  int total = 0;
#pragma GCC unroll 2
  for (int i = 0; i < 2; ++i) total += i;
#pragma GCC unroll 2
  for (int i = 0; i < 2; ++i) total += co_await later(i);
  trace("%zu %d", sizeof p, total);
}
CASE(pragmas) { run(f(1)); }
}  // namespace pragmas

namespace lexical {
Task<> f() <%
  int items<:2:> = <%1, 2%>; // trailing \
  co_await later(99);
  const char* raw = R"x(co_await
    "quoted" // not a comment
)x";
  /* co_await */ co_await /* inside */ later(items<:1:> // line
  ) /* after */ ;
  co_aw\
ait later(1'0);
  trace("%s %s %d", raw, "a\
b" "*/", not co_await later(0) and compl co_await later('\\'));
  trace("%zu %d", sizeof R"(
)", co_await later(3));
%>
CASE(lexical) { run(f()); }
}  // namespace lexical

namespace statement_expressions {
#define TRY(e) __extension__({ auto result = co_await e; if (result < 0) co_return result; result; })
Task<int> f(int n) {
  int a = TRY(later(n));
  trace("%d", a + TRY(later(2)));
  if (a && TRY(later(-3))) trace("never");
  co_return __extension__(a ?: co_await later(4));
}
CASE(statement_expressions) { trace("%d", run(f(-1))); trace("%d", run(f(0))); trace("%d", run(f(1))); }
}  // namespace statement_expressions
