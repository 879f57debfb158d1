// The annotated spelling, on the runtime: a generator, a member, async void and async main.
#include <mn/async.h>

#include <stdexcept>
#include <string>

MN_ASYNC mn::Generator<int> squares(int n) {
  for (int i = 0; i < n; ++i) yield(i * i);
}

class Greeter {
 public:
  MN_ASYNC mn::Task<std::string> greet(std::string name) {
    // Comments and blank lines stay where they were.
    await(mn::yield_now());

    ++greeted_;  // So does this one.
    return "Hello, " + name;
  }
  int greeted() const { return greeted_; }

 private:
  int greeted_ = 0;
};

MN_ASYNC mn::Task<int> recover() {
  try {
    throw std::runtime_error("four");
  } catch (const std::exception& error) {
    await(mn::yield_now());
    return int(std::string(error.what()).size());
  }
}

MN_ASYNC void set(int& flag) { flag = await(mn::from_result(1)); }

MN_ASYNC int main() {
  int sum = 0, flag = 0;
  for (int square : squares(4)) sum += square;
  set(flag);
  Greeter greeter;
  const std::string greeting = await(greeter.greet("you"));
  const bool right = sum == 14 && flag == 1 && greeting == "Hello, you" && greeter.greeted() == 1;
  return right && await(recover()) == 4 ? 0 : 1;
}
