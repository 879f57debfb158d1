// Serves a JobQueue on loopback, one request to a line, to a limited number of connections. When
// it is told to stop, it answers the requests in progress first. One thread does it all.
#include <mn/asio.h>
#include <mn/async.h>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read_until.hpp>
#include <asio/write.hpp>
#include <iostream>
#include <string>

#include "queue.h"

using asio::ip::tcp;

struct Connection {
  MN_ASYNC mn::Task<std::string> receive(mn::CancellationToken stop = {}) {
    const std::size_t size = await(asio::async_read_until(
        socket, asio::dynamic_buffer(unread, 4096), '\n', mn::use_task(stop)));
    std::string line = unread.substr(0, size - 1);
    unread.erase(0, size);
    return line;
  }

  MN_ASYNC mn::Task<> send(std::string line) {
    line += '\n';
    await(asio::async_write(socket, asio::buffer(line), mn::use_task));
  }

  tcp::socket socket;
  std::string unread = {};
};

// Only the wait for a request is canceled, so one that has been read is always answered.
MN_ASYNC mn::Task<> converse(Connection client, mn::Semaphore::Guard /*place*/, JobQueue& queue,
                             mn::CancellationToken stop) {
  for (;;) {
    const std::string request = await(client.receive(stop));
    await(client.send(await(queue.answer(request))));
  }
}

void report(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const mn::OperationCanceled&) {
    return;  // The server is stopping.
  } catch (const std::exception& error) {
    std::cout << "a connection ended: " << error.what() << '\n';
  }
}

MN_ASYNC mn::Task<> serve(tcp::acceptor& acceptor, mn::CancellationToken stop) {
  JobQueue queue(100);
  mn::Semaphore places(2);
  const auto closing = stop.on_cancel([&] { queue.close(); });
  try {
    await(mn::with_task_group([&](mn::TaskGroup& connections) MN_ASYNC -> mn::Task<> {
      for (;;) {
        auto place = await(places.acquire(stop));
        Connection client{await(acceptor.async_accept(mn::use_task(stop)))};
        connections.add(converse(std::move(client), std::move(place), queue, stop), report);
      }
    }));
  } catch (const mn::OperationCanceled&) {
    std::cout << "the server has stopped\n";
  }
}

// The rest is the clients' side.

MN_ASYNC mn::Task<std::string> ask(Connection& server, std::string request) {
  await(server.send(request));
  return await(server.receive());
}

MN_ASYNC mn::Task<> demonstrate(asio::io_context& io) {
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  const mn::CancellationSource stop;
  mn::Task<> server = serve(acceptor, stop.token());

  Connection worker{tcp::socket(io)}, stranger{tcp::socket(io)}, boss{tcp::socket(io)};
  for (Connection* each : {&worker, &stranger, &boss})
    await(each->socket.async_connect(acceptor.local_endpoint(), mn::use_task));

  // The third connection is served only when the second has ended.
  mn::Task<std::string> put = ask(boss, "put paint");
  await(stranger.send("dance"));
  const std::string receipt = await(put);
  const std::string job = await(ask(worker, "take"));
  std::cout << "the boss heard " << receipt << ", and the worker " << job << '\n';

  // The queue is empty, so this request is still waiting when the server is told to stop.
  mn::Task<std::string> last = ask(worker, "take");
  await(mn::delay(std::chrono::milliseconds(200)));
  stop.cancel();
  await(server);
  const std::string farewell = await(last);
  std::cout << "the worker heard " << farewell << '\n';
}

int main() {
  asio::io_context io;
  const auto context = std::make_shared<mn::AsioContext>(io.get_executor());
  mn::Task<> task = context->run([&] { return demonstrate(io); });
  io.run();
  task.get();
}
