// A generator of tasks, passed straight to when_all, and the trap of a shared loop variable.
#include <mn/async.h>

#include <iostream>
#include <memory>
#include <vector>

constexpr int count = 5;

// The trap. Every task shares one variable, and reads it whenever it gets to run: here, after the
// loop has ended. C# has this bug as it stands. In C++, `[&i]` would be worse still: a data race on
// a local that may be gone.
MN_ASYNC mn::Generator<mn::Task<int>> squares_sharing_the_variable() {
  const mn::TaskCompletionSource<> loop_ended;
  const mn::SharedTask<> late = loop_ended.task().share();
  for (const auto i = std::make_shared<int>(0); *i < count; ++*i) {
    yield(mn::run([i, late] {
      late.wait();
      return *i * *i;
    }));
  }
  loop_ended.set_result();
}

// The cure: each task captures a copy.
MN_ASYNC mn::Generator<mn::Task<int>> squares() {
  for (int i = 0; i < count; ++i) yield(mn::run([i] { return i * i; }));
}

void print(const char* label, const std::vector<int>& values) {
  std::cout << label;
  for (const int value : values) std::cout << ' ' << value;
  std::cout << '\n';
}

MN_ASYNC int main() {
  print("shared:", await(mn::when_all(squares_sharing_the_variable())));
  print("copied:", await(mn::when_all(squares())));
  return 0;
}
