// C++14, with neither exceptions nor run-time types, and with no guaranteed elision to lean on.
// RUN: %lower -std=c++14 -fno-exceptions -fno-rtti %s -o %t
// RUN: %t | FileCheck --match-full-lines %s
#include <coroutine>
#include <cstdio>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>

std::coroutine_handle<> waiting;

template <class T>
struct Later {
  T value;
  bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> h) { waiting = h; }
  T await_resume() { return std::move(value); }
};
template <class T>
Later<T> later(T value) { return {std::move(value)}; }

template <class T>
struct Prints { void return_value(T value) { std::printf("%d\n", int(value)); } };
template <>
struct Prints<void> { void return_void() { std::puts("void"); } };

template <class T>
struct Job {
  struct promise_type : Prints<T> {
    Job get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void unhandled_exception() {}
  };
};

struct Fixed {
  explicit Fixed(int k) : n(k) {}
  Fixed(int a, int b) : n(a + b) {}
  Fixed(const Fixed&) = delete;
  int n;
};
struct Delay { Later<int> operator co_await() const { return later(1); } };
struct FixedAwaiter : Later<int> { FixedAwaiter(int n) : Later<int>{n} {} FixedAwaiter(FixedAwaiter&&) = delete; };
Later<std::size_t> length(const std::string& s) { return later(s.size()); }
int peek(const Fixed& f, int k) { return f.n + k; }

Job<int> plain(std::unique_ptr<int> p) {
  Fixed a(co_await later(1)), b = {1, 2};
  auto q = co_await later(std::move(p));
  const std::string& s = "abc";
  auto add = [&](auto k) { return k + *q; };
  int total = co_await Delay{} + int(co_await length("four")) + co_await FixedAwaiter(5);
  for (int i : {1, 2}) total += i ? co_await later(add(i)) : 0;
  co_return total + peek(Fixed(a.n), co_await later(b.n)) + int(s.size());
}

template <class T, class A>
Job<T> forwards(A a) { co_return co_await a; }

template <class... A>
Job<int> pack(A... a) {
  int items[] = {co_await a...}, total = 0;
  for (auto item : items) total += co_await later(item);
  co_return total;
}

template <class T>
Job<int> generic(T t) {
  auto inner = [t](auto k) -> Job<int> { co_return co_await t + k; };
  co_return co_await later(std::make_unique<T>(t)) ? co_await FixedAwaiter(7) + 0 * int(sizeof inner) : 0;
}

template <class T>
void finish(Job<T>) { while (waiting) std::exchange(waiting, nullptr).resume(); }

int main() {
  finish(plain(std::make_unique<int>(10)));      // CHECK: 40
  finish(forwards<int>(Delay{}));                // CHECK-NEXT: 1
  finish(forwards<void>(std::suspend_never{}));  // CHECK-NEXT: void
  finish(pack(later(2), Delay{}));               // CHECK-NEXT: 3
  finish(generic(Delay{}));                      // CHECK-NEXT: 7
}
