#include <mn/machine.h>

#include <string>
#include <vector>

struct Unit {
  int x = 0;
};

MN_ASYNC mn::Machine<> walk(Unit& unit, int to) {
  for (; unit.x != to; unit.x += unit.x < to ? 1 : -1) await(mn::next_step());
}

MN_ASYNC mn::Machine<int> patrol(Unit& unit, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    await(walk(unit, 10));
    await(walk(unit, 0));
  }
  return rounds;
}

MN_ASYNC mn::Sequence<std::string> words(std::string text) {
  for (const char* letter = text.c_str(); *letter; ++letter) yield(letter);
}

void look() {}

int main() {
  Unit unit, other;
  auto guard = patrol(unit, 3);
  static_assert(sizeof guard <= 48, "");
  static_assert(!mn::is_relocatable<decltype(words(""))>, "");
  auto fresh = guard;
  for (int i = 0; i < 12; ++i) guard.move_next();
  auto finished = patrol(other, 3);
  while (finished.move_next()) {
  }
  auto text = words("ab");
  text.move_next();
  mn::AnyMachine<mn::Joined<int>, 64> held = mn::join(patrol(unit, 2));
  look();
  std::vector<decltype(patrol(unit, 0))> guards = {guard, fresh};
  guard = guards[1];
  mn::AnyMachine<int, 64> any = mn::race(walk(unit, 1), patrol(unit, 1)).done() ? guard : fresh;
  return finished.result() - 3 + any.done();
}
