// How the runtime's time and memory grow with the number of tasks. Build it at -O0, where no tail
// call can hide a deep stack. Each measurement has a process of its own, for its peak memory.
#include <mn/async.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

// Each workload gives `size` if it is right.

MN_ASYNC mn::Task<int> one() { return 1; }

MN_ASYNC mn::Task<int> finished_awaits(int size) {
  int sum = 0;
  for (int i = 0; i < size; ++i) sum += await(one());
  return sum;
}

MN_ASYNC mn::Task<int> plus_one(mn::Task<int> task) { return await(task) + 1; }

mn::Task<int> chain(int size) {
  const mn::TaskCompletionSource<int> far_end;
  mn::Task<int> task = far_end.task();
  for (int i = 0; i < size; ++i) task = plus_one(std::move(task));
  far_end.set_result(0);
  return task;
}

MN_ASYNC mn::Task<int> sum_of(std::vector<mn::Task<int>> tasks) {
  const std::vector<int> values = await(mn::when_all(tasks));
  return std::accumulate(values.begin(), values.end(), 0);
}

mn::Task<int> when_all(int size) {
  const std::vector<mn::TaskCompletionSource<int>> sources(size);
  std::vector<mn::Task<int>> tasks(size);
  for (int i = 0; i < size; ++i) tasks[i] = sources[i].task();
  mn::Task<int> sum = sum_of(std::move(tasks));
  for (const auto& source : sources) source.set_result(1);
  return sum;
}

MN_ASYNC mn::Task<int> one_later() {
  await(mn::delay(std::chrono::seconds(1)));
  return 1;
}

mn::Task<int> delays(int size) {
  std::vector<mn::Task<int>> tasks(size);
  for (auto& task : tasks) task = one_later();
  return sum_of(std::move(tasks));
}

double seconds(timeval time) { return double(time.tv_sec) + double(time.tv_usec) / 1e6; }

bool measure(const char* name, mn::Task<int> (*workload)(int), int full_size) {
  for (const int size : {full_size / 10, full_size}) {
    const pid_t child = fork();
    if (child == 0) std::_Exit(workload(size).get() == size ? 0 : 1);
    int status = 0;
    rusage used{};
    if (child < 0 || wait4(child, &status, 0, &used) != child || status != 0) return false;
    std::printf("%s size=%d cpu_seconds=%.2f peak_mb=%.1f\n", name, size,
                seconds(used.ru_utime) + seconds(used.ru_stime), double(used.ru_maxrss) / 1024);
  }
  return true;
}

}  // namespace

int main() {
  const bool right = measure("finished_awaits", finished_awaits, 10'000'000) &&
                     measure("chain", chain, 1'000'000) &&
                     measure("when_all", when_all, 1'000'000) && measure("delays", delays, 100'000);
  return right ? 0 : 1;
}
