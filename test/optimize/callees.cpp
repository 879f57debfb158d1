// A call that the optimiser changes keeps all that its declaration and its place mean.
// RUN: %run-all
#include "Inputs/numbers.h"
#include <pthread.h>

namespace specialisations {
template <int> Task<> handler();
template <int> Numbers<> source();
#define DEFINE(code) \
  template <> Task<> handler<code>() { co_return code; } \
  template <> Numbers<> source<code>() { co_yield code; } \
  Task<> overload(char (*)[code]) { co_return code; }
#define ALL(each) each(1) each(2)
ALL(DEFINE)
Task<> all() {
  int sum = 1000 * co_await handler<1>();
  sum += 100 * co_await handler<2>();
  sum += 10 * co_await overload(static_cast<char (*)[1]>(nullptr));
  co_return sum + co_await overload(static_cast<char (*)[2]>(nullptr));
}
void test() {
  std::printf("%d", run(all()));
  for (int each : source<1>()) std::printf(" %d", each);
  for (int each : source<2>()) std::printf(" %d\n", each);
  // PRINTS: 1212 1 2
}
}  // namespace specialisations

namespace awaiters {
// Only the function may call await_suspend, which can also tell where it is called from.
template <bool Private> struct Child {
  struct promise_type : Task<>::promise_type {
    Child get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    struct Last : std::suspend_always {
      Handle await_suspend(std::coroutine_handle<promise_type> self) noexcept { return self.promise().next; }
    };
    Last final_suspend() noexcept { return {}; }
  };
  ~Child() { own.destroy(); }
  std::coroutine_handle<promise_type> own;
};
struct Located {
  bool await_ready() { return false; }
  Handle await_suspend(Handle parent, int line = __builtin_LINE()) {
    child.promise().next = parent;
    where = line;
    return child;
  }
  int await_resume() { return where; }
  std::coroutine_handle<Child<false>::promise_type> child;
  int where;
};
Located operator co_await(Child<false> &&task) { return {task.own, 0}; }
struct Caller;
class Guarded {
  friend Caller;
  Handle await_suspend(Handle parent) { return child.promise().next = parent, child; }

 public:
  bool await_ready() { return false; }
  int await_resume() { return child.promise().value; }
  std::coroutine_handle<Child<true>::promise_type> child;
};
Guarded operator co_await(Child<true> &&task) { return {task.own}; }
Child<false> located() { co_return 0; }
Child<true> guarded() { co_return 7; }
struct Caller {
  static Task<> both() {
    const int offset = co_await located() - __LINE__;
    co_return offset + co_await guarded();
  }
};
void test() { std::printf("%d\n", run(Caller::both())); }
// PRINTS-NEXT: 7
}  // namespace awaiters

namespace alignment {
// The caller's allocator gives no more alignment than it must.
struct Sloppy : Usual {
  struct Memory {
    static void *operator new(std::size_t) {
      alignas(64) static char arena[4096];
      return arena + 16;
    }
    static void operator delete(void *) {}
  };
};
[[gnu::noinline]] int offset(void *volatile address) { return int(reinterpret_cast<std::size_t>(address) % 64); }
Task<> callee() {
  alignas(64) char line[64];
  co_await Pause();
  co_return offset(line);
}
Task<Sloppy> caller() { co_return co_await callee(); }
void test() { std::printf("%d\n", run(caller())); }
// PRINTS-NEXT: 0
}  // namespace alignment

namespace declarations {
Task<> guarded(int x) try {
  if (x) throw x;
  co_return 0;
} catch (int thrown) {
  co_return thrown;
}
Task<> counts() {
  static int calls;
  co_return ++calls;
}
struct Key {
  Key(int number) : value(number) {}
  friend Task<> by_argument(Key key) { co_return key.value; }
  int value;
};
auto converts(const int (&all)[2], const int first[], int function(int), Key key) -> Task<> {
  co_return all[1] + (first == nullptr) + function(key.value);
}
static Task<>(parenthesised)() { co_return 1; }
Task<> defaulted(int line = __builtin_LINE()) { co_return line; }
class Secret {
  Task<> get() const & noexcept { co_return value; }
  int value = 5;

 public:
  Task<> twice(const Secret *other) { co_return co_await get() + co_await other->get(); }
};
Task<> all() {
  std::printf("%d ", co_await guarded(3));
  std::printf("%d ", run(counts()));
  std::printf("%d ", co_await counts());
  std::printf("%d ", co_await by_argument(Key(4)));
  std::printf("%d ", co_await converts({1, 2}, 0, [](int x) { return x; }, 3));
  std::printf("%d ", co_await parenthesised());
  std::printf("%d ", co_await defaulted() - __LINE__);
  Secret secret;
  co_return co_await secret.twice(&secret);
}
void test() { std::printf("%d\n", run(all())); }
// PRINTS-NEXT: 3 1 2 4 6 1 0 10
}  // namespace declarations

namespace stack {
// Natively, only one of these buffers is on the stack at a time.
[[gnu::noinline]] int touch(volatile char *buffer) { return buffer[0] = 1, buffer[0]; }
#define LEVEL(name, below) \
  Task<> name() { \
    int own; \
    { volatile char buffer[40000]; own = touch(buffer); } \
    co_return own + below; \
  }
LEVEL(a, 0) LEVEL(b, co_await a()) LEVEL(c, co_await b()) LEVEL(d, co_await c())
LEVEL(e, co_await d()) LEVEL(f, co_await e()) LEVEL(g, co_await f()) LEVEL(h, co_await g())
Task<> depth(int n) { co_return n ? 1 + co_await depth(n - 1) : 0; }

void with_stack(std::size_t bytes, void *(*work)(void *)) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, bytes);
  pthread_t thread;
  pthread_create(&thread, &small, work, nullptr);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&small);
}
int result;
void test() {
  with_stack(160000, [](void *) -> void * { return result = run(h()), nullptr; });
  with_stack(PTHREAD_STACK_MIN, [](void *) -> void * { return result += run(depth(5000)), nullptr; });
  std::printf("%d\n", result);
  // PRINTS-NEXT: 5008
}
}  // namespace stack

namespace nothrow {
struct Fragile {
  Fragile() = default;
  Fragile(Fragile &&) { throw 1; }
};
Task<> callee(Fragile) noexcept { co_return 1; }
Task<> caller() {
  try {
    co_return co_await callee(Fragile{});
  } catch (int) {
    std::puts("caught");
  }
  co_return 0;
}
void test() {
  std::set_terminate([] { std::puts("terminate"), std::fflush(stdout), std::_Exit(0); });
  run(caller());
  // PRINTS-NEXT: terminate
}
}  // namespace nothrow

int main() {
  specialisations::test();
  awaiters::test();
  alignment::test();
  declarations::test();
  stack::test();
  nothrow::test();
}
