// A common mistake with the runtime gets a plain error, at the user's line.
// RUN: not %movenext --check %s -- -std=c++17 2>&1 | grep error: | sort -u -t: -k1,1 -k2,2n | FileCheck %s --implicit-check-not=error:

#include <mn/async.h>

using namespace std::chrono_literals;
mn::Task<int> fetch();

MN_ASYNC mn::Task<int> mistakes(mn::EventLoop& loop) {
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}with_timeout cannot stop a task that has started already
  int sum = await(mn::with_timeout(1s, fetch()));
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}must take an mn::CancellationToken
  sum += await(mn::with_timeout(1s, [] { return fetch(); }));
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}with one parameter, an mn::TaskGroup&
  await(mn::with_task_group([] {}));
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}with_cleanup takes two functions
  sum += await(mn::with_cleanup(fetch(), [] {}));
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}mn::run takes a function
  sum += await(mn::run(fetch()));
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}EventLoop::run takes a function
  sum += loop.run(fetch());
  // CHECK: mistakes.cpp:[[#@LINE+1]]:{{.*}} error: {{.*}}returns a task where its result is wanted; await it
  return fetch();
}
