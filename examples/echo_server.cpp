// A TCP echo server on Asio, and clients that hold 1,000 loopback connections to it at once. One
// thread does it all.
#include <mn/asio.h>
#include <mn/async.h>
#include <sys/resource.h>

#include <array>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

using asio::ip::tcp;

MN_ASYNC mn::Task<> echo(tcp::socket socket, mn::CancellationToken stop) {
  std::array<char, 1024> data;
  for (;;) {
    const auto size = await(socket.async_read_some(asio::buffer(data), mn::use_task(stop)));
    if (data[0] == '\0') throw std::invalid_argument("this is not text");
    await(asio::async_write(socket, asio::buffer(data, size), mn::use_task(stop)));
  }
}

// However one connection ends, the others go on.
void report(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const mn::OperationCanceled&) {
    return;  // The server is stopping.
  } catch (const std::exception& error) {
    std::cout << "a connection ended: " << error.what() << '\n';
  }
}

// Serves until `stop` is canceled, and ends only when every connection has.
mn::Task<> serve(tcp::acceptor& acceptor, const mn::CancellationToken& stop) {
  const auto accept_all = [&acceptor](mn::TaskGroup& connections) MN_ASYNC -> mn::Task<> {
    for (;;) {
      tcp::socket socket = await(acceptor.async_accept(mn::use_task(connections.token())));
      connections.add(echo(std::move(socket), connections.token()), report);
    }
  };
  return mn::with_task_group(accept_all, stop);
}

MN_ASYNC mn::Task<bool> is_echoed(tcp::socket& socket, std::string message) {
  std::string reply(message.size(), '\0');
  await(asio::async_write(socket, asio::buffer(message), mn::use_task));
  await(asio::async_read(socket, asio::buffer(reply), mn::use_task));
  return reply == message;
}

MN_ASYNC mn::Task<> demonstrate(asio::io_context& io) {
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  const mn::CancellationSource stop;
  mn::Task<> server = serve(acceptor, stop.token());

  tcp::socket vandal(io);
  await(vandal.async_connect(acceptor.local_endpoint(), mn::use_task));
  await(asio::async_write(vandal, asio::buffer("", 1), mn::use_task));

  std::vector<tcp::socket> clients;
  while (clients.size() < 1000)
    await(clients.emplace_back(io).async_connect(acceptor.local_endpoint(), mn::use_task));

  std::vector<mn::Task<bool>> replies;
  replies.reserve(clients.size());
  for (tcp::socket& client : clients)
    replies.push_back(is_echoed(client, "hello " + std::to_string(replies.size())));
  int echoed = 0;
  for (const bool ok : await(mn::when_all(replies))) echoed += ok ? 1 : 0;
  std::cout << echoed << " of " << clients.size() << " open connections were echoed\n";

  stop.cancel();
  try {
    await(server);
  } catch (const mn::OperationCanceled&) {
    std::cout << "the server has stopped\n";
  }
}

int main() {
  // Both ends of each connection are here, and the usual soft limit is 1,024 descriptors.
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);

  asio::io_context io;
  const auto context = std::make_shared<mn::AsioContext>(io.get_executor());
  mn::Task<> task = context->run([&] { return demonstrate(io); });
  io.run();
  task.get();
}
