// The pool reuses frames, keeps few, and gives all back when a thread ends.
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O2 -pthread %s -o %t && %t | FileCheck %s
// RUN: %movenext-cc --no-runtime --skip-optimization=pool %cxx -std=c++17 -O2 -pthread %s -o %t
// RUN: %t | FileCheck %s --check-prefix=OFF
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O1 -fsanitize=address -pthread %s -o %t
// RUN: %t | FileCheck %s --check-prefix=OFF
#include "Inputs/tasks.h"
#include <atomic>
#include <optional>
#include <pthread.h>

std::atomic<int> made, live;
[[gnu::noinline]] void *operator new(std::size_t size) { return ++made, ++live, std::malloc(size); }
[[gnu::noinline]] void operator delete(void *block) noexcept { --live, std::free(block); }
void operator delete(void *block, std::size_t) noexcept { operator delete(block); }

[[gnu::noinline]] Task<> one() { co_return 1; }

std::optional<Task<>> tasks[10000];

void on_a_thread(void *(*work)(void *)) {
  pthread_t thread;
  pthread_create(&thread, nullptr, work, nullptr);
  pthread_join(thread, nullptr);
}

int main() {
  on_a_thread([](void *) -> void * {
    for (int i = 0; i < 100; ++i) run(one());
    return nullptr;
  });
  std::printf("made %d, live %d\n", made.load(), live.load());
  // CHECK: made 1, live 0
  // OFF: made 100, live 0

  for (auto &task : tasks) task.emplace(one());
  on_a_thread([](void *) -> void * {
    // This is made before the pool's own record, and so destroyed after it.
    static thread_local std::optional<Task<>> last;
    last.emplace(one());
    for (auto &task : tasks) task.reset();
    std::printf("keeps %s\n", live > 1 && live < 1000 ? "a few" : "none or many");
    return nullptr;
  });
  std::printf("live %d\n", live.load());
  // CHECK-NEXT: keeps a few
  // CHECK-NEXT: live 0
}
