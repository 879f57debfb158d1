// An echo server and its clients, written with asio::awaitable and built as C++17. Asio looks for
// coroutines only in C++20, so it is told that they are there.
// RUN: %lower -DASIO_HAS_CO_AWAIT -DASIO_HAS_STD_COROUTINE %s -o %t -pthread
// RUN: %t | FileCheck --match-full-lines %s
#include <utility>

#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>

#include <cstdio>
#include <string>

using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

void rethrow(std::exception_ptr error) {
  if (error) std::rethrow_exception(error);
}

awaitable<void> echo(tcp::socket socket) {
  char data[16];
  std::size_t total = 0;
  try {
    for (;;) total += co_await async_write(socket, asio::buffer(data, co_await socket.async_read_some(asio::buffer(data), use_awaitable)), use_awaitable);
  } catch (const std::system_error& error) {
    if (error.code() != asio::error::eof) throw;
  }
  std::printf("echoed %zu bytes\n", total);
}

awaitable<void> serve(tcp::acceptor& acceptor, int clients) {
  while (clients--) co_spawn(co_await asio::this_coro::executor, echo(co_await acceptor.async_accept(use_awaitable)), rethrow);
}

awaitable<std::string> ask(tcp::endpoint server, const std::string& question) {
  tcp::socket socket(co_await asio::this_coro::executor);
  co_await socket.async_connect(server, use_awaitable);
  std::string answer(co_await async_write(socket, asio::buffer(question), use_awaitable), '?');
  co_await async_read(socket, asio::buffer(answer), use_awaitable);
  co_return answer;
}

int main() {
  asio::io_context context;
  tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
  co_spawn(context, serve(acceptor, 2), rethrow);
  co_spawn(context, [&]() -> awaitable<void> {
    for (const char* question : {"hello", "more than the server reads at once"})
      std::printf("got %s\n", (co_await ask(acceptor.local_endpoint(), question)).c_str());
  }, rethrow);
  context.run();
}
// CHECK-DAG: got hello
// CHECK-DAG: echoed 5 bytes
// CHECK-DAG: got more than the server reads at once
// CHECK-DAG: echoed 34 bytes
