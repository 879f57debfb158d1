// What a release build compiles: callees in their caller's frame, and a generator inside its loop.
#include <mn/generator.h>

#include <coroutine>
#include <exception>

// A task that starts when it is awaited.
struct Task {
  struct promise_type {
    struct Final : std::suspend_always {
      auto await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().next;
      }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { std::terminate(); }

    int value = 0;
    std::coroutine_handle<> next = std::noop_coroutine();
  };
  ~Task() { frame.destroy(); }
  bool await_ready() { return false; }
  auto await_suspend(std::coroutine_handle<> next) { return frame.promise().next = next, frame; }
  int await_resume() { return frame.promise().value; }

  std::coroutine_handle<promise_type> frame;
};

std::coroutine_handle<> paused;
struct Pause : std::suspend_always {
  void await_suspend(std::coroutine_handle<> self) { paused = self; }
};

mn::Generator<int> up_to(int end) {
  for (int number = 0; number < end; ++number) co_yield number;
}

Task twice(int number) { co_return 2 * number; }

Task later(int number) {
  co_await Pause();
  co_return number;
}

Task total(int count) {
  int sum = 0;
  for (int number : up_to(count)) {
    sum += co_await twice(number);
    sum += co_await later(number);
  }
  co_return sum;
}

int main() {
  Task task = total(4);
  for (paused = task.frame; !task.frame.done();) paused.resume();
  return task.await_resume() - 18;
}
