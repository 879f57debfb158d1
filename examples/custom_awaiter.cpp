// An awaiter of your own, around an API that calls back.
#include <mn/async.h>

#include <coroutine>
#include <iostream>
#include <string>
#include <thread>
#include <utility>

// The API: it calls `done` later, on a thread of its own.
void lookup_name(int id, void (*done)(void* user_data, const char* name), void* user_data) {
  std::thread([=] { done(user_data, id == 1 ? "Ada" : nullptr); }).detach();
}

class NameOf {
 public:
  explicit NameOf(int id) : id_(id) {}

  bool await_ready() const { return false; }

  void await_suspend(std::coroutine_handle<> function) {
    function_ = function;
    context_ = mn::SynchronizationContext::current();
    lookup_name(id_, on_done, this);  // From here on, the function may be running again.
  }

  std::string await_resume() {
    if (name_.empty()) throw std::out_of_range("no user " + std::to_string(id_));
    return std::move(name_);
  }

 private:
  // An awaiter decides where its function resumes. This one does as a Task would.
  static void on_done(void* user_data, const char* name) {
    auto& self = *static_cast<NameOf*>(user_data);
    if (name) self.name_ = name;
    if (const auto context = std::move(self.context_)) {
      context->post(self.function_);
    } else {
      self.function_.resume();
    }
  }

  int id_;
  std::string name_;
  std::coroutine_handle<> function_;
  std::shared_ptr<mn::SynchronizationContext> context_;
};

MN_ASYNC mn::Task<> greet(int id) {
  try {
    const std::string name = await(NameOf(id));
    std::cout << "hello, " << name << '\n';
  } catch (const std::out_of_range& error) {
    std::cout << error.what() << '\n';
  }
}

int main() {
  mn::EventLoop loop;
  loop.run([] { return greet(1); });
  loop.run([] { return greet(2); });
}
