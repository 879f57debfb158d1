// Each library here breaks one assumption of the optimiser, which must notice.
// RUN: %says
// RUN: %run-all
#include "Inputs/tasks.h"

#define CALLEE(Policy) \
  Task<Policy> leaf(Policy, int x) { \
    if (x < 0) throw x; \
    co_return x; \
  }

// The frame outlives the statement.
struct Keeps : Usual {
  static inline Handle kept;
  static void drop(Handle h) { kept = h; }
};
CALLEE(Keeps)
// SAYS: [[@LINE+1]] await of 'leaf': not optimised: its frame may outlive this use{{$}}
Task<> keeps() { co_return co_await leaf(Keeps(), 1); }

// It is destroyed only if it has finished.
struct Detaches : Usual {
  static void drop(Handle h) {
    if (h.done()) h.destroy();
  }
};
CALLEE(Detaches)
// SAYS: [[@LINE+1]] await of 'leaf': not optimised: its frame may outlive this use{{$}}
Task<> detaches() { co_return co_await leaf(Detaches(), 2); }

// The awaiter takes it, and would leak it if the caller were destroyed.
struct Takes : Usual {
  template <class H> static H lend(H &h) { return std::exchange(h, nullptr); }
  static void collected(Handle h) { h.destroy(); }
};
CALLEE(Takes)
// SAYS: [[@LINE+1]] await of 'leaf': not optimised: its frame may outlive this use{{$}}
Task<> takes() { co_return co_await leaf(Takes(), 3); }

// The destructor does more than destroy it, and so has to run.
struct Tells : Usual {
  static void drop(Handle h) {
    std::printf("dropped, ");
    h.destroy();
  }
};
CALLEE(Tells)
// SAYS: [[@LINE+1]] await of 'leaf': embedded, called directly, inlined, never suspends{{$}}
Task<> tells() { co_return co_await leaf(Tells(), 4); }

// So does that of the awaiter.
struct Leaves : Usual {
  struct Extra {
    ~Extra() { std::printf("awaiter ends, "); }
  };
};
Task<Leaves> pauses() { co_return co_await Pause(), 9; }
// SAYS: [[@LINE+1]] await of 'pauses': embedded, called directly, inlined{{$}}
Task<> leaves() { co_return co_await pauses(); }

// The promise has an allocator.
struct Allocates : Usual {
  struct Memory {
    static void *operator new(std::size_t size) { return std::printf("new, "), std::malloc(size); }
    static void operator delete(void *block) { std::printf("delete, "), std::free(block); }
  };
};
CALLEE(Allocates)
// SAYS: [[@LINE+1]] await of 'leaf': called directly, inlined, never suspends; not embedded: its promise has an allocator{{$}}
Task<> allocates() { co_return co_await leaf(Allocates(), 5); }

// An exception leaves the callee's resumption, past the caller's handlers.
struct Rethrows : Usual {
  static void fail(std::exception_ptr &) { throw; }
};
CALLEE(Rethrows)
Task<> rethrows() {
  try {
    // SAYS: [[@LINE+1]] await of 'leaf': embedded; not called directly: its end may throw, or call unknown code{{$}}
    co_await leaf(Rethrows(), -6);
  } catch (...) {
    std::puts("the wrong handler");
  }
  co_return 0;
}

// await_suspend does not start the callee.
struct Queues : Usual {
  static Handle start(Handle child) { return paused = child, std::noop_coroutine(); }
};
CALLEE(Queues)
// SAYS: [[@LINE+1]] await of 'leaf': embedded; not called directly: await_suspend may do more than start it{{$}}
Task<> queues() { co_return co_await leaf(Queues(), 7); }

// The callee may choose not to come straight back.
struct Defers : Usual {
  static void returned(Handle &next, int value) {
    if (value > 0) paused = std::exchange(next, std::noop_coroutine());
  }
};
CALLEE(Defers)
// SAYS: [[@LINE+1]] await of 'leaf': embedded, called directly, inlined{{$}}
Task<> defers() { co_return co_await leaf(Defers(), 8); }

// The final awaiter resumes the caller itself, and then hands back the caller's handle, by which
// time that waits at the same await with another referent.
struct Reenters : Usual {
  static inline int depth;
  static Handle finish(Handle next) {
    if (depth++) return std::noop_coroutine();
    next.resume();
    return next;
  }
};
CALLEE(Reenters)
Task<> reenters() {
  int digits[] = {1, 2}, number = 0;
  for (int &digit : digits) {
    // SAYS: [[@LINE+1]] await of 'leaf': embedded; not called directly: its end may throw, or call unknown code{{$}}
    co_await leaf(Reenters(), 0);
    number = 10 * number + digit;
  }
  co_return number;
}

int main() {
  std::printf("%d\n", run(keeps()));
  std::printf("done %d\n", Keeps::kept.done());
  Keeps::kept.destroy();
  // PRINTS: 1
  // PRINTS-NEXT: done 1
  std::printf("%d %d\n", run(detaches()), run(takes()));
  // PRINTS-NEXT: 2 3
  std::printf("%d\n", run(tells()));
  // PRINTS-NEXT: dropped, 4
  std::printf("%d\n", run(leaves()));
  // PRINTS-NEXT: awaiter ends, 9
  std::printf("%d\n", run(allocates()));
  // PRINTS-NEXT: new, delete, 5
  try {
    run(rethrows());
  } catch (int thrown) {
    std::printf("%d\n", thrown);
  }
  // PRINTS-NEXT: -6
  std::printf("%d\n", run(queues()));
  // PRINTS-NEXT: 7
  std::printf("%d\n", run(defers()));
  // PRINTS-NEXT: 8
  std::printf("%d\n", run(reenters()));
  // PRINTS-NEXT: 12
}
