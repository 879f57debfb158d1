// Declarations, arguments and libraries that a rewritten call, or a proof, might overlook.
// RUN: %run-all
// RUN: %movenext-cc --no-runtime %clangxx -std=c++23 -O2 %s -o %t && %t | FileCheck %s --check-prefix=PRINTS
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O2 -DNOT_LINKED -c %s -o %t.o
#include "Inputs/generators.h"
#include <csetjmp>
#include <tuple>

[[gnu::noinline]] int unseen(int x) {
  volatile char junk[2048];
  for (auto &byte : junk) byte = 77;
  return x;
}
template <class Range> int total(Range all) {
  int sum = 0;
  for (int x : all) sum += x;
  return sum;
}
Task<> echo(int x) {
  co_await Pause();
  co_return x;
}

// The variable's scope goes on after the statement that has the label.
Task<> labelled(int which) {
  switch (which) {
  case 0: co_return 0;
  default: Task<> later = echo(which); co_await Pause(); co_return unseen(0) + co_await std::move(later);
  }
}

namespace arguments {
struct [[gnu::packed]] Header {
  char tag = 0;
  int length = 3;
} header;
Header *received() { return unseen(0), &header; }
struct List {
  List &operator,(int more) { return size += unseen(more), *this; }
  int size;
} list{1};
Items<> listed(List &all) { co_yield all.size; }
Items<> operator|(Items<> all, int more) {
  for (int x : all) co_yield x + more;
}
// An argument that does not return may still let the program go on.
std::jmp_buf landing;
int positive(int x) {
  if (x < 0) std::longjmp(landing, 1);
  return x;
}
Task<> checked(int x) { return echo(positive(x)); }
[[gnu::noinline]] void drops(int x) { Task<> unused = checked(x); }
int after_jump() {
  if (!setjmp(landing)) drops(unseen(-1));
  Task<> (*volatile later)(int) = echo;
  return unseen(0), run(later(7));
}
template <class... Sizes> int folded(Sizes... sizes) {
  return total(count((1 + ... + unseen(sizes)))) + total((count(2) | ... | sizes));
}

// get() makes a generator that outlives the statement.
Items<> *kept;
struct Pair {
  template <std::size_t> int get() const { return kept = new Items<>(count(4)), 2; }
};
}  // namespace arguments
template <> struct std::tuple_size<arguments::Pair> : std::integral_constant<std::size_t, 1> {};
template <> struct std::tuple_element<0, arguments::Pair> { using type = int; };
namespace arguments {
struct Bound {
  Bound(Pair pair) {
    auto [first] = pair;
    end = first;
  }
  int end;
};
Items<> below(Bound bound) { co_yield bound.end; }
[[gnu::noinline]] int binds() { return total(below(Pair())) + total(count(1)); }

void test() {
  constexpr int few = 2, many = 5;
  auto uncaptured = [] { return total(count(unseen(0) ? few : many)); };
  auto sometimes = [](bool runs) { return runs ? total(count(3)) : 1; };
  static_assert(sometimes(false) == 1);
  std::printf("%d %d ", total(count(received()->length)), total(listed((list, 4))));
  std::printf("%d %d %d %d ", folded(2), folded(1, 2), uncaptured(), sometimes(true));
  int first = unseen(binds());
  std::printf("%d %d\n", first, total(std::move(*kept)));
  delete kept;
}
}  // namespace arguments

namespace declarations {
template <class T> struct Both { Items<> one(), two(); };
template <class T> Items<> Both<T>::one() { co_yield 1; }
template <class T> Items<> Both<T>::two() { co_yield 2; }
template <class T> Items<> elsewhere(T) { co_yield 4; }
extern template Items<> elsewhere(long);
#ifdef NOT_LINKED
void calls_elsewhere() { elsewhere(1L); }
#endif

int test() {
  Both<int> both;
  return total(both.one()) + total(both.two()) + total(elsewhere(1));
}
}  // namespace declarations

namespace libraries {
// The promise's alignment moves the frame's entries.
struct Wide : Plainly {
  struct alignas(16) Base {};
  template <class Own> static void begun(Own &own) { frame = own; }
  static inline Handle frame;
};
bool is_done_after_loop() {
  Items<Wide> all = count<Wide>(2);
  for (int x : all) unseen(x);
  return Wide::frame.done();
}

// The task's destructor may never return.
[[noreturn]] void give_up() noexcept { std::puts("gave up"), std::fflush(stdout), std::_Exit(0); }
struct Strict : Usual {
  template <class H> static void drop(H h) {
    if (h.promise().value < 0) give_up();
    h.destroy();
  }
};
Task<Strict> fails() { co_return co_await Pause(), -1; }
Task<> ignores() { co_return co_await fails(); }

// A list knows the promise by a member, and starts the task before its await does.
struct Listed : Usual {
  struct Memory {
    Memory() { newest = &link; }
    int link;
  };
  static inline int *newest;
};
Task<Listed> halves() {
  std::printf("first, ");
  co_await std::suspend_always();
  co_return std::printf("second, "), 2;
}
Task<> starts_early() {
  auto task = halves();
  auto *memory = reinterpret_cast<Listed::Memory *>(Listed::newest);
  Task<Listed>::Own::from_promise(*static_cast<Task<Listed>::promise_type *>(memory)).resume();
  co_return co_await std::move(task);
}

// begin() asks where its range is.
struct Placed {
  using Own = Items<>::Own;
  struct promise_type : Items<>::promise_type {
    Placed get_return_object() { return Placed(*this); }
  };
  explicit Placed(Items<>::promise_type &promise) : own(Own::from_promise(promise)) { place = this; }
  Placed(Placed &&) = delete;
  ~Placed() { own.destroy(); }
  Items<>::Iterator begin() {
    if (place != this) std::abort();
    own.resume();
    return {own};
  }
  Items<>::End end() { return {}; }
  static inline Placed *place;
  Own own;
};
Placed placed() { co_yield 8; }
int in_place() {
  for (int x : placed()) return x;
  return 0;
}

struct Jump : std::suspend_always {
  Handle await_suspend(Handle self) { return paused = self, to; }
  Handle to;
};
Jump operator co_await(Handle to) { return {{}, to}; }
Handle next_ready() { return std::noop_coroutine(); }
Task<> awaits_handle() { co_return co_await next_ready(), 5; }

#if __cpp_explicit_this_parameter
// return_value puts the caller off.
struct Routed : Task<> {
  struct promise_type : Task<>::promise_type {
    Routed get_return_object() { return {Task<>::promise_type::get_return_object()}; }
    void return_value(this promise_type &self, int x) {
      self.value = x;
      paused = std::exchange(self.next, std::noop_coroutine());
    }
    struct Last : std::suspend_always {
      Handle await_suspend(std::coroutine_handle<promise_type> h) noexcept { return h.promise().next; }
    };
    Last final_suspend() noexcept { return {}; }
  };
};
Routed routed() { co_return 6; }
#else
Task<> routed() { co_return 6; }
#endif
Task<> is_routed() { co_return co_await routed(); }

// The first step puts another generator in the range, and begin() then reads that.
Items<> *range, *other;
Items<> swaps() {
  std::swap(range->own, other->own);
  co_yield 100;
}
// The same for a temporary, which tells the body where it is.
struct Tells : Plainly {
  static inline void *own;
  template <class Own> static void begun(Own &frame) { own = &frame; }
};
Items<Tells> swaps_with(Items<Tells> &next) {
  std::swap(*static_cast<Items<Tells>::Own *>(Tells::own), next.own);
  co_yield 100;
}
int swapped_temporary() {
  Items<Tells> next = count<Tells>(4);
  int sum = 0;
  for (int x : swaps_with(next)) sum += x;
  return sum;
}
int first_step_changes(Items<> &all) {
  int sum = 0;
  for (int x : all) sum += x;
  return sum;
}
int swapped() {
  Items<> unshared = count(2), first = swaps(), second = count(4);
  range = &first, other = &second;
  return first_step_changes(unshared) * 10 + first_step_changes(*range);
}
}  // namespace libraries

int main() {
  std::printf("%d\n", run(labelled(4)));
  // PRINTS: 4
  arguments::test();
  // PRINTS-NEXT: 3 5 8 13 10 3 2 6
  std::printf("%d\n", arguments::after_jump());
  // PRINTS-NEXT: 7
  std::printf("%d\n", declarations::test());
  // PRINTS-NEXT: 7
  using namespace libraries;
  std::printf("%d %d %d %d\n", is_done_after_loop(), in_place(), run(awaits_handle()), run(is_routed()));
  // PRINTS-NEXT: 1 8 5 6
  std::printf("%d\n", run(starts_early()));
  // PRINTS-NEXT: first, second, 2
  std::printf("%d %d\n", swapped(), swapped_temporary());
  // PRINTS-NEXT: 16 6
  run(ignores());
  // PRINTS-NEXT: gave up
  return 1;
}
