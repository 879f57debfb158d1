// What the optimiser does to a range-for over a generator.
// RUN: %says
// RUN: %run-all
// RUN: %movenext-cc --no-runtime %cxx -std=c++17 -O1 -c %s -o %t.o
#include "Inputs/tasks.h"

template <bool Leaks = false> struct Numbers {
  struct promise_type {
    Numbers get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int next) { return value = next, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() { throw; }
    int value;
  };
  struct End {};
  struct iterator {
    int &operator*() const { return frame.promise().value; }
    friend bool operator!=(const iterator &it, End) { return !it.frame.done(); }
    void operator++() { pull(); }
    void pull() { frame.resume(); }
    std::coroutine_handle<promise_type> frame;
  };

  Numbers(std::coroutine_handle<promise_type> frame) : own(frame) {}
  Numbers(Numbers &&other) : own(std::exchange(other.own, nullptr)) {}
  ~Numbers() {
    if (own) own.destroy();
  }
  [[nodiscard]] iterator begin() {
    iterator first{own};
    if (Leaks) paused = std::exchange(own, nullptr);
    ++first;
    return first;
  }
  End end() { return {}; }

  std::coroutine_handle<promise_type> own;
};

static Numbers<> up_to(int end) {
  Noisy local("up_to");
  for (int i = 0; i < end; ++i) {
    if (i == 5) throw i;
    co_yield i;
  }
}

int sum(int end, int stop) {
  int total = 0;
  // SAYS: [[@LINE+1]] loop over 'up_to': embedded, inlined{{$}}
  for (int x : up_to(end)) {
    if (x == stop) break;
    total += x;
  }
  return total;
}

Numbers<> squares(int end) {
  // SAYS: [[@LINE+1]] loop over 'up_to': embedded, inlined{{$}}
  for (int x : up_to(end)) co_yield x * x;
}

template <class T>
Numbers<> plus(Numbers<> source, T offset) {
  // SAYS: [[@LINE+1]] loop over 'squares': embedded, inlined{{$}}
  for (int x : source) co_yield x + offset;
}

// The loop guesses at `plus`, which is wrong for the second caller.
void print(Numbers<> source) {
  // SAYS: [[@LINE+1]] loop over 'plus': embedded, inlined{{$}}
  for (int x : source) std::printf("%d, ", x);
}
void print_guessed() { print(plus(squares(3), 10)); }

Numbers<> tree(int depth) {
  if (depth == 0) co_return;
  // SAYS: [[@LINE+1]] loop over 'tree': not optimised: it is recursive{{$}}
  for (int x : tree(depth - 1)) co_yield x;
  co_yield depth;
}

Numbers<true> leaked() {
  Noisy local("leaked");
  co_yield 1;
}
int first_leaked() {
  // SAYS: [[@LINE+1]] loop over 'leaked': inlined; not embedded: its frame may outlive this use{{$}}
  for (int x : leaked()) return x;
  return 0;
}

int main() {
  std::printf("%d\n", sum(4, -1));
  // PRINTS: end up_to, 6
  std::printf("%d\n", sum(4, 3));
  // PRINTS-NEXT: end up_to, 3
  try {
    sum(9, -1);
  } catch (int thrown) {
    std::printf("threw %d\n", thrown);
  }
  // PRINTS-NEXT: end up_to, threw 5
  print_guessed();
  print(tree(3));
  std::puts("printed");
  // PRINTS-NEXT: 10, 11, 14, end up_to, 1, 2, 3, printed
  std::printf("%d, ", first_leaked());
  paused.destroy();
  std::puts("destroyed");
  // PRINTS-NEXT: 1, end leaked, destroyed
}
