#include <mn/async.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

#include "shared.h"

#define TWICE(e) return await(e) * 2
#define SHOW(e) std::printf("%d\n", e)
#define AWAIT await
#define FAIL_IF(c) if (c) return -1

MN_ASYNC mn::Task<int> number(int n) {
  await(mn::yield_now());  // A comment stays.
  return n;
}

MN_ASYNC mn::Task<std::string> text() { return "four"; }

MN_ASYNC mn::Task<int> operands(bool first) {
  auto a = number(1), b = number(2);
  return -await(first ? a : b) + int(await(text()).size()) + await(number(await(number(3))));
}

MN_ASYNC mn::Generator<std::pair<int, int>> pairs() {
  yield({1, 2});
  (void)yield(std::pair(3, 4));
}

int plain(int n) {
  FAIL_IF(n < 0);
  return n;
}

MN_ASYNC mn::Task<int> macros(int n) {
  SHOW(await(number(5)));
  SHOW(AWAIT(number(6)));
  FAIL_IF(await(number(n)) < 0);
  LEAVE_IF(n == 0);
  auto ordinary = [](int x) { return plain(x); };
  TWICE(number(ordinary(n)));
}

MN_ASYNC mn::Task<> never_awaits() {
    std::puts("no await");
}

template <class T>
MN_ASYNC mn::Task<T> only_throws(T error) { throw error; }

struct Error {
  int code;
};

MN_ASYNC mn::Task<int> handlers(int which) {
  for (;; ++which) {
    try {
      if (which == 0) await(only_throws(std::runtime_error("zero")));
      if (which == 1) throw Error{7};
      if (which == 2) throw 'c';
      throw 8;
    } catch (const std::exception& error) {
      await(number(0));
      std::puts(error.what());
      continue;
    } catch (Error copy) {
      SHOW(await(number(++copy.code)));
    } catch (char) {
      std::puts("plain handler");
    } catch (...) {
      await(number(0));
      throw;
    }
  }
}

MN_ASYNC mn::Task<int> whole_body() try {
  return await(handlers(0));
} catch (int code) {
  return await(number(code + 1));
}

struct Button {
  MN_ASYNC void click(std::string label) {
    await(number(0));
    std::puts(label.c_str());
    clicked.set_result();
  }
  mn::TaskCompletionSource<> clicked;
};

mn::Task<int> standard() { co_return co_await number(10); }

MN_ASYNC int main(int argc, char**) {
  SHOW(await(operands(true)));
  for (auto [a, b] : pairs()) SHOW(a + b);
  for (int n : {2, -2, 0}) SHOW(await(macros(n)));
  await(never_awaits());
  SHOW(await(whole_body()));
  Button button;
  button.click("clicked");
  await(button.clicked.task());
  auto add = [&](int x) MN_ASYNC -> mn::Task<int> { return x + argc; };
  SHOW(await(add(await(standard()))));
}
