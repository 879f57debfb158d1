// An object is neither moved nor sliced where the standard builds it in place.
// RUN: %run
#include "Inputs/park.h"

#include <map>
#include <stdexcept>

struct Buffer {
  ~Buffer() {}
  char data[8] = "abc";
  char* cursor = data;
};
struct Request { Buffer buffer; int id; };
void check(const Request& request) { say(request.buffer.cursor == request.buffer.data ? "here" : "moved"); }

Job arms(int way) {
  Request chosen = way ? Request{Buffer(), co_await Park{}} : Request{Buffer(), 0};
  auto nested = way == 1 ? (say("comma"), Request{Buffer(), co_await Park{}})
              : way == 0 ? static_cast<Request>(Request{{}, co_await Park{}})
                         : throw 1;
  check(way ? Request{Buffer(), co_await Park{}} : Request{});
  co_await Park{};
  check(chosen);
  check(nested);
}

// Nothing can tell that a member of the standard library was moved.
struct Failure { std::string what; int code; };
Job thrown() {
  try {
    throw Failure{std::string(30, 'x'), co_await Park{}};
  } catch (const Failure& failure) {
    say(failure.what.size() + failure.code);
  }
}

struct Shape { virtual const char* name() const { return "shape"; } };
struct Circle : Shape { const char* name() const override { return "circle"; } };
struct Builder { operator Circle() const { return {}; } };
template <class Source>
Job bound(Source source) {
  const Shape& shape = source;
  co_await Park{};
  say(shape.name());
}
Job looped() {
  Builder builders[1];
  for (const Shape& shape : builders) {
    co_await Park{};
    say(shape.name());
  }
}
struct Bits { int narrow : 4; };
template <class T>
Job field(T bits) {
  const int& copy = bits.narrow;
  bits.narrow = co_await Park{};
  say(copy);
}

void show(int&) { say("mutable"); }
void show(const int&) { say("const"); }
template <class Map>
Job bindings(Map map) {
  for (const auto& [key, value] : map) {
    co_await Park{};
    show(value);
  }
}

struct Pinned {
  explicit Pinned(int number) : value(number) {}
  Pinned(Pinned&&) = delete;
  int value;
};
auto giving(int value) { return later([value] { return value; }); }
constexpr struct {
  auto operator()(Pinned pinned) const { return giving(pinned.value); }
  auto operator()(int&& value) const { return later([&value] { return value; }); }
} wrap;
struct Transforming {
  struct promise_type : Promise {
    Transforming get_return_object() { return {}; }
    auto await_transform(Pinned pinned) { return giving(pinned.value); }
    auto await_transform(int&& value) { return wrap(std::move(value)); }
  };
};
template <class Make>
Job passed(Make make) { say(co_await wrap(make())); }
template <class Make>
Transforming transformed(Make make) { say(co_await make()); }

template <class... Values>
Job folded(Values... values) { say((co_await giving(values) || ... || co_await giving(5))); }

// The value of a statement expression.
struct Labelled { Noisy first; int number; };
template <class T = Noisy>
Job from_blocks() {
  T direct(({ co_await Park{}; T("direct"); }));
  Labelled member{({ co_await Park{}; Noisy("member"); }), 1};
  T nested = member.number ? (({ ({ co_await Park{}; T("nested"); }); })) : T("other");
  delete new T(({ co_await Park{}; T("new"); }));
}

// A base class is made from its temporary before the suspension.
struct Heir : Noisy { int number; };
template <class Base = Noisy>
Job based() {
  Heir heir{Base("base"), co_await later([] { return say("resumed"), 1; })};
}

// These could be copied bit by bit, but their constructors keep `this`.
struct Prepared {
  Prepared() { prepare(); }
  void prepare() { cursor = data; }
  char data[8];
  char* cursor;
};
const void* enrolled;
struct Enrolled { Enrolled() { enrolled = this; } };
Job keep_this() {
  struct { Prepared prepared; int number; } first{Prepared(), co_await Park{}};
  struct { Enrolled member; int number; } second{Enrolled(), co_await Park{}};
  say(first.prepared.cursor == first.prepared.data && enrolled == &second.member);
}

struct Linked { Linked(const void* to, int) : link(to) {} const void* link; };
const void* pass(const void* pointer) { return pointer; }
Job names_array() {
  int sums[2] = {1, sums[0] + co_await Park{}};
  say(sums[1]);
}
#pragma GCC diagnostic ignored "-Wuninitialized"
Job names_in_lambda() {
  struct Three { int a, b, c; } three{4, [&] { return three.a; }(), co_await Park{}};
  say(three.b);
}
Job names_object() {
  Linked node{pass(&node), co_await Park{}};
  say(node.link == &node);
}

// A capture is made in its turn.
template <class Text>
Job captures(Text text, int number) {
  const Text& alias = text;
  auto change = [&] { return text = "new", ++number; };
  auto f = [text, alias, made = text + "er", number, awaited = co_await later(change), after = number] {
    say(text), say(alias), say(made), say(number), say(awaited), say(after);
  };
  co_await Park{};
  f();
}

int main() {
  EXPECT(arms(1), "comma here here here");
  EXPECT(arms(0), "here here here");
  EXPECT(thrown(), "31");
  EXPECT(bound(Builder{}), "circle");
  EXPECT(bound(Shape{}), "shape");
  EXPECT(looped(), "circle");
  EXPECT(field(Bits{3}), "3");
  EXPECT(bindings(std::map<int, int>{{1, 2}}), "const");
  EXPECT(passed([] { return Pinned(1); }), "1");
  EXPECT(passed([] { return 2; }), "2");
  EXPECT(transformed([] { return Pinned(1); }), "1");
  EXPECT(transformed([] { return 2; }), "2");
  EXPECT(folded(), "5");
  EXPECT(folded(0, 3), "1");
  EXPECT(from_blocks(), "new nested member direct");
  EXPECT(based(), "copy resumed base base");
  EXPECT(keep_this(), "1");
  EXPECT(names_array(), "2");
  EXPECT(names_in_lambda(), "4");
  EXPECT(names_object(), "1");
  EXPECT(captures(std::string("old"), 1), "old old older 1 2 2");
  return failures;
}
