// Awaits of functions whose body is not in sight, and generators that transfer.
// RUN: %says
// RUN: %run-all
// RUN: %lower | FileCheck %s --check-prefix=TEXT
#include "Inputs/tasks.h"

template <class Policy> struct Source {
  virtual ~Source() = default;
  virtual Task<Policy> read(int x) {
    if (x < 0) throw x;
    if (x % 2) co_await Pause();
    co_return x;
  }
};

Task<> relay(Source<Usual> &source, int x) { return source.read(x + 10); }

Task<> reaches(Source<Usual> &source, Task<> (*pointer)(Source<Usual> &, int)) {
  // SAYS: [[@LINE+1]] await: called directly if the callee allows; not embedded: 'read' is virtual{{$}}
  int sum = co_await source.read(1);
  // SAYS: [[@LINE+1]] await: called directly if the callee allows; not embedded: it calls through a pointer{{$}}
  sum += co_await pointer(source, 2);
  auto named = relay(source, 3);
  // SAYS: [[@LINE+1]] await: called directly if the callee allows
  co_return sum + co_await std::move(named);
}

template <class... Numbers> Task<> each(Source<Usual> &source, Numbers... numbers) {
  // SAYS: [[@LINE+1]] await: called directly if the callee allows
  co_return (0 + ... + co_await source.read(numbers));
}

// The callee's exception leaves its resumption, past the caller's handlers. So it does not allow.
struct Rethrows : Usual {
  static void fail(std::exception_ptr &) { throw; }
};
Task<> rethrows(Source<Rethrows> &source) {
  try {
    // SAYS: [[@LINE+1]] await: called directly if the callee allows
    co_await source.read(-4);
  } catch (...) {
    std::puts("the wrong handler");
  }
  co_return 0;
}

// The frame outlives the statement, so the caller might go on while it runs.
struct Keeps : Usual {
  static inline Handle kept;
  static void drop(Handle h) { kept = h; }
};
// SAYS: [[@LINE+1]] await: not optimised: 'read' is virtual{{$}}
Task<> keeps(Source<Keeps> &source) { co_return co_await source.read(6); }

// await_suspend returns some other frame.
struct Queues : Usual {
  static Handle start(Handle child) { return paused = child, std::noop_coroutine(); }
};
// SAYS: [[@LINE+1]] await: not optimised: 'read' is virtual{{$}}
Task<> queues(Source<Queues> &source) { co_return co_await source.read(8); }

struct Deep : Source<Usual> {
  Task<> read(int x) override { co_return x ? 1 + co_await read(x - 1) : 0; }
};

// A generator that yields all of another by a transfer to it, and is transferred back to.
struct Nested {
  struct promise_type;
  using Own = std::coroutine_handle<promise_type>;
  struct Leave : std::suspend_always {
    Handle await_suspend(Own self) noexcept {
      if (!self.promise().outer) return std::noop_coroutine();
      return self.promise().root->inner = self.promise().outer;
    }
  };
  struct Enter : std::suspend_always {
    Handle await_suspend(Own self) noexcept {
      next.promise().outer = self;
      next.promise().root = self.promise().root;
      return self.promise().root->inner = next;
    }
    Own next;
  };
  struct promise_type {
    Nested get_return_object() { return {inner}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Leave final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { return root->value = next, std::suspend_always(); }
    Enter yield_value(Nested &&all) { return {{}, all.own}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
    promise_type *root = this;
    Own inner = Own::from_promise(*this), outer = {};
    int value = 0;
  };
  ~Nested() { own.destroy(); }
  Own own;
};
// TEXT: Nested {{.*}}descend(
// TEXT: mnx::jumps
Nested descend(int depth) {
  if (depth) co_yield descend(depth - 1);
  if (depth < 3) co_yield depth + 1;
}

int main() {
  Source<Usual> usual;
  std::printf("%d\n", run(reaches(usual, relay)));
  // PRINTS: 26
  std::printf("%d\n", run(each(usual, 2, 3, 4)));
  // PRINTS-NEXT: 9
  try {
    Source<Rethrows> source;
    run(rethrows(source));
  } catch (int thrown) {
    std::printf("%d\n", thrown);
  }
  // PRINTS-NEXT: -4
  Source<Keeps> keeping;
  Source<Queues> queueing;
  std::printf("%d %d\n", run(keeps(keeping)), run(queues(queueing)));
  Keeps::kept.destroy();
  // PRINTS-NEXT: 6 8
  Deep deep;
  std::printf("%d\n", run(deep.read(600000)));
  // PRINTS-NEXT: 600000
  Nested all = descend(600000);
  int digits = 0;
  while (all.own.promise().inner.resume(), !all.own.done())
    digits = 10 * digits + all.own.promise().value;
  std::printf("%d\n", digits);
  // PRINTS-NEXT: 123
}
