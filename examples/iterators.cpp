// An iterator written with `yield`, and an async stream.
#include <mn/async.h>

#include <chrono>
#include <iostream>
#include <string>
#include <utility>

using namespace std::chrono_literals;

MN_ASYNC mn::Generator<int> fibonacci() {
  for (int current = 0, next = 1;; current = std::exchange(next, current + next)) yield(current);
}

MN_ASYNC mn::AsyncGenerator<std::string> fetch_pages(int count) {
  for (int page = 1; page <= count; ++page) {
    await(mn::delay(10ms));  // Stands for a request to a server.
    yield("page " + std::to_string(page));
  }
}

MN_ASYNC int main() {
  // The sequence is endless, but only what is asked for is computed.
  for (const int n : fibonacci()) {
    if (n > 50) break;
    std::cout << n << ' ';
  }
  std::cout << "...\n";

  auto pages = fetch_pages(3);
  while (auto page = await(pages.next())) std::cout << *page << '\n';
  return 0;
}
