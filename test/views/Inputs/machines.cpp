#include <sequence.h>

struct Read {
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  int await_resume();
};
Read read(const char* what = nullptr);

namespace net {

MN_ASYNC Sequence serve(int limit) {
  for (int served = 0; served < limit; ++served) {
    try {
      switch (await(read())) {
        case 0:
          continue;
        case 1:
        case 2:
          while (limit > 9) --limit;
          break;
        default:
          throw 1;
      }
      if (limit > 1 && await(read())) return;
    } catch (int) {
      break;
    }
    yield(served);
  }
}

template <class T>
struct Buffered {
  template <int N>
  MN_ASYNC static Sequence copy() {
    {
      T first[N] = {};
      yield(first[0]);
      yield(first[1]);
    }
    short second[N] = {};
    yield(second[0]);
    yield(second[1]);
  }
};

}  // namespace net

template <class T>
MN_ASYNC Sequence unused(T) { yield(1); }

int use() {
  auto twice = [](int x) -> Sequence { co_yield x; co_yield x; };
  return net::Buffered<char>::copy<2>().sum() + net::Buffered<int>::copy<100>().sum() + twice(1).sum();
}
