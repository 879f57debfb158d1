// A template keeps the temporaries that it cannot name: those of types that are declared after it,
// and those that only some instantiations make.
// RUN: %run
#include "Inputs/park.h"

#include <initializer_list>
#include <mutex>
#include <vector>

auto reads(const int& number) { return later([&] { return number; }); }
auto spells(const std::string& text) { return later([&] { return text; }); }

template <class Source>
Job read(Source source) { say(co_await source.read()); }
template <class Source, class... Arguments>
Job forward(Source source, Arguments... arguments) { say(co_await source.send(arguments...)); }
template <class Source>
Job send(Source source) {
  say(co_await source.send("a"));
  say(co_await (source << "b"));
  say(co_await post(source, "c"));
  say(co_await source.all({"d", "e"}));
  say(co_await source.request("f"));
}
template <class Source>
struct Reader {
  Job read(Source source);
  template <int N>
  static Job nth() { say(co_await Source::template nth<N>()); }
};
template <class Other>
Job Reader<Other>::read(Other source) {
  static auto inner = [](Other copy) -> Job { say(co_await copy.read()); };
  return inner(source);
}

namespace {
struct Options { int size = 1; };
int usual() { return 9; }
struct File {
  auto read(const Options& options = Options()) { return reads(options.size); }
};
struct Pipe {
  auto read(int first = 2, const int& size = usual()) { return later([first, &size] { return first + size; }); }
  template <int N>
  static auto nth(const int& number = 2 * N) { return reads(number); }
};
struct Mock {
  Park read() { return {}; }
};

struct Key {
  Key(const char* from) : text(from) {}
  std::string text;
};
struct Request {
  Request(const char*, const Noisy& given = {}) : options(&given) {}
  const Noisy* options;
};
struct Socket {
  template <class Flags = int>
  auto send(const Key& key, const Key& more = "!", Flags = 0) { return later([&] { return key.text + more.text; }); }
  auto operator<<(const Key& key) { return spells(key.text); }
  auto all(std::initializer_list<Key> keys) { return spells(keys.begin()[1].text); }
  void all();
  auto request(const Request& made) { return later([&] { return int(made.options->value); }); }
};
auto post(Socket, const Key& key) { return spells(key.text); }
}  // namespace

namespace lists {
struct Many {
  Many() { say("none"); }
  Many(std::initializer_list<Key> keys) { say(keys.size()); }
};
Park take(const Many&) { return {}; }
auto count(std::initializer_list<Key> keys) { return later([keys] { return keys.size(); }); }
template <class... Texts>
Job packed(Texts... texts) {
  co_await take({texts...});
  co_await take(Many{texts...});
  say(co_await count({texts...}));
}
template <class Text>
Job braced(Text text) { say(co_await spells({text})); }
template <class T>
Job local(T number) {
  struct Local { T number; std::string text; };
  auto show = [](const Local& given, auto) { return spells(given.text); };
  say(co_await show({number, "local"}, 0));
}
template <class Base>
struct Derived : Base { Noisy noisy; int number; };
template <class Base>
Job bases() {
  const Derived<Base> whole{{3}, Noisy(), co_await Park()};
  co_await Park();
  say(whole.first + whole.number);
}
struct Narrow { char first; };
struct Wide { long first; };
}  // namespace lists

namespace members {
template <class T>
Job field(T object) {
  auto [part] = object;
  say(co_await reads(object.value));
  say(co_await reads(part));
}
struct Bits { int value : 5; };
struct Whole { int value; };

template <class T>
Job callee(T object) { say(co_await object.call(co_await Park())); }
struct Static { static Park call(int) { return {}; } };
struct Pointer { Park (*call)(int) = Static::call; };

// g++ 12 would take `new Counter(make())` for ambiguous.
struct Counter {
  Counter(int number) : value(number) {}
  Counter(long number) : value(number) {}
  operator int() const { return value; }
  int value;
  std::mutex mutex;
};
Counter make() { return Counter(2); }
auto count(const Counter& counter) { return reads(counter.value); }
template <class>
Job immovable() {
  Counter counter = make();
  say(co_await count(make()));
  say(counter);
}

template <class T>
struct result {
  struct promise_type : Promise {
    result get_return_object() { return {}; }
  };
};
template <class T>
result<T> hidden(T result) { say(co_await reads(result)); }
}  // namespace members

int main() {
  struct Unnamed {
    auto read(const int& size = 3) { return reads(size); }
  };
  EXPECT(read(File()), "1");
  EXPECT(read(Pipe()), "11");
  EXPECT(read(Mock()), "1");
  EXPECT(read(Unnamed()), "3");
  EXPECT(forward(Socket(), "x"), "x!");
  EXPECT(forward(Socket(), "x", "y", 1), "xy");
  EXPECT(send(Socket()), "a! b c e 4 end");
  EXPECT(Reader<File>().read({}), "1");
  EXPECT(Reader<Pipe>().read({}), "11");
  EXPECT(Reader<Pipe>::nth<1>(), "2");
  EXPECT(Reader<Pipe>::nth<-2>(), "-4");
  EXPECT(lists::packed(), "none none 0");
  EXPECT(lists::packed("a", "b"), "2 2 2");
  EXPECT(lists::braced("literal"), "literal");
  EXPECT(lists::braced(std::string("string")), "string");
  EXPECT(lists::local(1), "local");
  EXPECT(lists::local(2.0), "local");
  EXPECT(lists::bases<lists::Narrow>(), "4 end");
  EXPECT(lists::bases<lists::Wide>(), "4 end");
  EXPECT(members::field(members::Bits{5}), "5 5");
  EXPECT(members::field(members::Whole{6}), "6 6");
  EXPECT(members::callee(members::Static()), "1");
  EXPECT(members::callee(members::Pointer()), "1");
  EXPECT(members::immovable<void>(), "2 2");
  EXPECT(members::hidden(8), "8");
  return failures;
}
