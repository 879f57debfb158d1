// What an async function costs when it has no need to suspend, beside a plain function and a
// machine written by hand. None of the three is inlined. One operation: one call, and its result.
#include <mn/async.h>

#include "measure.h"

#ifdef __clang__
#define OUT_OF_LINE [[gnu::noinline]]
#else
#define OUT_OF_LINE [[gnu::noipa]]
#endif

constexpr std::uint32_t calls = 10000;

int answer = 42;
mn::SharedTask<int> done = mn::from_result(answer).share();

OUT_OF_LINE mn::Task<int> plain() { return mn::from_result(answer); }

OUT_OF_LINE MN_ASYNC mn::Task<int> lowered() { return await(done); }

// As the C# compiler would write it: the machine starts on the stack, and moves only if it waits.
struct Machine {
  int state = 0;
  const mn::SharedTask<int>* awaited = nullptr;

  mn::Task<int> move_next() {
    try {
      if (state == 0) {
        awaited = &done;
        if (!awaited->is_completed()) return suspend();
      }
      return mn::from_result(awaited->await_resume());
    } catch (...) {
      return mn::from_exception<int>(std::current_exception());
    }
  }

  [[gnu::noinline]] mn::Task<int> suspend() const {
    return awaited->then([moved = Machine{1, awaited}](const mn::SharedTask<int>&) mutable {
      return moved.move_next();
    });
  }
};

OUT_OF_LINE mn::Task<int> by_hand() { return Machine().move_next(); }

template <mn::Task<int> (*Function)()>
int measure(const char* name) {
  static_cast<void>(Function().get());  // Warm.
  return bench::run(name, calls, [] {
    std::uint32_t hash = 1;
    for (std::uint32_t i = 0; i < calls; ++i) hash = bench::mix(hash, Function().get());
    return hash;
  });
}

int main() {
  if (measure<plain>("from_result") || measure<lowered>("async") || measure<by_hand>("by_hand"))
    return EXIT_FAILURE;
  // From the first value on, each call counts itself.
  const mn::AsyncLocal<int> local;
  local.set(1);
  return measure<lowered>("async_local");
}
