// The program that docs/debugging.md looks at in gdb.
#include <mn/async.h>

#include <iostream>
#include <string>

MN_ASYNC mn::Task<int> parse(std::string text) {
  int base = 10;
  await(mn::yield_now());
  int number = std::stoi(text, nullptr, base);
  for (const mn::AsyncFrame& frame : mn::async_backtrace()) std::cout << frame << '\n';
  return number;
}

MN_ASYNC mn::Task<int> add(std::string left, std::string right) {
  mn::Task<int> first = parse(left);
  mn::Task<int> second = mn::from_result(std::stoi(right));
  int sum = await(first);
  sum += await(second);
  return sum;
}

MN_ASYNC mn::Task<> report() {
  const int sum = await(add("40", "2"));
  std::cout << sum << '\n';
}

int main() { mn::EventLoop().run(report); }
