// Shrunk cases, each of a fault that movenext had. `scripts/fuzz check` runs them.
#include "harness.h"

namespace case1 {
// The first semicolon of a do-statement may be its body's.
Job run(unsigned a) {
  do use(a); while (again());
  co_return co_await Wait(a);
}
void start() { Job job = run(1); play(); }
Case registered(1, start);
}

namespace case2 {
// A cast of a literal can call a constructor, which comes before the suspension.
Job run() { co_return Obj(1u)[co_await Wait(2)]; }
void start() { Job job = run(); play(); }
Case registered(2, start);
}

namespace case3 {
// An object that is cast to void is still a temporary.
template <class T>
Job run() {
  use(((void)Obj(1), co_await Wait(2)));
  co_return (flip() ? (void)T(3) : (void)use(4)), co_await Wait(5);
}
void start() { Job job = run<Obj>(); play(); }
Case registered(3, start);
}

namespace case4 {
// The temporaries of a void operand end before return_void().
Task<void> child() { co_return (void)peek(co_await Wait(1)); }
Job run() { co_return co_await child(), 2u; }
void start() { Job job = run(); play(); }
Case registered(4, start);
}

namespace case5 {
// So many references that the later ones are not bound by name, unless a lambda needs that.
template <class T>
Job run(T& given) {
  Obj &a = given, &b = a, &c = b, &d = c, &e = d, &f = e, &g = f, &h = g, &i = h;
  const Obj& plain = Obj(co_await Wait(i.get()));
  const Logged& base = T(plain.get());
  auto&& moving = T(co_await Wait(base.get()));
  T& captured = moving.add(SHOWN(co_await Wait(plain.value)));
  auto copy = plain.with([&] { return captured.get(); }());
  co_await Wait(moving.get());
  co_return sum({base.get(), copy.get(), plain.get()});
}
void start() { Obj object(1); Job job = run(object); play(); }
Case registered(5, start);
}

namespace case6 {
// So many suspensions that each is written as one call.
#define FOUR(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
Task<unsigned> child(unsigned a) { co_return co_await Wait(a); }
Job run(unsigned a) {
  FOUR(FOUR({
    Obj kept(co_await Wait(a));
    a = co_await WaitIf(co_await Transfer(co_await Member(co_await Free{co_yield kept})));
    use(co_await child(a));
  }))
  co_return a;
}
void start() { Job job = run(1); play(); }
Case registered(6, start);
}

namespace case7 {
// Clang crashed on the machine of a generic lambda that has a pack and a capture.
void start() {
  unsigned a = 1;
  auto run = [=](auto... ps) -> Job { co_return (co_await Wait(a + ps), ...); };
  Job job = run(2u, 3u);
  play();
}
Case registered(7, start);
}

namespace case8 {
// An inner array is not saved whole, and no member is moved to make way for a later one's steps.
template <class... Ps>
Job run(Ps... ps) {
  unsigned rows[2][2] = {{use(1)}, {2, co_await Wait(3)}};
  co_await Wait(total(Aggregate{Obj(4), read(Obj(5))}));
  (use(Nested{{Obj(ps)}, /*parts*/ {co_await Wait(ps)}}.get()), ...);
  co_return sum({rows[0][0], rows[1][1]});
}
void start() { Job job = run(6u, 7u); play(); }
Case registered(8, start);
}

namespace case9 {
// Folds over an overloaded shift, and code that no instantiation reaches.
template <bool Never, class... Ps>
Job run(Ps... ps) {
  (Obj(1) << ... << co_await Wait(ps));
  use((Obj(co_await Wait(2)) << ... << ps).get());
  if constexpr (Never) co_await Wait(sum_array({Obj(3), Obj(4)}));
  co_return 5;
}
void start() { Job job = run<false>(6u, 7u); play(); }
Case registered(9, start);
}

namespace case10 {
// The last local of a statement expression has its room on the stack, under another name.
Job run() { co_return ({ Obj last(co_await Wait(1)); last.get(); }); }
void start() { Job job = run(); play(); }
Case registered(10, start);
}

namespace case11 {
// No default argument comes between a resumption and its await_resume().
Job run() { co_return co_await Wait(before_default(co_await Wait(1))); }
void start() { Job job = run(); play(); }
Case registered(11, start);
}

namespace case12 {
// The factory of a closure reads nothing from the arm that was not taken.
TransformingJob run() {
  auto kept = [base = flip() ? co_await Wait(1) : read(Obj(co_await Wait(2)))] { return base; };
  co_await Wait(3);
  co_return kept();
}
void start() { auto job = run(); play(); }
Case registered(12, start);
}

namespace case13 {
// decltype of a structured binding is the member's type, also in the type of a field.
Job run() {
  auto [first, middle, last] = Aggregate{Obj(1), 2, Obj(3)};
  decltype(last) copy = first;
  std::conditional_t<std::is_reference<decltype(middle)>::value, Pinned, Obj> chosen{4};
  co_await Wait(copy.add(5).get());
  co_return sum({first.get(), chosen.get()});
}
void start() { Job job = run(); play(); }
Case registered(13, start);
}

namespace case14 {
// operator new comes before its initialiser's temporaries, though only a later operand suspends.
Job run() {
  use((delete new Pooled{Obj(1).get()}, co_await Wait(2)));
  auto&& kept = Obj{(delete new Pooled(Obj(3).get()), 4u)};
  co_return co_await Wait(kept.get());
}
void start() { Job job = run(); play(); }
Case registered(14, start);
}

namespace case15 {
// Only an instantiation shows that the left side of a comma leaves a temporary.
template <class T> Job run(T& object) {
  co_return sum({(object.with(1), 2u), co_await Wait(3)});
}
void start() { Obj object(4); Job job = run(object); play(); }
Case registered(15, start);
}

namespace case16 {
// A new aggregate's member is built in place, though a later member's temporary is saved.
Job run() {
  use((release(new Aggregate{Obj(1), Obj(2).get(), Obj(3)}), co_await Wait(4)));
  co_return sum({release(new Aggregate{Obj(co_await Wait(5)), Obj(6).get(), Obj(7)}), co_await Wait(8)});
}
void start() { Job job = run(); play(); }
Case registered(16, start);
}

namespace case17 {
// The right side of a comma is evaluated last. A statement expression stands beside a throw.
Job run() {
  use(flip() ? co_await Wait(1) : ((flip() ? (void)co_await Wait(2) : (void)0), !bool(Obj(51)) ? 3u : 4u));
  use(flip() ? ({ co_await Wait(5); }) : throw Error{6});
  (void)(Obj(7), co_await Wait(8), Obj(9));
  co_return 0u;
}
void start() { Job job = run(); play(); }
Case registered(17, start);
}

// A frame that moved ended its awaiter twice if await_suspend threw.
namespace case18 {
struct Host {
unsigned b = 18u;
MobileJob run(unsigned c) {
if (flip()) co_return co_await(Hop(c));
c += co_await(Hop(78u));
co_return c;
}
};
void start() { Host host; host.run(57u); play_mobile(); }
Case registered(18, start);
}

// In braces, Clang reads a lambda's captures twice, and lost its place at `await`.
namespace case19 {
MN_ASYNC Job run() {
  /*co_*/return {[first = await(Wait(1u)), second = await(Wait(2u))] { return 3u * first + second; }()};
}
void start() { Job job = run(); play(); }
Case registered(19, start);
}
