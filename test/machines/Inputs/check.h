// What the tests of machines share.
#pragma once
#include <mn/machine.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(...) ((__VA_ARGS__) ? void() : (std::printf("line %d\n", __LINE__), std::exit(1)))

static std::string events;
static int alive = 0;

// Gives what has been logged, and forgets it.
inline std::string taken() {
  std::string all;
  all.swap(events);
  return all;
}

// Owns memory, so that the sanitizers see a copy that is made or ended wrongly.
struct Noisy {
  explicit Noisy(char id) : name(40, id) { events += {'+', id}, ++alive; }
  Noisy(const Noisy& other) : name(other.name) { ++alive; }
  Noisy(Noisy&& other) noexcept : name(std::move(other.name)) { other.name.clear(), ++alive; }
  ~Noisy() {
    if (!name.empty()) events += {'-', name[0]};
    --alive;
  }
  std::string name;
};

// The number of suspensions.
template <class M>
int finish(M& machine) {
  int steps = 0;
  while (machine.move_next()) ++steps;
  return steps;
}

// A standard awaiter, which waits until it is opened.
struct Gate {
  struct Awaiter {
    bool await_ready() { return gate->is_open; }
    void await_suspend(std::coroutine_handle<> handle) { gate->waiter = handle; }
    int await_resume() { return gate->value; }
    Gate* gate;
  };
  Awaiter wait() { return {this}; }
  void open(int result) {
    value = result, is_open = true;
    if (waiter) std::exchange(waiter, nullptr).resume();
  }

  std::coroutine_handle<> waiter;
  bool is_open = false;
  int value = 0;
};
