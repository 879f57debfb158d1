// With -DMN_EDITOR, unlowered code has the right types and no errors or warnings.
// RUN: %clangxx -std=c++17 -DMN_EDITOR -isystem %root/runtime/include -isystem %root/runtime/compat \
// RUN:   -Wall -Wextra -Werror -fsyntax-only %s
#include <mn/async.h>

#include <string>
#include <thread>

MN_ASYNC mn::Task<std::string> text() {
  auto contents = await(mn::read_all_text("file"));
  static_assert(std::is_same_v<decltype(contents), std::string>);
  std::this_thread::yield();
  return contents;
}

MN_ASYNC mn::Task<> nothing(bool early) {
  if (early) return;
  await(mn::yield_now());
  await(text().configure_await(false)).size();
}

MN_ASYNC mn::Generator<std::pair<int, int>> pairs() {
  yield({1, 2});
  return;
}

MN_ASYNC mn::AsyncGenerator<int> numbers() { yield(1); }

MN_ASYNC int main() {
  auto add = [](int x) MN_ASYNC -> mn::Task<int> { return x + 1; };
  auto stream = numbers();
  while (auto item = await(stream.next())) await(add(*item));
  auto [a, b] = await(mn::when_all(add(1), text()));
  return a + static_cast<int>(b.size());
}
