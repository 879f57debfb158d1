// Temporaries that nobody wrote last to the end of their full expression too.
// RUN: %run
#include "Inputs/park.h"

#include <chrono>
#include <initializer_list>
#include <limits>
#include <memory>
#include <string_view>
#include <vector>

int base = 41;
const int& same(const int& number) { return number; }
auto value_of(const Noisy& noisy) { return later([&noisy] { return int(noisy.value); }); }

namespace default_arguments {
auto first(std::initializer_list<int> ports = {base + 1, 443}) {
  return later([ports] { return *ports.begin(); });
}
auto through(const int& number = same(base + 2)) { return later([&number] { return number; }); }
struct Options { std::string_view directory; std::string name; };
auto letter(Options options = {std::string(40, 'h'), ""}) {
  return later([view = options.directory] { return int(view[0] == 'h'); });
}
const Noisy& inner(const Noisy& noisy = Noisy("inner", 6)) { return noisy; }
auto outer(const Noisy& noisy = inner()) { return value_of(noisy); }
template <class T>
auto typed(const T& number = T(base)) { return later([&number] { return int(number); }); }

Job all() {
  say(co_await first());
  say(co_await through());
  say(co_await letter());
  say(co_await outer());
}
template <class T>
Job each() { say(co_await typed<T>()); }
}  // namespace default_arguments

namespace constructors {
struct Request {
  Request(const char*, const Noisy& given = {}) : options(&given) {}
  const Noisy* options;
};
struct Chained {
  Chained(const long& number, const Noisy& given = {"chained"}) : first(&number), second(&given) {}
  const long* first;
  const Noisy* second;
};
auto by_reference(const Request& request) { return later([&request] { return int(request.options->value); }); }
auto by_value(Request request) { return value_of(*request.options); }
auto chain(Chained both) { return later([both] { return *both.first + both.second->value; }); }
auto defaulted(Request request = "/") { return value_of(*request.options); }

Job all() {
  say(co_await by_reference("/index"));
  say(co_await by_value("/index"));
  say(co_await chain(base));
  say(co_await defaulted());
}
template <class Path>
Job each(Path path) { say(co_await by_value(path)); }
}  // namespace constructors

namespace members {
struct Settings {
  int id;
  const Noisy* noisy = &static_cast<const Noisy&>(Noisy("member", id));
  std::vector<std::string> names = {"a", "b"};
};
auto read(const Settings& settings) { return value_of(*settings.noisy); }
auto copied(Settings settings) { return value_of(*settings.noisy); }
struct Holder { int id; const Noisy& held = Noisy("held", 9); };

Job all() {
  say(co_await read(Settings{7}));
  say(co_await read({8}));
  say(co_await copied({5}));
  Holder holder{1};
  co_await Park{};
  say(holder.held.value);
}
}  // namespace members

// Each instantiation has a default of its own, from one text.
namespace instantiations {
auto reads(const long& number) { return later([&] { return number; }); }
template <class T>
struct Source {
  struct Options { int id; const long& size = alignof(T); };
  auto size(const long& bytes = sizeof(T)) { return reads(bytes); }
  auto narrowed(const long& number = static_cast<T>(300)) { return reads(number); }
  auto count(const std::vector<T>& all = std::vector<T>(2)) { return later([&] { return all.size(); }); }
  auto with(const Options& options) { return reads(options.size); }
    auto most(const long& number = std::numeric_limits<T>::max()) { return reads(number); }
  auto two(const T& number = T(2)) { return later([&] { return number; }); }
  auto shared(const std::shared_ptr<T>& made = std::make_shared<T>(3)) {
    return later([&] { return *made + sizeof *made; });
  }
  auto listed(const std::vector<T>& all = {5, 6}) { return later([&] { return all[1]; }); }
  Job more() {
    say(co_await most());
    say(co_await two());
    say(co_await shared());
    say(co_await listed());
  }
  Job all() {
    say(co_await size());
    say(co_await narrowed());
    say(co_await count());
    say(co_await with({1}));
  }
};
Source<signed char> small;
Source<int> usual;
Source<short> large;

auto waits(const std::chrono::milliseconds& time) { return later([&] { return time.count(); }); }
auto spells(const std::string& text) { return later([&] { return text; }); }
template <class T>
Job literals(T more) {
  using namespace std::literals;
  say(co_await waits(10ms));
  say(co_await waits(2s + 1ms * more));
  say(co_await spells("ab" "c"s + "d"s));
  say(co_await reads("four"s.size()));
}

// GCC binds the reference to a copy.
struct __attribute__((packed)) Packet { char kind; long length; };
Job packed() {
  Packet packet{1, 20};
  say(co_await reads(packet.length));
}
}  // namespace instantiations

namespace awaitables {
struct Sleep : Park {
  long await_resume() { return time.count(); }
  const std::chrono::milliseconds& time;
};
Sleep operator co_await(const std::chrono::milliseconds& time) { return {{}, time}; }
template <class Duration>
Job converted(Duration time) { say(co_await time); }

struct Timed {
  struct promise_type : Promise {
    Timed get_return_object() { return {}; }
    std::chrono::seconds await_transform(int count) { return std::chrono::seconds(count); }
  };
};
Timed transformed() { say(co_await 3); }
template <class T>
Timed transformed(T count) { say(co_await count); }

template <class Result>
Result any_promise() { say(co_await std::chrono::seconds(2)); }

struct Lazy {
  struct Start : Park {
    void await_resume() { say("resumed"); }
  };
  struct promise_type : Promise {
    Lazy get_return_object() { return {}; }
    Start initial_suspend(const Noisy& = {"context"}) { return {}; }
  };
};
Lazy initial() { say("body"); co_return; }
}  // namespace awaitables

namespace operands {
using Row = int[3];
auto middle(const Row& row) { return later([&row] { return row[1]; }); }
Job arrays() {
  say(co_await middle(Row{1, base, 3}));
  for (int each : Row{4, 5, 6}) say(each + co_await Park{});
}

template <class Array>
Job any_array() {
  auto&& bound = Array{1, base};
  co_await Park{};
  say(bound[1]);
}

int twice(int number) { return 2 * number; }
long twice(long);
auto apply(int (*const& function)(int)) { return later([&function] { return function(2); }); }
Job overloads() { say(co_await apply(&twice)); }

struct Current;
const Current* current;
struct Current {
  explicit Current(int given) : number(given) { current = this; }
  int number;
};
Job discarded() { say((Current(7), co_await later([] { return current->number; }))); }

struct Shape { virtual ~Shape() = default; };
struct Circle : Shape { void scale(int) {} };
Job casts_first() {
  Shape shape;
  try {
    dynamic_cast<Circle&>(shape).scale(co_await later([] { return say("resumed"), 1; }));
  } catch (const std::exception&) {
    say("caught");
  }
}

int next() { return say("default"), 0; }
void take(int, int = next()) {}
Job resumes_first() { take(co_await later([] { return say("resumed"), 1; })); }

template <class T>
Job blocks() {
  auto made = ({ co_await Park{}; T("made", 1); });
  const auto& bound = ({ T inner("inner", 2); T("bound", inner.value); });
  for (int each : ({ co_await Park{}; std::vector<int>(1, int(T("size", 3).value)); })) {
    say(each + co_await Park{});
  }
  say(made.value + bound.value);
}
}  // namespace operands

int main() {
  EXPECT(default_arguments::all(), "42 43 1 6 inner");
  EXPECT(default_arguments::each<short>(), "41");
  EXPECT(default_arguments::each<double>(), "41");
  EXPECT(constructors::all(), "4 end 4 end 45 chained 4 end");
  EXPECT(constructors::each("/"), "4 end");
  #ifdef MN_LOWERED_VERSION  // Clang 22 ends the temporaries of a default member initialiser too soon.
  EXPECT(members::all(), "7 member 8 member 5 member 9 held");
#endif
    EXPECT(instantiations::small.all(), "1 44 2 1");
  EXPECT(instantiations::large.all(), "2 300 2 2");
    EXPECT(instantiations::literals(5), "10 2005 abcd 4");
    EXPECT(instantiations::small.more(), "127 2 4 6");
  EXPECT(instantiations::usual.more(), "2147483647 2 7 6");
  EXPECT(instantiations::packed(), "20");
  EXPECT(awaitables::converted(std::chrono::seconds(2)), "2000");
  EXPECT(awaitables::converted(std::chrono::milliseconds(5)), "5");
  EXPECT(awaitables::transformed(), "3000");
  EXPECT(awaitables::transformed(4), "4000");
  EXPECT(awaitables::any_promise<Job>(), "2000");
  EXPECT(awaitables::initial(), "resumed context body");
  EXPECT(operands::arrays(), "41 5 6 7");
  EXPECT(operands::any_array<long[2]>(), "41");
  EXPECT(operands::overloads(), "4");
  EXPECT(operands::discarded(), "7");
  EXPECT(operands::casts_first(), "caught");
  EXPECT(operands::resumes_first(), "resumed default");
  EXPECT(operands::blocks<Noisy>(), "inner size 4 3 bound made");
  return failures;
}
