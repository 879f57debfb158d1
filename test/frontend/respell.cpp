// Annotated functions parse as coroutines wherever they stand, and the code around them does not.
// RUN: %movenext %s -o %t.cpp -- -std=c++14
// RUN: %movenext %s -o %t.cpp -- -std=c++20 -fno-coroutines

#include <coroutine>
#include <mn/keywords.h>
#include <type_traits>
#include <utility>

template <class T>
struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    std::suspend_never yield_value(std::pair<int, int>);
    void return_value(T);
    void unhandled_exception();
  };
  Task(const Task&);
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  T await_resume();
};

MN_ASYNC Task<int> declared();
int await(int);

#define TWICE(e) return await(e) * 2
MN_ASYNC Task<int> from_macro() { TWICE(declared()); }

MN_ASYNC Task<int> ordinary_inside() {
  struct Local final {
    int yield(int x) { return await(x); }
  } local;
  auto plain = [n = await(declared())](int x) mutable -> int { return await(x + n); };
  int numbers[2]{await(declared()), local.yield(1)};
  if (numbers[0]) [&] { return; }();
  yield({1, 2});
  auto nested = [](int x) MN_ASYNC -> Task<int> { return x; };
  return await(nested(plain(1)));
}

template <class T>
MN_ASYNC std::enable_if_t<std::is_integral<T>{}, Task<T>> only_throws(T) {
  throw 1;
}
Task<int> instantiated() { return only_throws(1); }

template <class T>
struct Box {};
MN_ASYNC Task<Box<char[]>> array_types() {
  auto make = []() -> Box<char[]> { return {}; };
  return make();
}

// The parser reads this twice, first as a declaration.
struct Holder {
  template <class F>
  Holder(int, F) {}
};
int outer;
Holder tentative(int(outer), [](int x) MN_ASYNC -> Task<int> { return await(declared()) + x; });

struct Late {
  MN_ASYNC Task<int> operator[](int) try {
    return await(next());
  } catch (int) {
    return await(next());
  }
  auto next() MN_ASYNC -> Task<int> { throw 1; }
};

#if __cplusplus > 201703L
template <class T>
MN_ASYNC Task<int> constrained(T t)
  requires requires { t + 1; }
{
  return await(declared()) + t;
}
Task<int> one = constrained(1);
#endif
