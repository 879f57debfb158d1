// Default arguments of every form are written out, so that their temporaries last.
// RUN: %run
#include "Inputs/park.h"

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <typeinfo>

auto reads(const long& number) { return later([&] { return number; }); }
int tick(const char* text) { return say(text), 1; }

namespace forms {
struct Point { int x; int y[2]; };
const char* nothing() { return nullptr; }
auto made(const std::unique_ptr<int>& owner = std::unique_ptr<int>(new int(4))) {
  return later([&] { return *owner; });
}
auto either(const std::string& text = nothing() ?: "other") { return later([&] { return text; }); }
auto offset(const long& bytes = offsetof(Point, y[1])) { return reads(bytes); }
auto named(const std::string& name = typeid(int).name()) { return later([&] { return name; }); }
auto asked(const long& answer = noexcept(nothing()) + 2) { return reads(answer); }

namespace units {
struct Length { int value; };
namespace literals {
Length operator""_m(unsigned long long value) { return {int(value)}; }
Length operator-(Length length, int less) { return {length.value - less}; }
}  // namespace literals
using namespace literals;
auto measured(const Length& length = 7_m - 1) { return later([&] { return length.value; }); }
}  // namespace units

int pick(long) { return 1; }
auto picked(const long& number = pick(0)) { return reads(number); }
int pick(int) { return 2; }

class Secretive {
  enum { few = 4 };
  static constexpr int many = 2 * few;
  static constexpr const char* word = "word";

 public:
  auto count(const long& number = few + many) { return reads(number); }
  auto spell(const std::string& text = word) { return later([&] { return text; }); }
};

Job all() {
  say(co_await made());
  say(co_await either());
  say(co_await offset());
  say(co_await named());
  say(co_await asked());
  say(co_await units::measured());
  say(co_await picked());
  say(co_await Secretive().count());
  say(co_await Secretive().spell());
}
}  // namespace forms

namespace lambdas {
namespace library {
int extra = 3;
struct Wrapped { int value; };
int twice(int number) { return 2 * number; }
auto called(const std::function<int(int)>& f = [](int n) { Wrapped w{n}; return twice(w.value) + extra; }) {
  return later([&] { return f(2); });
}
auto both(std::function<int()> f = [] { return 1; }, const std::string& text = "abc") {
  return later([f, &text] { return f() + text.size(); });
}
struct Options {
  int id;
  std::function<int()> done = [] { return extra; };
  std::shared_ptr<int> shared = std::make_shared<int>(5);
  std::map<int, std::string> headers = {{1, "a"}};
};
auto open(const Options& options) { return later([&] { return options.done() + *options.shared; }); }
}  // namespace library

Job all() {
  [[maybe_unused]] int extra = 100, twice = 0;
  say(co_await library::called());
  say(co_await library::both());
  say(co_await library::open({1}));
}
}  // namespace lambdas

// No default comes between a suspension and its await_resume.
namespace order {
struct Loud : Park {
  int await_resume() { return tick("resume"); }
};
struct Request {
  Request(int, const Noisy& given = Noisy("end", tick("default"))) : options(&given) {}
  const Noisy* options;
};
auto send(const Request& request) { return later([&] { return int(request.options->value); }); }
struct Lending : Park {
  const long& await_resume(const long& number = tick("lent") + 4) { return number; }
};
Job converted() { say(co_await send(co_await Loud())); }
Job braced() { say(co_await send({co_await Loud()})); }
Job resumed() { say(co_await reads(co_await Lending())); }
}  // namespace order

// The parameter ends before the suspension, but not the object that it shares.
namespace shared {
struct Reader : Park {
  int await_resume() { return from.value; }
  Noisy& from;
};
Reader reader(std::shared_ptr<Noisy> owner) { return {{}, *owner}; }
Job all() {
  say(co_await reader(std::make_shared<Noisy>("first")));
  auto kept = std::make_shared<Noisy>("second", 5);
  say(co_await reader(kept));
}
}  // namespace shared

// An argument that is written out must not bring in another overload.
namespace rivals {
auto greedy(int, const long& number = 2) { return reads(number); }
template <class T>
auto greedy(int, T&&) { return later([] { return -1; }); }
auto null(int* = 0, const long& number = 3) { return reads(number); }
auto null(int, const long&) { return later([] { return -1; }); }
Job all() {
  say(co_await greedy(1));
  say(co_await null());
}
}  // namespace rivals

// The default arguments of an array's elements end one by one.
struct Element { Element(const Noisy& = Noisy()) { say("element"); } };
struct Row { int first; Element rest[2]; };
Park draw(const Row&) { return {}; }
Job filled() { co_await draw(Row{1}); }

int main() {
  EXPECT(forms::all(), "4 other 8 i 2 6 1 12 word");
  EXPECT(lambdas::all(), "7 4 8");
  EXPECT(order::converted(), "resume default 1 end");
  EXPECT(order::braced(), "resume default 1 end");
  EXPECT(order::resumed(), "lent 5");
  EXPECT(shared::all(), "4 first 5 second");
  EXPECT(rivals::all(), "2 3");
  EXPECT(filled(), "element end element end");
  return failures;
}
