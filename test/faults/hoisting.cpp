// Types, enumerators and lambdas that have to be written ahead of the body.
// RUN: flags="-std=c++17 -Wall -Wextra -Werror -I %inputs"
// RUN: %movenext-cc --no-runtime --verify %cxx $flags %s -o %t && %t
// RUN: %movenext-cc --no-runtime --optimize %clangxx $flags %s -o %t && %t
#include <job.h>

#include <cassert>
#include <type_traits>

// A fold that suspends may initialise a capture, whether or not the closure is kept.
struct Pair {
  int a, b;
  int sum() const { return a + b; }
};
template <class... Values>
Job folds(Values... values) {
  auto add = [base = ((values + Pair{co_await Next{1}, co_await Next{2}}.sum()) + ...)](auto more) { return base + more; };
  co_await Next{};
  const int at_once = [base = (co_await Next{values} + ...)] { return base; }();
  auto nested = [inner = [base = (co_await Next{values} * ...)] { return base; }] { return inner(); };
  co_await Next{};
  co_return add(1000) + at_once + nested();
}

// A class that cannot move, and a type that needs a using-declaration, inside a generic lambda.
namespace units {
struct Metres {
  int value;
};
}  // namespace units
template <int Scale>
Job local_types() {
  int total = 0;
  {
    struct Local { int a, b; };
    Local first{1, 2};
    auto scaled = [](auto n) -> Job {
      Local made{n, co_await Next{n * Scale}};
      co_await Next{};
      co_return made.a + made.b;
    };
    co_await Next{};
    total += scaled(first.b).run();
  }
  {
    struct Local { long a; };
    using units::Metres;
    Local second{4};
    Metres length{5};
    auto copy = [&](auto n) {
      decltype(length) other{n};
      return Local{other.value + length.value};
    };
    co_await Next{};
    total += int(copy(int(second.a)).a);
  }
  co_return total;
}

// An enumerator is a prvalue, also where its enumeration has moved into a probe.
template <class T>
constexpr bool is_prvalue(T&&) { return !std::is_reference<T>::value; }
template <class>
Job enumerators(int one) {
  {
    enum Level { none, one, two = one + 1 };
    Level level = two;
    co_await Next{};
    static_assert(std::is_same<decltype(one), Level>::value, "");
    assert(is_prvalue(one) && [] { return is_prvalue(none); }());
    switch (level) {
      case two: co_await Next{}; break;
      default: co_return 0;
    }
  }
  {
    enum { one = 7 };
    auto kept = one;
    co_await Next{};
    assert(kept == one && is_prvalue(one));
  }
  co_return one;
}

// GCC 8 needs a spelling of its own for this pack.
template <class T>
int generic(T first) {
  auto sum = [](auto... numbers) -> Job {
    co_await Next{};
    co_return (numbers + ...);
  };
  return sum(first, 2).run();
}

int main() {
  assert(generic(1) == 3);
  assert(folds(10, 20).run() == 1036 + 30 + 200);
  assert(local_types<2>().run() == 6 + 9);
  assert(enumerators<void>(3).run() == 3);
}
