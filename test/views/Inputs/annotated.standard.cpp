#include <mn/async.h>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

/* Begin "shared.h" */
// Other files may use this in ordinary functions.
#define LEAVE_IF(c) if (c) return 100
/* End "shared.h" */

#define TWICE(e) co_return (co_await (e)) * 2
#define SHOW(e) std::printf("%d\n", e)
#define AWAIT co_await
#define FAIL_IF(c) if (c) return -1

mn::Task<int> number(int n) {
  co_await mn::yield_now();  // A comment stays.
  co_return n;
}

mn::Task<std::string> text() { co_return "four"; }

mn::Task<int> operands(bool first) {
  auto a = number(1), b = number(2);
  co_return -co_await (first ? a : b) + int((co_await text()).size()) + co_await number(co_await number(3));
}

mn::Generator<std::pair<int, int>> pairs() {
  co_yield {1, 2};
  (void)(co_yield std::pair(3, 4));
}

int plain(int n) {
  FAIL_IF(n < 0);
  return n;
}

mn::Task<int> macros(int n) {
  SHOW(co_await (number(5)));
  SHOW(AWAIT(number(6)));
  if (co_await (number(n)) < 0) co_return -1;
  if (n == 0) co_return 100;
  auto ordinary = [](int x) { return plain(x); };
  TWICE(number(ordinary(n)));
}

mn::Task<> never_awaits() {
    std::puts("no await");
    co_return;
}

template <class T>
mn::Task<T> only_throws(T error) { throw error; co_await std::suspend_never(); }

struct Error {
  int code;
};

#include <mn/standard/caught.h>

mn::Task<int> handlers(int which) {
  for (;; ++which) {
    { mn::Caught<const std::exception&> caught; mn::Caught<Error&> caught_2; mn::Caught<> caught_3;
    try {
      if (which == 0) co_await only_throws(std::runtime_error("zero"));
      if (which == 1) throw Error{7};
      if (which == 2) throw 'c';
      throw 8;
    } catch (const std::exception& error) {
      caught.keep(error);
    } catch (Error& copy) {
      caught_2.keep(copy);
    } catch (char) {
      std::puts("plain handler");
    } catch (...) {
      caught_3.keep();
    }
    if (caught) {
      const std::exception& error = caught.get();
      co_await number(0);
      std::puts(error.what());
      continue;
    }
    if (caught_2) {
      Error copy = caught_2.get();
      SHOW(co_await (number(++copy.code)));
    }
    if (caught_3) {
      co_await number(0);
      caught_3.rethrow();
    } }
  }
}

#include <mn/standard/async_void.h>

mn::Task<int> whole_body() { mn::Caught<int> caught;
try {
  co_return co_await handlers(0);
} catch (int code) {
  caught.keep(code);
}
{
  int code = caught.get();
  co_return co_await number(code + 1);
} }

struct Button {
  void click(std::string label) {
    co_await number(0);
    std::puts(label.c_str());
    clicked.set_result();
  }
  mn::TaskCompletionSource<> clicked;
};

mn::Task<int> standard() { co_return co_await number(10); }

#include <mn/standard/async_main.h>

int main(int argc, char**) { return mn::async_main([&]() -> mn::Task<int> {
  SHOW(co_await (operands(true)));
  for (auto [a, b] : pairs()) SHOW(a + b);
  for (int n : {2, -2, 0}) SHOW(co_await (macros(n)));
  co_await never_awaits();
  SHOW(co_await (whole_body()));
  Button button;
  button.click("clicked");
  co_await button.clicked.task();
  auto add = [&](int x) -> mn::Task<int> { co_return x + argc; };
  SHOW(co_await (add(co_await (standard()))));
  co_return 0;
}); }
