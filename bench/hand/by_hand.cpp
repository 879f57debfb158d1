// The work of the six coroutine programs, with the same checksums, as plain functions and
// hand-written state machines. It is the floor for any lowering.
#include <cstdint>

#include "measure.h"

namespace {

using bench::mix;
using bench::opaque;
using std::uint32_t;

// A first-in, first-out queue, threaded through the machines that wait in it.
class RunQueue {
 public:
  struct Entry {
    void (*resume)(Entry&);
    Entry* next = nullptr;
  };

  void push(Entry& entry) {
    entry.next = nullptr;
    *tail_ = &entry;
    tail_ = &entry.next;
  }

  void run() {
    while (Entry* front = head_) {
      head_ = front->next;
      if (!head_) tail_ = &head_;
      front->resume(*front);
    }
  }

 private:
  Entry* head_ = nullptr;
  Entry** tail_ = &head_;
};

uint32_t ready(uint32_t hash, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) hash = mix(hash, i);
  return hash;
}

// One machine stands for the driver and all eight levels. Their arguments follow from the trip.
class Chain : RunQueue::Entry {
 public:
  Chain(uint32_t seed, uint32_t count) : Entry{&Chain::resumed}, hash_(seed), count_(count) {}

  uint32_t run() {
    descend();
    queue_.run();
    return hash_;
  }

 private:
  template <uint32_t Level>
  static uint32_t result_of(uint32_t x) {
    if constexpr (Level == 8) {
      return x + 8;
    } else {
      return mix(result_of<Level + 1>(x + Level), x);
    }
  }

  void descend() {
    if (trip_ < count_) queue_.push(*this);
  }

  static void resumed(Entry& entry) {
    auto& self = static_cast<Chain&>(entry);
    self.hash_ = mix(self.hash_, result_of<1>(self.trip_));
    ++self.trip_;
    self.descend();
  }

  RunQueue queue_;
  uint32_t hash_;
  uint32_t count_;
  uint32_t trip_ = 0;
};

uint32_t pipeline(uint32_t count, uint32_t mask, uint32_t factor) {
  uint32_t hash = 1;
  for (uint32_t i = 0; i < count; ++i) {
    if (i & mask) hash = mix(hash, i * factor);
  }
  return hash;
}

uint32_t short_generators(uint32_t count, uint32_t length) {
  uint32_t hash = 1;
  for (uint32_t first = 0; first < count; ++first) {
    for (uint32_t i = 0; i < length; ++i) hash = mix(hash, first + i);
  }
  return hash;
}

class Player : RunQueue::Entry {
 public:
  Player(RunQueue& queue, uint32_t& ball, uint32_t seed, uint32_t rounds)
      : Entry{&Player::resumed}, queue_(queue), ball_(ball), seed_(seed), rounds_(rounds) {
    wait_or_finish();
  }

  uint32_t result() const { return a_ + b_ + c_ + d_ + e_; }

 private:
  void wait_or_finish() {
    if (round_ < rounds_) return queue_.push(*this);
    ball_ = mix(mix(ball_, second_), first_);
  }

  void hit() {
    a_ += ball_;
    b_ ^= a_;
    c_ += b_;
    d_ ^= c_;
    e_ += d_;
    first_ += c_;
    second_ += e_;
    ball_ = mix(ball_, seed_ + round_++);
    wait_or_finish();
  }

  static void resumed(Entry& entry) { static_cast<Player&>(entry).hit(); }

  RunQueue& queue_;
  uint32_t& ball_;
  uint32_t seed_;
  uint32_t rounds_;
  uint32_t round_ = 0, first_ = 0, second_ = 0;
  uint32_t a_ = seed_, b_ = seed_ + 1, c_ = seed_ + 2, d_ = seed_ + 3, e_ = seed_ + 4;
};

uint32_t pingpong(uint32_t seed, uint32_t rounds) {
  RunQueue queue;
  uint32_t ball = seed;
  Player ping(queue, ball, seed, rounds);
  Player pong(queue, ball, seed + 100, rounds);
  queue.run();
  return mix(mix(ball, ping.result()), pong.result());
}

// Were it pure, the optimiser would share calls with equal arguments.
uint32_t fib(uint32_t n) { return n < 2 ? opaque(n) : fib(n - 1) + fib(n - 2); }

}  // namespace

int main() {
  using bench::run;
  return run("ready", 10000, [] { return ready(opaque(1U), opaque(10000U)); }) ||
         run("chain", 1000, [] { return Chain(opaque(1U), opaque(1000U)).run(); }) ||
         run("pipeline", 10000, [] { return pipeline(opaque(10000U), opaque(3U), opaque(7U)); }) ||
         run("short_generators", 10000,
             [] { return short_generators(opaque(10000U), opaque(4U)); }) ||
         run("pingpong", 10000, [] { return pingpong(opaque(1U), opaque(5000U)); }) ||
         run("fib", 242785, [] { return fib(opaque(25U)); });
}
