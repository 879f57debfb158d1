// The program of docs/tour.md. Its argument is the number of items to add up.
#include <mn/async.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>

mn::Task<int> price(int item);

MN_ASYNC mn::Task<int> total(int items) {
  int sum = 0;
  for (int item = 1; item <= items; ++item) {
    sum += await(price(item));
  }
  return sum;
}

mn::TaskCompletionSource<int> reply;

void say(const char* what, int number) {
  static const auto first = std::this_thread::get_id();
  const char* thread = std::this_thread::get_id() == first ? "loop" : "network";
  std::printf("%-8s %s %d\n", thread, what, number);
}

// Two prices are in a cache, the third comes over the network, and there is no fourth.
mn::Task<int> price(int item) {
  say("asking for item", item);
  if (item <= 2) return mn::from_result(10 * item);
  if (item == 3) return reply.task();
  return mn::from_exception<int>(std::make_exception_ptr(std::runtime_error("no such item")));
}

int main(int argc, char** argv) try {
  const int sum = mn::EventLoop().run([items = argc > 1 ? std::atoi(argv[1]) : 3] {
    mn::Task<int> task = total(items);
    say(task.is_completed() ? "finished task from total" : "pending task from total", items);
    if (!task.is_completed()) {
      std::thread([] {
        say("answering", 30);
        reply.set_result(30);
      }).join();
    }
    return task;
  });
  say("the sum is", sum);
} catch (const std::runtime_error& error) {
  std::printf("get() threw: %s\n", error.what());
}
