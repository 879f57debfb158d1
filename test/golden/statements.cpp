// A suspension in each kind of statement.
#include <job.h>

#include <utility>

Job loops() {
  int sum = 0;
  while (co_await Next{sum} < 3) ++sum;
  for (int step : {10, 20}) {
    if (step == 10) continue;
    sum += co_await Next{step};
  }
  co_return sum;
}

Job choices(int which) {
  switch (Held held(which); held.value) {
    case 0:
      co_await Next{0};
      [[fallthrough]];
    case 1:
      co_return co_await Next{Held::alive};
  }
  co_return -1;
}

Job jumps() {
  int rounds = 0;
again:
  Held held(rounds);
  if (co_await Next{++rounds} < 3) goto again;
  auto [count, alive] = std::pair(rounds, Held::alive);
  co_await Next{0};
  co_return 10 * count + alive;
}

Job catches() {
  try {
    Held held(co_await Next{7});
    throw held.value;
  } catch (int thrown) {
    co_return thrown + Held::alive;
  }
}

int main() {
  return !(loops().run() == 23 && choices(0).run() == 1 && jumps().run() == 31 &&
           catches().run() == 7 && Held::alive == 0);
}
