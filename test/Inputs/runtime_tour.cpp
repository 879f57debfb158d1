// Uses each part of the runtime once, so that scripts/matrix can try it on every compiler.
#undef NDEBUG
#include <mn/async.h>

#include <cassert>
#include <memory>
#include <numeric>

using namespace std::chrono_literals;

MN_ASYNC mn::Generator<mn::Task<int>> squares(int count) {
  for (int i = 1; i <= count; ++i) yield(mn::run([i] { return i * i; }));
}

MN_ASYNC mn::AsyncGenerator<std::unique_ptr<int>> boxes() {
  await(mn::yield_now());
  yield(std::make_unique<int>(7));
}

MN_ASYNC mn::Task<bool> times_out() {
  try {
    await(mn::with_timeout(1ms, [](mn::CancellationToken token) { return mn::delay(1h, token); }));
  } catch (const mn::TimeoutError&) {
    await(mn::delay(1ms));
    return true;
  }
  return false;
}

MN_ASYNC void finish(mn::TaskCompletionSource<int> source) {
  await(mn::yield_now());
  source.set_result(1);
}

MN_ASYNC int main() {
  const std::vector<int> values = await(mn::when_all(squares(3)));
  assert(std::accumulate(values.begin(), values.end(), 0) == 14);

  auto stream = boxes();
  assert(**await(stream.next()) == 7 && !await(stream.next()));

  mn::TaskCompletionSource<int> source;
  const mn::SharedTask<int> shared = source.task().share();
  finish(source);
  auto [one, late] = await(mn::when_all(shared, times_out()));
  assert(one == 1 && late && await(mn::when_any(mn::delay(1h), shared)).index == 1);

  int sum = 0;
  await(mn::with_task_group([&](mn::TaskGroup& group) MN_ASYNC -> mn::Task<> {
    group.add(shared.then([&](mn::SharedTask<int> done) { sum += done.get(); }));
    assert(await(mn::read_all_text("/dev/null")).empty());
  }));
  assert(sum == 1);

  mn::EventLoop().run([] {
    try {
      times_out().wait();
      assert(false);
    } catch (const mn::DeadlockError&) {
    }
  });
}
