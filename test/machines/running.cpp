// Machines and sequences do the same when they are lowered and as a compiler's own coroutines.
// RUN: %movenext-cc --verify %cxx -std=c++14 -Wall -Wextra -Werror -fsanitize=address,undefined %s -o %t && %t
// RUN: %movenext-cc --verify %clangxx -std=c++20 -O2 -Wall -Wextra -Werror %s -o %t && %t
// RUN: %movenext --emit=c++20 %s -o %t.cpp -- -std=c++20
// RUN: %clangxx -std=c++20 -I%S -I%root/runtime/include -fsanitize=address %t.cpp -o %t && %t
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "Inputs/check.h"

struct Unit {
  int x = 0;
};

MN_ASYNC mn::Sequence<int> squares(int n) {
  for (int i = 0; i < n; ++i) yield(i * i);
}

MN_ASYNC mn::Machine<> walk(Unit& unit, int to);

MN_ASYNC mn::Machine<> walk(Unit& unit, int to) {
  for (; unit.x != to; unit.x += unit.x < to ? 1 : -1) await(mn::next_step());
}

using Counted = mn::Machine<int>;

Counted patrol(Unit& unit, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    co_await walk(unit, 10);
    co_await walk(unit, 0);
  }
  co_return rounds;
}

template <class T>
using Of = mn::Machine<T>;

template <class T>
MN_ASYNC auto after(int steps, T value) -> Of<T> {
  while (steps--) await(mn::next_step());
  return value;
}

MN_ASYNC mn::Machine<int> at_once(int value) { return {value}; }

auto soon(int value) { return after(1, value); }

static void nesting() {
  Unit unit;
  auto guard = patrol(unit, 3);
  CHECK(!guard.done() && !guard.waiting() && unit.x == 0);
  CHECK(finish(guard) == 60 && guard.done() && guard.result() == 3 && !guard.move_next());
  guard.result() = 4;
  CHECK(guard.result() == 4);
}

template <class Source, class Keep>
MN_ASYNC mn::Sequence<typename Source::value_type> filter(Source source, Keep keep) {
  for (const auto& each : source)
    if (keep(each)) yield(each);
}

MN_ASYNC mn::Sequence<std::string> words(Noisy) {
  std::string word = "a";
  yield(word);
  yield(word + std::string(30, 'b'));
  yield("c");
  yield({2, 'd'});
}

MN_ASYNC mn::Sequence<int&> each_of(std::vector<int>& all) {
  for (int& each : all) yield(each);
}

static void sequences() {
  auto all = squares(5);
  CHECK(std::accumulate(all.begin(), all.end(), 0) == 30 && all.done());
  int sum = 0;
  for (int each : filter(filter(squares(7), [](int n) { return n % 2 == 0; }), [](int n) { return n; }))
    sum += each;
  CHECK(sum == 56);

  auto text = words(Noisy('w'));
  auto at = text.begin();
  CHECK(*at++ == "a" && at->size() == 31 && text.move_next() && text.current() == "c");
  CHECK(std::vector<std::string>(text.begin(), text.end()).size() == 2 && taken() == "+w-w");

  std::vector<int> numbers = {1, 2};
  for (int& each : each_of(numbers)) each *= 3;
  CHECK(numbers[1] == 6);
}

MN_ASYNC mn::Machine<int> inner(Noisy, bool throws) {
  Noisy b('b');
  await(mn::next_step());
  if (throws) throw std::runtime_error("inner");
  return 1;
}

MN_ASYNC mn::Machine<std::unique_ptr<int>> outer(Noisy, bool throws) {
  Noisy c('c');
  try {
    await(inner(Noisy('i'), true));
  } catch (const std::exception& error) {
    Noisy d('d');
    await(mn::next_step());
    events += error.what();
  }
  auto named = inner(Noisy('n'), throws);
  return std::make_unique<int>(await(named) + await(soon(await(at_once(5)))));
}

static void endings() {
  const char* const destroyed[] = {"+o-o", "+o+c+i+b-b-i-c-o", "+o+c+i+b-b-i+d-d-c-o",
                                   "+o+c+i+b-b-i+dinner-d+n+b-b-n-c-o"};
  for (int steps = 0; steps < 4; ++steps) {
    {
      auto machine = outer(Noisy('o'), false);
      for (int i = 0; i < steps; ++i) machine.move_next();
    }
    CHECK(taken() == destroyed[steps]);
  }
  auto good = outer(Noisy('o'), false);
  CHECK(finish(good) == 4 && *good.result() == 6 && taken() == destroyed[3]);
  auto moved = std::move(good);
  CHECK(*moved.result() == 6);

  auto bad = outer(Noisy('o'), true);
  try {
    finish(bad);
    CHECK(false);
  } catch (const std::runtime_error&) {
    CHECK(bad.done() && !bad.move_next() && taken() == destroyed[3]);
  }
}

template <class Base>
class Counter : Base {
 public:
  MN_ASYNC mn::Machine<int> twice() { return await(next()) + await(later()); }
  MN_ASYNC mn::Machine<int&> count() { return count_; }

 private:
  MN_ASYNC mn::Machine<int> next() {
    await(mn::next_step());
    return ++count_;
  }
  mn::Machine<int> later();
  int count_ = 0;
};
template <class Base>
mn::Machine<int> Counter<Base>::later() {
  co_return 10 * co_await next();
}

template <class... Ms>
MN_ASYNC mn::Machine<int> sum_of(Ms... machines) {
  const int each[] = {await(std::move(machines))...};
  return std::accumulate(each, each + sizeof...(Ms), 0);
}

static void contexts() {
  Counter<Unit> counter;
  auto twice = counter.twice();
  auto count = counter.count();
  CHECK(finish(twice) == 2 && twice.result() == 21 && finish(count) == 0 && count.result() == 2);

  int calls = 0;
  auto scaled = [&calls, factor = 3](auto n) MN_ASYNC -> mn::Machine<int> {
    auto times = [&](int m) { return ++calls, m * factor; };
    return times(await(soon(n)));
  };
  auto sum = sum_of(scaled(2), soon(1), scaled(short(4)));
  CHECK(finish(sum) == 3 && sum.result() == 19 && calls == 2);
}

struct Captured {
  int sum(int more) const { return base + more; }
  template <int N>
  int times() const { return base * N; }

  auto from_array() {
    int all[] = {1, 2, 3};
    return [all]() mutable MN_ASYNC -> mn::Machine<int> {
      auto bump = [&] { return ++all[1]; };
      auto first = [all] { return all[0]; };
      await(mn::next_step());
      return bump() + all[1] + first();
    };
  }
#if __cplusplus >= 201703L
  auto from_object() {
    return [*this]() mutable MN_ASYNC -> mn::Machine<int> {
      auto bump = [this] { return ++base; };
      auto read = [=, self = this](auto more) { return self->sum(more); };
      auto old = [*this] { return this->times<100>(); };
      auto deep = [&] { return [this] { return Captured::base + times<1>(); }(); };
      auto inner = [*this]() MN_ASYNC -> mn::Machine<int> {
        auto own = [&] { return base; };
        await(mn::next_step());
        return own() + base;
      };
      await(mn::next_step());
      bump();
      return base + read(10) + old() + deep() + await(inner());
    };
  }
#endif
  int base = 1;
};

static void captures() {
  auto array = Captured().from_array();
  auto from_array = array();
  CHECK(finish(from_array) == 1 && from_array.result() == 7);
#if __cplusplus >= 201703L
  auto object = Captured().from_object();
  auto from_object = object();
  CHECK(finish(from_object) == 2 && from_object.result() == 2 + 12 + 100 + 4 + 2);
#endif
}

struct Transfers {
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> self) { return self; }
  void await_resume() {}
};
struct Declines {
  bool await_ready() { return false; }
  template <class Promise>
  bool await_suspend(std::coroutine_handle<Promise>) { return false; }
  int await_resume() { return 100; }
};
struct ByOperator {
  Gate& gate;
  auto operator co_await() { return gate.wait(); }
};

MN_ASYNC mn::Machine<int> pass(Gate& gate) { return await(ByOperator{gate}); }

MN_ASYNC mn::Machine<int> pass_both(Gate& first, Gate& second) {
  await(Transfers{});
  return await(first.wait()) + await(Declines{}) + await(pass(second));
}

static void awaiters() {
  Gate first, second;
  auto machine = pass_both(first, second);
  CHECK(machine.move_next() && !machine.waiting());
  CHECK(machine.move_next() && machine.waiting() && machine.move_next() && machine.waiting());
  first.open(1);
  CHECK(!machine.waiting() && !second.waiter && machine.move_next() && machine.waiting());
  second.open(20);
  CHECK(!machine.move_next() && !machine.waiting() && machine.result() == 121);
}

MN_ASYNC mn::Machine<> forever(Noisy) {
  for (;;) await(mn::next_step());
}

MN_ASYNC mn::Machine<int> together(Gate& gate) {
  Unit unit;
  auto all = await(mn::join(after(2, std::string("two")), walk(unit, 3), gate.wait(), mn::next_step()));
  mn::Done nothing = all.get<1>();
  (void)nothing;
  return int(all.get<0>().size()) + unit.x + all.get<2>();
}

struct Fixed : Gate::Awaiter {
  Fixed(Gate& gate) : Awaiter{&gate} {}
  Fixed(Fixed&&) = delete;
  ~Fixed() { gate->waiter = nullptr; }
};

template <class Unused>
MN_ASYNC mn::Machine<int> fixed(Gate& first, Gate& second, Unused) {
  auto all = await(mn::join(Fixed(first), mn::race(Fixed(second), soon(2))));
  return all.template get<0>() + all.template get<1>().template get<1>();
}

static void joins() {
  Gate opened, shut;
  auto immovable = fixed(opened, shut, 0);
  CHECK(immovable.move_next() && immovable.move_next() && immovable.waiting());
  opened.open(5);
  CHECK(!immovable.move_next() && immovable.result() == 7 && !shut.waiter);

  Gate gate;
  auto all = together(gate);
  for (int i = 0; i < 4; ++i) CHECK(!all.waiting() && all.move_next());
  CHECK(all.waiting());
  gate.open(10);
  CHECK(!all.waiting() && !all.move_next() && all.result() == 16);

  auto tie = mn::race(forever(Noisy('f')), after(2, Noisy('x')), after(2, 'y'));
  CHECK(finish(tie) == 2 && tie.result().index() == 1 && tie.result().get<1>().name[0] == 'x');
  CHECK(taken().find("-f") != std::string::npos);

  auto borrowed = after(5, 7);
  auto first = mn::race(borrowed, soon(1));
  CHECK(finish(first) == 1 && first.result().get<1>() == 1 && finish(borrowed) == 3);

  auto failing = mn::join(forever(Noisy('f')), inner(Noisy('i'), true));
  taken();
  try {
    finish(failing);
    CHECK(false);
  } catch (const std::runtime_error&) {
    CHECK(failing.done() && taken() == "+b-b-i-f");
  }
}

static void any() {
  Unit unit;
  Gate gate;
  std::vector<mn::AnyMachine<int, 160>> all;
  all.push_back(patrol(unit, 1));
  all.push_back(inner(Noisy('i'), false));
  all.push_back(pass(gate));
  all.emplace_back();
  CHECK(finish(all[0]) == 20 && all[0].result() == 1 && all[3].done() && !all[3].move_next());
  auto both = sum_of(std::move(all[1]), std::move(all[2]));
  CHECK(both.move_next() && both.move_next() && both.waiting());
  gate.open(4);
  CHECK(finish(both) == 0 && both.result() == 5);
}

int main() {
  for (auto test : {nesting, sequences, endings, contexts, captures, awaiters, joins, any}) {
    taken();
    test();
    CHECK(alive == 0);
  }
}
