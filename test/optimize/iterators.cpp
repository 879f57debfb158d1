// A loop that the optimiser changes still uses the library's iterator as the user's code would.
// RUN: %run-all
#include "Inputs/numbers.h"

// Runs a loop whose frame may be beside it, a guessed one, and both within a machine.
#define TEST(...) \
  using Range = __VA_ARGS__; \
  Range two() { co_yield 1; co_yield 2; } \
  struct Friend { \
    static Numbers<> again() { \
      for (int each : two()) co_yield each; \
      Range named = two(); \
      for (int each : named) co_yield each; \
    } \
    static void test() { \
      for (int each : two()) std::printf("%d", each); \
      Range named = two(); \
      for (int each : named) std::printf("%d", each); \
      for (int each : again()) std::printf("%d", each); \
      std::puts(""); \
    } \
  };

namespace sentinel {
struct End {
  template <class Position> friend bool operator!=(Position at, End) { return !at.frame.done(); }
};
TEST(Numbers<Cursor, End>)
}

namespace greedy {
template <class H> struct Iterator { Cursor<H> inner; };
struct End {};
template <class A, class B> bool operator!=(A &&at, B &&) { return !at.inner.frame.done(); }
template <class A> void operator++(A &&at) { at.inner.frame.resume(); }
template <class A> int operator*(A &&at) { return at.inner.frame.promise().value; }
}
namespace greedy_user {
TEST(Numbers<greedy::Iterator, greedy::End>)
}

// The body writes into the iterator while it is incremented.
namespace mirrored {
template <class H> struct Iterator : Cursor<H> {
  Iterator(Cursor<H> at) : Cursor<H>(at), value(*at) { at.frame.promise().mirror = &value; }
  Iterator(Iterator &&) = delete;
  void operator++() {
    value = 0;
    this->frame.resume();
    last = value;
  }
  int operator*() const { return last; }
  int value, last = value;
};
TEST(Numbers<Iterator>)
}

// The element lies in a copy of the iterator.
namespace copied {
struct View {
  template <class H> View(const Cursor<H> &at) : value(*at) {}
  ~View() { const_cast<volatile int &>(value) = 9; }
  int value;
};
template <class H> struct Iterator {
  void operator++() { ++inner; }
  bool operator!=(Done end) const { return inner != end; }
  operator View() const { return View(inner); }
  Cursor<H> inner;
};
const int &operator*(const View &view) { return view.value; }
TEST(Numbers<Iterator>)
}

namespace base {
struct Friend;
template <class H> class Iterator : Cursor<H> {
  friend Friend;

 public:
  Iterator(H own) : Cursor<H>{own} {}
  bool operator!=(Done) const { return !this->frame.done(); }
};
TEST(Numbers<Iterator>)
}

namespace located {
struct Located {
  struct promise_type : Yielded {
    Located get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
  };
  ~Located() { own.destroy(); }
  auto begin(int line = __builtin_LINE()) {
    own.resume();
    own.promise().value = line;
    return Cursor<decltype(own)>{own};
  }
  Done end() { return {}; }
  std::coroutine_handle<promise_type> own;
};
Located one() { co_yield 0; }
void test() {
  for (int line : one()) std::printf("%d\n", line - __LINE__);
}
}

int main() {
  sentinel::Friend::test();
  greedy_user::Friend::test();
  mirrored::Friend::test();
  copied::Friend::test();
  base::Friend::test();
  // PRINTS-COUNT-5: 12121212
  located::test();
  // PRINTS-NEXT: 0
}
