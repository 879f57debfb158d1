// Tasks and other libraries' coroutines await machines, and machines await them, on any thread.
// RUN: %movenext-cc --verify %cxx -std=c++17 -O1 -Wall -Wextra -Werror -fsanitize=thread %s -o %t && %t
#include <mn/async.h>

#include <chrono>
#include <stdexcept>
#include <thread>
#include <variant>

#include "Inputs/check.h"

using namespace std::chrono_literals;

MN_ASYNC mn::Machine<int> steps(int count) {
  for (int i = 0; i < count; ++i) await(mn::next_step());
  return count;
}

MN_ASYNC mn::Machine<int> on_pool(int value) {
  await(mn::yield_now());
  await(mn::next_step());
  return await(mn::run([=] { return value < 0 ? throw std::runtime_error("negative") : value; }));
}

// It has the name of a function of mn.
template <class M>
int run(M machine) { return finish(machine); }

MN_ASYNC mn::Task<int> gather() {
  int sum = await(steps(run(steps(3))));
  for (int i = 0; i < 200; ++i) {
    auto [a, b, c] = await(mn::join(on_pool(1), on_pool(2), mn::run([] { return 3; })));
    sum += a + b + c + int(await(mn::race(mn::delay(1h), on_pool(0), on_pool(0))).index() != 0);
  }
  try {
    await(on_pool(-1));
  } catch (const std::runtime_error&) {
    ++sum;
  }
  return sum;
}

// Only the owner steps it, whichever thread wakes it.
MN_ASYNC mn::Machine<bool> stays(std::thread::id owner) {
  await(mn::delay(1ms));
  const bool first = std::this_thread::get_id() == owner;
  await(on_pool(1));
  return first && std::this_thread::get_id() == owner;
}

// Another library's coroutine, which starts at once.
struct Job {
  struct promise_type {
    Job get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
  ~Job() { frame.destroy(); }
  std::coroutine_handle<> frame;
};

MN_ASYNC mn::Machine<int> pass(Gate& gate) { return await(steps(2)) + await(gate.wait()); }

template <class M>
Job take_over(M& machine, int& result) {
  result = co_await machine;
}

// Each function has a type of its own.
int which(const decltype(steps(0))&) { return 0; }
int which(const decltype(on_pool(0))&) { return 1; }

template <class T>
MN_ASYNC std::enable_if_t<std::is_integral_v<T>, mn::Machine<int>> kind(T) { return 1; }
template <class T>
MN_ASYNC mn::Machine<typename T::value_type> kind(T) { return 2; }
template <int N>
MN_ASYNC mn::Machine<int> constant() { return N; }
decltype(constant<4>()) (*pointer)() = constant<4>;
auto lambda = []() MN_ASYNC -> mn::Machine<int> { return 3; };

template <class M>
std::enable_if_t<std::is_trivially_copyable_v<M>, int> result_of(M machine) {
  return finish(machine), machine.result();
}

int main() {
  CHECK(gather().get() == 1404);
  CHECK(mn::EventLoop().run([] { return gather(); }) == 1404);

  auto machine = stays(std::this_thread::get_id());
  while (machine.move_next()) std::this_thread::yield();
  CHECK(machine.result());

  for (int i = 0; i < 200; ++i) {
    auto abandoned = on_pool(1);
    for (int step = 0; step < i % 4; ++step) abandoned.move_next();
  }

  // An owner may come while the machine waits, and go again.
  Gate gate;
  int result = 0;
  auto waiting = pass(gate);
  while (!waiting.waiting()) waiting.move_next();
  take_over(waiting, result);  // mn-allow(async-dropped-task)
  const Job job = take_over(waiting, result);
  gate.open(5);
  CHECK(job.frame.done() && result == 7);

  std::variant<decltype(steps(0)), decltype(on_pool(0))> either = on_pool(1);
  CHECK(std::visit([](auto& each) { return which(each); }, either) == 1);
  std::variant<decltype(kind(0)), decltype(kind(0L)), decltype(lambda())> any = kind(0L);
  CHECK(result_of(pointer()) == 4);
  CHECK(any.index() == 1 && result_of(lambda()) == 3 && result_of(kind(std::true_type())) == 1);
}
