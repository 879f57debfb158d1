// A small key-value service on asio::awaitable, in standard C++20, to be built both natively and
// lowered. A request passes through three layers and a cache. One operation: one request.
//
// asio_calls makes the requests in the process, so that coroutines take most of the time.
// asio_sockets sends them over pairs of local sockets, as a server would.
#include <array>
#include <cstdint>
#include <exception>
#include <utility>
// Asio 1.22 uses std::exchange, and does not include <utility>.
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/local/connect_pair.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/post.hpp>
#include <asio/read.hpp>
#include <asio/use_awaitable.hpp>
#include <asio/write.hpp>

#include "measure.h"

namespace {

using asio::awaitable;
using asio::use_awaitable;
using std::uint32_t;
using Socket = asio::local::stream_protocol::socket;

constexpr uint32_t clients = 16;
constexpr uint32_t requests = 200;

class Service {
 public:
  awaitable<uint32_t> handle(uint32_t request) {
    const uint32_t user = co_await look_up(request % 8);
    const uint32_t item = co_await look_up(request / 4);
    co_return bench::mix(user, item);
  }

 private:
  awaitable<uint32_t> look_up(uint32_t key) {
    uint32_t& cached = cache_[key % cache_.size()];
    if (!cached) cached = co_await load(key % cache_.size());
    co_return cached;
  }

  static awaitable<uint32_t> load(uint32_t key) {
    co_await asio::post(co_await asio::this_coro::executor, use_awaitable);
    co_return bench::mix(key + 1, 7);
  }

  std::array<uint32_t, 64> cache_{};
};

awaitable<uint32_t> call_directly() {
  Service service;
  uint32_t hash = 1;
  for (uint32_t i = 0; i < requests; ++i) hash = bench::mix(hash, co_await service.handle(i));
  co_return hash;
}

awaitable<uint32_t> receive(Socket& socket) {
  uint32_t word = 0;
  co_await asio::async_read(socket, asio::buffer(&word, sizeof word), use_awaitable);
  co_return word;
}

awaitable<void> send(Socket& socket, uint32_t word) {
  co_await asio::async_write(socket, asio::buffer(&word, sizeof word), use_awaitable);
}

awaitable<void> serve(Socket socket) {
  Service service;
  for (uint32_t i = 0; i < requests; ++i) {
    const uint32_t request = co_await receive(socket);
    const uint32_t reply = co_await service.handle(request);
    co_await send(socket, reply);
  }
}

void rethrow(const std::exception_ptr& error) {
  if (error) std::rethrow_exception(error);
}

awaitable<uint32_t> call_over_socket() {
  const auto executor = co_await asio::this_coro::executor;
  Socket client(executor);
  Socket server(executor);
  asio::local::connect_pair(client, server);
  asio::co_spawn(executor, serve(std::move(server)), rethrow);

  uint32_t hash = 1;
  for (uint32_t i = 0; i < requests; ++i) {
    co_await send(client, i);
    hash = bench::mix(hash, co_await receive(client));
  }
  co_return hash;
}

uint32_t run_clients(awaitable<uint32_t> (*client)()) {
  asio::io_context context(1);
  uint32_t sum = 0;
  for (uint32_t i = 0; i < clients; ++i) {
    asio::co_spawn(context, client(), [&](const std::exception_ptr& error, uint32_t hash) {
      rethrow(error);
      sum += hash;
    });
  }
  context.run();
  return sum;
}

}  // namespace

int main() {
  constexpr uint32_t ops = clients * requests;
  return bench::run("asio_calls", ops, [] { return run_clients(call_directly); }) ||
         bench::run("asio_sockets", ops, [] { return run_clients(call_over_socket); });
}
