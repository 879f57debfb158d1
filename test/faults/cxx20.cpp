// The same kinds of fault, where they need C++20 or later.
// RUN: %clangxx -std=c++23 -w %s -o %t && %t
// RUN: %movenext-cc --no-runtime --verify %clangxx -std=c++23 -Wall -Werror %s -o %t && %t
// RUN: %movenext-cc --no-runtime --optimize g++ -std=c++20 %s -o %t && %t
#include "Inputs/park.h"

#include <concepts>
#include <source_location>
#include <string_view>

struct Order {
  friend bool operator<(const Order& order, int) { return order.sign < 0; }
  friend bool operator<(int, const Order& order) { return order.sign > 0; }
  ~Order() { say("order"); }
  int sign;
};
struct Key { Order operator<=>(int other) const { return {1 - other}; } };
Job compared() {
  say((Key{} < 5) + co_await Park{});
  say((5 < Key{}) + co_await Park{});
}

struct Anchor {
  Anchor(int) {}
  Anchor* self = this;
};
struct Pair { Anchor anchor; int number; int rest = 3; };
Job parenthesised() {
  Pair pair(1, co_await Park{});
  co_await Park{};
  say((pair.anchor.self == &pair.anchor) + pair.rest);
}

template <class T, int Count>
consteval int length(T (&)[Count]) { return Count; }
template <class T>
Job immediate() {
  T numbers[3] = {};
  co_await Park{};
  say(length(numbers));
}

struct Pattern {
  template <class Text>
  consteval Pattern(const Text&) : size(Text::size) {}
  int size;
};
int by_value(Pattern pattern, int more) { return pattern.size + more; }
int by_reference(const Pattern& pattern, int more) { return pattern.size + more; }
#define TEXT(n) [] { struct Text { enum { size = n }; }; return Text{}; }()
Job patterns() {
  say(by_value(TEXT(2), co_await Park{}));
  say(by_reference(TEXT(4), co_await Park{}));
  say(co_await (by_reference(TEXT(6), 0), Park{}));
}

// Nothing asks whether an awaited temporary can move.
template <class T>
concept Keepable = std::constructible_from<std::remove_cvref_t<T>, T>;
struct Fixed {
  Fixed() = default;
  Fixed(Fixed&&) = delete;
};
struct Deferred : Fixed, std::suspend_never {
  template <Keepable Action>
  explicit Deferred(Action&& action) : value(action()) {}
  int await_resume() { return value; }
  int value;
};
template <class Action>
Deferred defer(Action action) { return Deferred(action); }
template <class Action>
Job deferred(Action action) { say(co_await defer(action)); }

void locate(unsigned line, std::source_location where = std::source_location::current()) {
  say(where.line() == line && std::string_view(where.function_name()).ends_with("located()"));
}
Job located() {
  locate(__LINE__);
  co_await Park{};
  locate(__LINE__, std::source_location::current());
}

#if __cplusplus > 202002L
struct Limits : Noisy { int values[2] = {1, 2}; };
const auto& values_of(const Limits& limits = {}) { return limits.values; }
Job ranged() {
  for (int value : values_of()) say(co_await Park{} + value);
  for (int value : (Noisy("left"), values_of(Limits{"right"}))) say(co_await Park{} + value);
}

Job owning(int number) {
  return [held = Noisy("held", number), number](this auto) -> Job {
    co_await Park{};
    auto read = [&] { return held.value + number; };
    co_await Park{};
    say(read());
  }();
}

struct [[clang::coro_return_type]] Reserved {
  struct promise_type : Promise {
    Reserved get_return_object() { return {}; }
  };
};
Reserved reserved() {
  say(co_await Park{});
  []() noexcept -> Reserved { co_return say(2); }();
}
#endif

struct NeverReady : Park {
  static consteval bool await_ready() { return false; }
};
Job asks_at_compile_time() {
  say(co_await NeverReady{});
  say(co_await NeverReady{} + co_await NeverReady{});
}

struct Secret;
Secret befriended();
struct Secret {
  Secret() = default;
  explicit Secret(const Secret&) { say("copy"); }
  class promise_type {
    friend Secret befriended();
    Secret get_return_object() { return Secret(); }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() { say("returned"); }
    void unhandled_exception() {}
  };
};
Secret befriended() { co_await Park{}; }

#if __cplusplus > 202002L
Job aliased() {
  if (using Small = char; Small first = (co_await Park{}, 1)) say(int(sizeof(Small)) + first);
  for (using Count = int;;) {
    co_await Park{};
    co_return say(Count(3));
  }
}
#endif

struct Format {
  consteval Format(const char*, std::source_location at = std::source_location::current()) : where(at) {}
  std::source_location where;
};
Job named_at_once() {
  [](Format format, int) { say(std::string_view(format.where.function_name()).ends_with("named_at_once()")); }("text", co_await Park{});
  say(std::string_view(std::source_location::current().function_name()).ends_with("named_at_once()"));
}

int stamp() { return say("stamp"), 2; }
struct Options { int made = stamp(); int limit; };
Job designated() {
  Options options{.limit = co_await later([] { return say("resumed"), 1; })};
  say(options.made + options.limit);
#pragma GCC diagnostic ignored "-Wunused-value"
  Options{.limit = co_await later([] { return say("dropped"), 1; })};
  [](Options given) { say(given.limit); }({.limit = co_await later([] { return say("again"), 5; })});
}

int level;
const int& current = level;
struct Request { int* from; int pointed = *from; int body; };
struct Reply { int seen = current; int body; };
struct Span { const char* function = __builtin_FUNCTION(); int id; };
struct Log {
  Log(const char* caller = __builtin_FUNCTION()) : function(caller) {}
  const char* function;
};
struct Logged { int id; Log log; };
Job omitted() {
  Request request{.from = &level, .body = co_await later([] { return ++level; })};
  Reply reply{.body = co_await later([] { return ++level; })};
  say(request.pointed), say(reply.seen);
  say(Span{.id = 1}.function), say(Logged{1}.log.function);
}

struct Pinned {
  explicit Pinned(int number) : value(number) {}
  Pinned(Pinned&&) = delete;
  int value;
};
template <class T> struct Deduced { T first; int second; };
template <class T> Deduced(T, int) -> Deduced<T>;
template <class Awaiter> Job deduces(Awaiter awaiter) {
  const Deduced both{Pinned(1), co_await awaiter};
  say(both.first.value + both.second);
}

struct Point { int x, y; };
Job static_parts(int first) {
  static auto [x, y] = Point{first, 2};
  decltype(x) sum = x + y;
  say(co_await later([read = ++x] { return read; }) + sum);
}

Job zero_first() { say(0 > (co_await Park{} <=> 2)); }

template <class T>
struct Undefined { static const int first = 1, second = 2; };
Park taking(int number) { return say(number), Park{}; }
template <class T>
Job only_read(bool way) { co_await taking(way ? Undefined<T>::first : Undefined<T>::second); }

// GCC 12 crashes on this if nothing in the new-expressions depends on T.
struct Settings { std::string name = "name"; int tries = 3; };
struct Query { Settings options; };
Park ask(Query query, const Settings& = {}) { return say(query.options.tries), Park{}; }
template <class T>
Job independent() { co_await ask(Query{.options = {.tries = co_await Park{}}}); }

int main() {
  EXPECT(compared(), "2 order 1 order");
  EXPECT(parenthesised(), "4");
  EXPECT(immediate<int>(), "3");
  EXPECT(patterns(), "3 5 1");
  EXPECT(deferred([] { return 7; }), "7");
  EXPECT(located(), "1 1");
#if __cplusplus > 202002L
  EXPECT(ranged(), "2 3 end 2 3 right left");
  EXPECT(owning(5), "copy held 10 held");
  EXPECT(reserved(), "1 2");
  EXPECT(aliased(), "2 3");
#endif
  EXPECT(asks_at_compile_time(), "1 2");
  EXPECT(befriended(), "returned");
  EXPECT(named_at_once(), "1 1");
  EXPECT(designated(), "stamp resumed 3 stamp dropped stamp again 5");
  EXPECT(omitted(), "0 1 omitted omitted");
  EXPECT(deduces(later([] { return 2; })), "3");
  EXPECT(static_parts(1), "5");
  EXPECT(static_parts(9), "7");
  EXPECT(zero_first(), "1");
  EXPECT(only_read<int>(false), "2");
  EXPECT(independent<int>(), "1");
  return failures;
}
