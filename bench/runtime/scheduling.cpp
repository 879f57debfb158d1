// The pool, when_all, timers and a channel. Scheduling.cs does the same on .NET, and scheduling.rs
// on Tokio. One operation: one task, or one item through the channel.
#include <mn/async.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

using std::uint32_t;

constexpr uint32_t count = 10000;
constexpr uint32_t tree_depth = 13;

uint32_t mix(uint32_t hash, uint32_t value) { return (hash * 33) ^ value; }

uint32_t checksum_of(const std::vector<uint32_t>& values) {
  uint32_t hash = 1;
  for (uint32_t value : values) hash = mix(hash, value);
  return hash;
}

MN_ASYNC mn::Task<uint32_t> run_in_turn() {
  uint32_t hash = 1;
  for (uint32_t i = 0; i < count; ++i) hash = await(mn::run([=] { return mix(hash, i); }));
  return hash;
}

MN_ASYNC mn::Task<uint32_t> run_together() {
  std::vector<mn::Task<uint32_t>> tasks(count);
  for (uint32_t i = 0; i < count; ++i) tasks[i] = mn::run([=] { return i * i; });
  return checksum_of(await(mn::when_all(tasks)));
}

MN_ASYNC mn::Task<uint32_t> when_all_of_sources() {
  const std::vector<mn::TaskCompletionSource<uint32_t>> sources(count);
  std::vector<mn::Task<uint32_t>> tasks(count);
  for (uint32_t i = 0; i < count; ++i) tasks[i] = sources[i].task();
  auto all = mn::when_all(tasks);
  for (uint32_t i = 0; i < count; ++i) sources[i].set_result(i);
  return checksum_of(await(all));
}

MN_ASYNC mn::Task<uint32_t> after_a_millisecond(uint32_t value) {
  await(mn::delay(std::chrono::milliseconds(1)));
  return value;
}

MN_ASYNC mn::Task<uint32_t> delay_together() {
  std::vector<mn::Task<uint32_t>> tasks(count);
  for (uint32_t i = 0; i < count; ++i) tasks[i] = after_a_millisecond(i);
  return checksum_of(await(mn::when_all(tasks)));
}

MN_ASYNC mn::Task<uint32_t> tree(uint32_t depth) {
  if (depth == 0) return 1;
  auto left = mn::run([=] { return tree(depth - 1); });
  auto right = mn::run([=] { return tree(depth - 1); });
  const uint32_t first = await(left);
  return mix(first, await(right)) + depth;
}

MN_ASYNC mn::Task<> produce(mn::Channel<uint32_t> channel) {
  for (uint32_t i = 0; i < count / 2; ++i) await(channel.write(i));
}

MN_ASYNC mn::Task<uint32_t> consume(mn::Channel<uint32_t> channel) {
  uint32_t sum = 0;
  while (const auto item = await(channel.read())) sum += *item;
  return sum;
}

MN_ASYNC mn::Task<uint32_t> through_a_channel() {
  const mn::Channel<uint32_t> channel(64);
  const auto consumer = [=] { return consume(channel); };
  const auto producer = [=] { return produce(channel); };
  auto sums = mn::when_all(mn::run(consumer), mn::run(consumer));
  await(mn::when_all(mn::run(producer), mn::run(producer)));
  channel.close();
  const auto [first, second] = await(sums);
  return first + second;
}

// The best time in one second. measure.h would count allocations, which it can't across threads.
void measure(const char* name, uint32_t ops, mn::Task<uint32_t> (*workload)()) {
  using Clock = std::chrono::steady_clock;
  const uint32_t checksum = workload().get();
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  for (const auto end = Clock::now() + std::chrono::seconds(1); Clock::now() < end;) {
    const auto start = Clock::now();
    if (workload().get() != checksum) std::abort();
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  std::printf("%s ns_per_op=%.3f checksum=%u\n", name, best.count() / ops, checksum);
}

}  // namespace

int main() {
  measure("run_in_turn", count, run_in_turn);
  measure("run_together", count, run_together);
  measure("when_all", count, when_all_of_sources);
  measure("delay", count, delay_together);
  measure("fork_join", (2 << tree_depth) - 2, [] { return tree(tree_depth); });
  measure("channel", count, through_a_channel);
}
