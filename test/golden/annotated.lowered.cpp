// The annotated spelling, on the runtime: a generator, a member, async void and async main.
#include <mn/async.h>

#include <stdexcept>
#include <string>

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 4, "lowered by another version of movenext");

mn::Generator<int> squares(int n) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mn::Generator<int>, int>;
  struct machine {
    struct parameters { int n; } arguments;
    int i;
    mnx::yielded<promise_type, int> awaiter_1;  // yield(i * i)
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& n = m.arguments.n;
    auto& i = m.i;
    if (step.at) goto resume_1;
    for (i = 0; i < n; ++i) {
      // yield(i * i);
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) auto(i * i));
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step.resume()) return m.awaiter_1.end();
      }
      m.awaiter_1.await_resume();
    }
    step.flow_off();
  };
  return mnx::start<mn::Generator<int>, promise_type, machine>("squares", move_next, n);
MN_MACHINE_END }

class Greeter {
 public:
  mn::Task<std::string> greet(std::string name) { MN_MACHINE_BEGIN
    using promise_type = mnx::promise_for<mn::Task<std::string>, decltype(*this), std::string>;
    using operand_1_type = decltype(mn::yield_now());
    struct machine {
      struct parameters { std::string name; } arguments;
      mnx::awaited<promise_type, operand_1_type> awaiter_1;  // await(mn::yield_now())
      unsigned char state;
    };
    auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
      auto& name = m.arguments.name;
      if (step.at) goto resume_1;
      // Comments and blank lines stay where they were.

      // await(mn::yield_now());
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) operand_1_type(mn::yield_now()));
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step.resume()) return m.awaiter_1.end();
      }
      m.awaiter_1.await_resume();

      ++greeted_;  // So does this one.
      return promise.return_value("Hello, " + name);
    };
    return mnx::start_member<mn::Task<std::string>, promise_type, machine>("Greeter::greet",
        move_next, *this, std::move(name));
  MN_MACHINE_END }
  int greeted() const { return greeted_; }

 private:
  int greeted_ = 0;
};

mn::Task<int> recover() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mn::Task<int>>;
  using operand_1_type = decltype(mn::yield_now());
  struct machine {
    mnx::slot<std::exception_ptr> exception_1;
    mnx::awaited<promise_type, operand_1_type> awaiter_1;  // await(mn::yield_now())
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    try {
      if (step.at) std::rethrow_exception(m.exception_1.get());
      throw std::runtime_error("four");
    } catch (const std::exception& error) {
      auto&& locals = mnx::guard_from<1>(step, m.exception_1);
      if (step.at) goto resume_1;
      locals.add(::new (m.exception_1) std::exception_ptr(std::current_exception()));

      // await(mn::yield_now());
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) operand_1_type(mn::yield_now()));
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step.resume()) return m.awaiter_1.end();
      }
      m.awaiter_1.await_resume();
      return promise.return_value(int(std::string(error.what()).size()));
    }
  };
  return mnx::start<mn::Task<int>, promise_type, machine>("recover", move_next);
MN_MACHINE_END }

void set(int& flag) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mnx::async_void, int&>;
  struct machine {
    struct parameters { int& flag; } arguments;
    mnx::awaited<promise_type, mn::Task<int>, int> awaiter_1;  // await(mn::from_result(1))
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& flag = m.arguments.flag;
    if (step.at) goto resume_1;

    // flag = await(mn::from_result(1));
    m.awaiter_1.begin(promise, {
        ::new (m.awaiter_1.temp_1) int(1),
        ::new (m.awaiter_1) auto(mn::from_result(m.awaiter_1.temp_1.take()))});
    if (!m.awaiter_1.await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1, promise)) return;
    resume_1:
      if (!step.resume()) return m.awaiter_1.end();
    }
    flag = m.awaiter_1.await_resume();
    step.flow_off();
  };
  mnx::start<mnx::async_void, promise_type, machine>("set", move_next, flag);
MN_MACHINE_END }

int main() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mnx::main_task>;
  struct machine {
    int sum;
    int flag;
    mnx::slot<Greeter> greeter;
    mnx::slot<const std::string> greeting;
    bool right;
    bool condition_1;  // right
    union {  // One await at a time.
      mnx::awaited<promise_type, mn::Task<std::string>> awaiter_1;  // await(greeter.greet("you"))
      mnx::maybe<mnx::awaited<promise_type, mn::Task<int>>> awaiter_2;  // await(recover())
    };
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& sum = m.sum;
    auto& flag = m.flag;
    auto& greeter = m.greeter.get();
    auto& greeting = m.greeting.get();
    const auto& right = m.right;
    auto&& locals = mnx::guard_from<2>(step, m.greeting);
    switch (step.at) {
      case 1: goto resume_1;
      case 2: goto enter_1;
    }

    sum = 0;
    flag = 0;
    for (int square : squares(4)) sum += square;
    set(flag);
    ::new (m.greeter) Greeter;

    // const std::string greeting = await(greeter.greet("you"));
    m.awaiter_1.begin(promise, ::new (m.awaiter_1) auto(greeter.greet("you")));
    if (!m.awaiter_1.await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1, promise)) return;
    resume_1:
      if (!step.resume()) return m.awaiter_1.end();
    }
    locals.add(::new (m.greeting) const std::string(m.awaiter_1.await_resume()));
    m.right = sum == 14 && flag == 1 && greeting == "Hello, you" && greeter.greeted() == 1;

    // return right && await(recover()) == 4 ? 0 : 1;
  enter_1:
    {
      auto&& temporaries = mnx::guard_from<2>(step, m.awaiter_2);
      if (step.at) goto resume_2;
      m.condition_1 = right;
      m.awaiter_2.reset();
      temporaries.add();
      if (m.condition_1) {
        m.awaiter_2.made(m.awaiter_2.begin(promise, ::new (m.awaiter_2) auto(recover())));
        if (!m.awaiter_2->await_ready()) {
          m.state = 2;
          if (step.suspend(m.awaiter_2.get(), promise)) return;
        resume_2:
          if (!step.resume()) return;
        }
      }
      return promise.return_value(m.condition_1 && m.awaiter_2->await_resume() == 4 ? 0 : 1);
    }
  };
  return mnx::run_main(mnx::start<mnx::main_task, promise_type, machine>("main", move_next));
MN_MACHINE_END }
