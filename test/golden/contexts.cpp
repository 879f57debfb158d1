// Templates, lambdas and macros are lowered where they stand, and once.
#include <job.h>

template <class Awaitable>
Job twice(Awaitable awaitable) {
  const auto first = co_await awaitable;
  co_return first + co_await awaitable;
}

template <class... Values>
Job sum(Values... values) {
  co_return (0 + ... + co_await Next{values});
}

#define RETURN_UNLESS(condition) \
  if (!(condition)) co_return -1

Job checked(int value) {
  RETURN_UNLESS(co_await Next{value} > 0);
  co_return value;
}

int main() {
  int base = 10;
  auto lambda = [&base](int offset) -> Job {
    auto scale = [offset](int value) { return value * offset; };
    co_return base + scale(co_await Next{3});
  };
  return !(twice(Next{2}).run() == 4 && sum(1, 2, 3).run() == 6 && checked(0).run() == -1 &&
           lambda(2).run() == 16);
}
