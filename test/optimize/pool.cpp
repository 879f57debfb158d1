// The pool reuses frames, keeps few, and gives all back when a thread ends. It keeps nothing that
// came from operator new, whose memory the program may want back.
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O2 -pthread %s -o %t -Wl,--wrap=malloc,--wrap=free
// RUN: %t | FileCheck %s
// RUN: %movenext-cc --no-runtime --skip-optimization=pool %cxx -std=c++17 -O2 -pthread %s -o %t \
// RUN:   -Wl,--wrap=malloc,--wrap=free
// RUN: %t | FileCheck %s --check-prefix=OFF
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O1 -fsanitize=address -pthread %s -o %t \
// RUN:   -Wl,--wrap=malloc,--wrap=free
// RUN: %t | FileCheck %s --check-prefix=OFF
#include "Inputs/tasks.h"
#include <atomic>
#include <optional>
#include <pthread.h>

std::atomic<int> made, live, kept;
extern "C" {
void *__real_malloc(std::size_t);
void __real_free(void *);
void *__wrap_malloc(std::size_t size) { return ++kept, __real_malloc(size); }
void __wrap_free(void *block) { --kept, __real_free(block); }
}
[[gnu::noinline]] void *operator new(std::size_t size) { return ++made, ++live, __real_malloc(size); }
[[gnu::noinline]] void operator delete(void *block) noexcept { --live, __real_free(block); }
void operator delete(void *block, std::size_t) noexcept { operator delete(block); }

[[gnu::noinline]] Task<> one() { co_return 1; }

// Each has half of an allocator, and leaves the other half to the global functions.
struct Allocates : Usual {
  struct Memory {
    static void *operator new(std::size_t size, int) { return ::operator new(size); }
  };
};
struct Frees : Usual {
  struct Memory {
    static void operator delete(void *block) { ::operator delete(block); }
  };
};
[[gnu::noinline]] Task<Allocates> allocates(int) { co_return 1; }
[[gnu::noinline]] Task<Frees> frees() { co_return 1; }

std::optional<Task<>> tasks[10000];

void on_a_thread(void *(*work)(void *)) {
  pthread_t thread;
  pthread_create(&thread, nullptr, work, nullptr);
  pthread_join(thread, nullptr);
}

int main() {
  on_a_thread([](void *) -> void * {
    for (int i = 0; i < 100; ++i) run(one());
    std::printf("made %d, live %d\n", made.load(), live.load());
    return nullptr;
  });
  // CHECK: made 1, live 0
  // OFF: made 100, live 0

  on_a_thread([](void *) -> void * {
    run(one()), run(frees()), run(allocates(0));
    std::printf("then live %d\n", live.load());
    return nullptr;
  });
  // CHECK-NEXT: then live 0

  for (auto &task : tasks) task.emplace(one());
  on_a_thread([](void *) -> void * {
    // This is made before the pool's own record, and so destroyed after it.
    static thread_local std::optional<Task<>> last;
    run(one());
    last.emplace(one());
    for (auto &task : tasks) task.reset();
    std::printf("keeps %s\n", kept > 1 && kept < 1000 ? "a few" : "none or many");
    return nullptr;
  });
  std::printf("live %d, kept %d\n", live.load(), kept.load());
  // CHECK-NEXT: keeps a few
  // CHECK-NEXT: live 0, kept 0
}
