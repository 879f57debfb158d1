// The completion token and the context for Asio, on loopback.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/asio.h>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/steady_timer.hpp>
#include <asio/thread_pool.hpp>
#include <asio/write.hpp>

#include "support.h"

namespace test {
namespace {

using asio::ip::tcp;

/// Two connected sockets.
struct Connection {
  template <class Executor>
  explicit Connection(const Executor& executor) : client(executor), server(executor) {
    tcp::acceptor acceptor(executor, {asio::ip::address_v4::loopback(), 0});
    client.connect(acceptor.local_endpoint());
    acceptor.accept(server);
  }

  tcp::socket client;
  tcp::socket server;
};

TEST(Asio, GivesValuesAndErrors) {
  asio::thread_pool threads(1);
  Connection connection(threads.get_executor());
  std::string text(5, ' ');
  auto read = asio::async_read(connection.server, asio::buffer(text), mn::use_task);
  EXPECT_EQ(asio::async_write(connection.client, asio::buffer("hello", 5), mn::use_task).get(), 5U);
  EXPECT_EQ(read.get(), 5U);
  EXPECT_EQ(text, "hello");

  asio::post(threads, mn::use_task).get();
  connection.client.close();
  EXPECT_EQ(message_of<std::system_error>(
                [&] { connection.server.async_read_some(asio::buffer(text), mn::use_task).get(); }),
            "End of file");
}

TEST(Asio, ATokenCancelsFromAnyThread) {
  asio::thread_pool threads(2);
  Connection connection(threads.get_executor());
  std::string text(2, ' ');
  for (int i = 0; i < 500; ++i) {
    const mn::CancellationSource source;
    auto read =
        asio::async_read(connection.server, asio::buffer(text), mn::use_task(source.token()));
    if (i == 0) asio::write(connection.client, asio::buffer("a", 1));
    source.cancel();
    ASSERT_THROW(read.get(), mn::OperationCanceled);
  }
}

TEST(Asio, WorksWithATimeout) {
  asio::thread_pool threads(1);
  asio::steady_timer timer(threads, for_ever);
  const auto wait = [&](const auto& token) { return timer.async_wait(mn::use_task(token)); };
  EXPECT_THROW(mn::with_timeout(moment, wait).get(), mn::TimeoutError);
}

TEST(Asio, TheContextResumesOnItsExecutorAndKeepsItRunning) {
  asio::io_context io;
  const auto context = std::make_shared<mn::AsioContext>(asio::make_strand(io));
  auto task = context->run([&]() -> mn::Task<bool> {
    co_await mn::delay(5 * moment);
    auto needs_the_strand = asio::post(io, mn::use_task).then([](mn::Task<>) {});
    EXPECT_THROW(needs_the_strand.wait(), mn::DeadlockError);
    co_await needs_the_strand;
    co_return io.get_executor().running_in_this_thread();
  });
  bool posted_work_had_context = false;
  context->post(
      [&] { posted_work_had_context = mn::SynchronizationContext::current() == context; });
  io.run();
  EXPECT_TRUE(task.get());
  EXPECT_TRUE(posted_work_had_context);
}

mn::Task<int> ticks_on_the_executor(asio::io_context& io) {
  int ticks = 0;
  for (asio::steady_timer timer(io);
       ticks < 5 && (ticks == 0 || io.get_executor().running_in_this_thread()); ++ticks) {
    timer.expires_after(moment);
    co_await timer.async_wait(mn::use_task);
    co_await mn::delay(moment);
  }
  co_return ticks;
}

TEST(Asio, AFunctionWithNoContextRunsToItsEndOnTheExecutor) {
  asio::io_context io;
  auto outer = [&]() -> mn::Task<int> {
    const auto [first, second] =
        co_await mn::when_all(ticks_on_the_executor(io), ticks_on_the_executor(io));
    co_await mn::run([] {});
    co_return first + second + co_await ticks_on_the_executor(io);
  };
  auto task = outer();
  io.run();
  ASSERT_TRUE(task.is_completed());
  EXPECT_EQ(task.get(), 15);
}

TEST(Asio, AnOperationHoldsAVirtualClock) {
  asio::thread_pool threads(1);
  asio::steady_timer timer(threads, 10 * moment);
  const auto wait = [&](const auto& token) { return timer.async_wait(mn::use_task(token)); };
  EXPECT_NO_THROW(
      mn::EventLoop(mn::virtual_time).run([&] { return mn::with_timeout(moment, wait); }));
}

TEST(Asio, TasksThatOutliveTheIoContextFail) {
  const mn::TaskCompletionSource<int> source;
  mn::Task<> on_asio;
  mn::Task<int> elsewhere;
  {
    asio::io_context io;
    const auto context = std::make_shared<mn::AsioContext>(asio::make_strand(io));
    on_asio = context->run([&]() -> mn::Task<> {
      asio::steady_timer timer(io, for_ever);
      co_await timer.async_wait(mn::use_task);
    });
    elsewhere = context->run([&] { return plus_one(source.task()); });
    io.poll();
  }
  source.set_result(1);
  EXPECT_THROW(on_asio.get(), mn::BrokenPromise);
  EXPECT_THROW(elsewhere.get(), mn::BrokenPromise);
}

}  // namespace
}  // namespace test
