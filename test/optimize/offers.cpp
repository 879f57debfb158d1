// Each case breaks one assumption behind a frame's place in its caller, which the optimiser must
// notice. The sanitizers see a frame that outlives its room.
// RUN: %says
// RUN: %run-all
#include "Inputs/generators.h"
#include <optional>

Task<> echo(int x) {
  co_await Pause();
  co_return x;
}

// An argument calls the same function, and keeps that task.
namespace arguments {
std::optional<Task<>> kept;
int keep(int x) { return kept.emplace(echo(x)), x + 1; }
struct Keeper {
  Keeper(int x) : value(keep(x)) {}
  int value;
};
Task<> unwrap(Keeper given) { co_return given.value; }
struct Copied {
  Copied() = default;
  Copied(const Copied &) { keep(7); }
};
Task<> copies(Copied) { co_return 8; }
Task<> defaulted(int x = keep(9)) { co_return x; }
int fail() { throw 0; }

// SAYS: [[@LINE+1]] await of 'echo': embedded, called directly, inlined{{$}}
Task<> scalar() { co_return co_await echo(keep(1)); }
// SAYS: [[@LINE+1]] await of 'unwrap': called directly; not embedded: making an argument may run unknown code{{$}}
Task<> converted() { co_return co_await unwrap(4); }
// SAYS: [[@LINE+1]] await of 'copies': called directly; not embedded: making an argument may run unknown code{{$}}
Task<> copied(Copied &original) { co_return co_await copies(original); }
// SAYS: [[@LINE+1]] await of 'defaulted': called directly; not embedded: making an argument may run unknown code{{$}}
Task<> by_default() { co_return co_await defaulted(); }
Task<> throwing() {
  try {
    // SAYS: [[@LINE+1]] await of 'echo': embedded{{.*}}{{$}}
    co_await echo(fail());
  } catch (int) {
  }
  co_return keep(11);
}
void show(Task<> task) {
  std::printf("%d ", run(std::move(task)));
  std::printf("%d, ", run(std::move(*kept)));
}
void test() {
  Copied original;
  show(scalar());
  show(converted());
  show(copied(original));
  show(by_default());
  show(throwing());
  std::puts("kept");
  // PRINTS: 2 1, 5 4, 8 7, 10 9, 12 11, kept
}
}  // namespace arguments

// A variable lets its task go.
namespace variables {
Task<> moved_away() {
  Task<> task = echo(1);
  arguments::kept.emplace(std::move(task));
  co_return 0;
}
Task<> captured() {
  Task<> task = echo(2);
  auto away = [&] { arguments::kept.emplace(std::move(task)); };
  if (away(), false) co_await std::move(task);
  co_return 0;
}
Task<> repeated() {
  Task<> task = echo(3);
  int sum = 0;
  // SAYS: [[@LINE+1]] await: not optimised: it is not the sole use of a known coroutine's result{{$}}
  for (int i = 0; i < 2; ++i) sum += co_await std::move(task);
  co_return sum;
}
Task<> jumped_to() {
  Task<> task = echo(4);
  int sum = 0;
again:
  sum += co_await static_cast<Task<> &&>(task);
  if (sum < 8) goto again;
  co_return sum;
}
void test() {
  arguments::show(moved_away());
  arguments::show(captured());
  std::printf("%d %d\n", run(repeated()), run(jumped_to()));
  // PRINTS-NEXT: 0 1, 0 2, 6 8
}
}  // namespace variables

// One instantiation awaits a function that is no coroutine, and another a library that keeps frames.
namespace instantiations {
struct Keeps : Usual {
  static inline Handle kept;
  static void drop(Handle h) { kept = h; }
};
// SAYS: [[@LINE+1]] await of a lambda: called directly if the callee allows; not embedded: another instantiation calls something else here{{$}}
template <class Function> Task<> either(Function function) { co_return co_await function(); }
template <class Policy> Task<Policy> leaf() { co_return 3; }
// SAYS: [[@LINE+1]] await of 'leaf': not optimised: its frame may outlive this use{{$}}
template <class Policy> Task<> both() { co_return co_await leaf<Policy>(); }
// SAYS: [[@LINE+1]] await of 'echo': called directly if the callee allows; not embedded: it is called in a pack expansion{{$}}
template <class... Numbers> Task<> each(Numbers... all) { co_return (0 + ... + co_await echo(all)); }
void test() {
  std::printf("%d ", run(either([]() -> Task<> { co_return 1; })));
  std::printf("%d ", run(either([] { return arguments::keep(5), echo(2); })));
  std::printf("%d ", run(std::move(*arguments::kept)));
  std::printf("%d ", run(both<Usual>()) + run(both<Keeps>()));
  Keeps::kept.destroy();
  std::printf("%d\n", run(each(3, 4)));
  // PRINTS-NEXT: 1 2 5 6 7
}
}  // namespace instantiations

// A generator is handed to a function, and outlives the call.
namespace handovers {
std::optional<Items<>> kept;
Items<> steals(Items<> source) {
  kept.emplace(std::move(source));
  co_yield 0;
}
Items<> relays(Items<> source) {
  for (int each : source) co_yield each;
}
[[gnu::noinline]] void by_the_body() {
  for (int each : steals(count(3))) std::printf("%d", each);
}
[[gnu::noinline]] void by_the_result() { kept.emplace(relays(count(4))); }

// The promise is given the parameter.
struct Grabs : Plainly {
  struct Base {
    Base() = default;
    Base(Items<> &source) { kept.emplace(std::move(source)); }
  };
};
Items<Grabs> grabbed(Items<>) { co_yield 0; }
[[gnu::noinline]] void by_the_promise() {
  for (int each : grabbed(count(2))) std::printf("%d", each);
}

// A move hides the frame elsewhere.
struct Hides : Plainly {
  static inline Handle hidden;
  template <class Own> static Own moved(Own &from) { return hidden = std::exchange(from, nullptr), Own(); }
};
Items<> ignores(Items<Hides>) { co_yield 9; }
[[gnu::noinline]] void by_the_move() {
  for (int each : ignores(count<Hides>(2))) std::printf("%d\n", each);
}
void test() {
  for (auto make : {by_the_body, by_the_result, by_the_promise}) {
    make();
    for (int each : *kept) std::printf("%d", each);
    std::printf(" ");
  }
  by_the_move();
  Hides::hidden.destroy();
  // PRINTS-NEXT: 0012 0123 001 9
}
}  // namespace handovers

// The library does something else before it resumes the frame, or resumes another.
namespace resumers {
[[gnu::weak]] void unseen(Handle frame) { frame.resume(); }
struct Skips : Plainly {
  template <class Own> static void advance(Own &frame) {
    unseen(frame);
    if (!frame.done()) frame.resume();
  }
};
struct Checks : Plainly {
  template <class Own> static void advance(Own &frame) {
    if (!frame.done()) frame.resume();
  }
};
struct Replaces : Plainly {
  template <class Own> static void begun(Own &frame) {
    Items<Replaces> other = count<Replaces>(2);
    std::swap(frame, other.own);
  }
};
Items<Replaces> sevens() { co_yield 7; }
ResumedBy<Skips> leaf() { co_return 5; }
// SAYS: [[@LINE+1]] await of 'leaf': embedded; not called directly: await_suspend may do more than start it{{$}}
ResumedBy<Skips> top() { co_return co_await leaf(); }
void test() {
  // SAYS: [[@LINE+1]] loop over 'count': embedded; not inlined: its iterator is more than a handle that resumes{{$}}
  for (int each : count<Skips>(5)) std::printf("%d", each);
  // The body finishes the frame, which the increment must still see.
  auto checked = count<Checks>(2);
  Handle frame = checked.own;
  for (int each : checked) std::printf(" %d ", each), frame.resume(), frame.resume();
  // SAYS: [[@LINE+1]] loop over 'sevens': {{.*}}not inlined: its iterator is more than a handle that resumes{{$}}
  for (int each : sevens()) std::printf("%d", each);
  std::printf(" %d\n", run(top()));
  // PRINTS-NEXT: 024 0 01 5
}
}  // namespace resumers

// The frame has more to end than its promise, or there is no frame.
namespace endings {
struct Ends {
  Ends() = default;
  Ends(Ends &&) noexcept : is_copy(true) {}
  ~Ends() { std::printf("%s", is_copy ? "copy, " : ""); }
  bool is_copy = false;
};
Task<> takes(Ends) { co_return 1; }
// SAYS: [[@LINE+1]] await of 'takes': embedded{{.*}}{{$}}
Task<> with_parameter() { co_return co_await takes(Ends()); }

struct Fails : Usual {
  struct Memory {
    static void *operator new(std::size_t) noexcept { return nullptr; }
    static void operator delete(void *) {}
    static Task<Fails> get_return_object_on_allocation_failure();
  };
};
Task<Fails> Fails::Memory::get_return_object_on_allocation_failure() { throw 6; }
Task<Fails> never() { co_return 0; }
Task<> without_memory() {
  int result = 0;
  try {
    co_await never();
  } catch (int thrown) {
    result = thrown;
  }
  co_return result + co_await echo(1);
}
void test() {
  std::printf("%d ", run(with_parameter()));
  std::printf("%d\n", run(without_memory()));
  // PRINTS-NEXT: copy, 1 7
}
}  // namespace endings

int main() {
  arguments::test();
  variables::test();
  instantiations::test();
  handovers::test();
  resumers::test();
  endings::test();
}
