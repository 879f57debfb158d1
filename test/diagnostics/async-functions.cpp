// Each mistake in an async function is reported in the user's spelling, with what to write instead.
// RUN: not %movenext %s -- -std=c++17 2>&1 | FileCheck %s --implicit-check-not=error:
#include <mn/generator.h>
#include <mn/keywords.h>
#include <mn/task.h>

mn::Task<int> number();

// CHECK: async-functions.cpp:[[#@LINE+3]]:25: error: 'await' outside an async function; mark the enclosing function or lambda MN_ASYNC
// CHECK-NEXT: int unmarked() { return await(number()); }
// CHECK-NEXT: ^
int unmarked() { return await(number()); }

MN_ASYNC mn::Task<> plain_lambda() {
  // CHECK: :[[#@LINE+1]]:8: error: 'yield' outside an async function
  [] { yield(1); }();
}

// CHECK: :[[#@LINE+1]]:14: error: an async function cannot return 'int', which has no promise_type; return 'mn::Task<int>'
MN_ASYNC int no_promise() { return 1; }

struct Rock {};
MN_ASYNC mn::Task<> not_awaitable() {
  // CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: cannot await a value of type 'int'; await a task
  await(42);
  // CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: cannot await a value of type 'Rock'; await a task
  await(Rock{});
  // CHECK: :[[#@LINE+1]]:3: error: this function cannot yield: {{.*}}; return a generator
  yield(1);
  // CHECK: :[[#@LINE+1]]:3: error: this function cannot return a value
  return 1;
}

MN_ASYNC mn::Task<int> no_value() {
  // CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: 'await' cannot be used in an unevaluated context
  (void)sizeof(await(number()));
  // CHECK: :[[#@LINE+1]]:3: error: this function must return a value
  return;
}

struct Special {
  int a, b;
  // CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: a constructor cannot be async; write a static async function
  MN_ASYNC Special() : a{1}, b(2) { await(number()); }
  // CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: a destructor cannot be async; write an async 'close()'
  MN_ASYNC ~Special() {}
};

// CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: a constexpr function cannot be async; remove 'constexpr'
template <class T> MN_ASYNC constexpr T constant() { return 1; }

// CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: a constexpr function cannot be async
MN_ASYNC constexpr void constant_void() {}

// CHECK: :[[#@LINE+1]]:{{[0-9]+}}: error: an async function cannot deduce its return type
MN_ASYNC auto deduced() { await(number()); }

mn::Task<> standard_handler() {
  try {
  } catch (...) {
    // CHECK: :[[#@LINE+1]]:5: error: 'co_await' cannot be used in a handler; mark the function MN_ASYNC
    co_await number();
  }
}
