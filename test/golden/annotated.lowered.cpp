// The annotated spelling, on the runtime: a generator, a member, async void and async main.
#include <mn/async.h>

#include <stdexcept>
#include <string>

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 3, "lowered by another version of movenext");

mn::Generator<int> squares(int n) {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mn::Generator<int>, int>;
  struct machine {
    struct parameters {
      int n;
    } arguments;
    int i;
    mnx::slot<int> temp_1;
    mnx::slot<std::suspend_always> awaiter_1;
    // 1: yield(i * i)
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& n = m.arguments.n;
    {
      auto& i = m.i;
      if (step.at) goto resume_1;
      i = 0;
      for (; i < n; ++i) {
        // yield(i * i);
        m.temp_1.holds(::new (m.temp_1) auto(i * i));
        m.awaiter_1.holds(::new (m.awaiter_1) auto(promise.yield_value(m.temp_1.take())));
        if (!m.awaiter_1->await_ready()) {
          m.state = 1;
          m.awaiter_1->await_suspend(mnx::handle(promise));
          return step.suspend();
        resume_1:
          if (!step.resume()) return;
        }
        m.awaiter_1->await_resume();
      }
    }
    step.flow_off();
  };
  return mnx::start<mn::Generator<int>, promise_type, machine>("squares", move_next, n);
  MN_MACHINE_END
}

class Greeter {
 public:
  mn::Task<std::string> greet(std::string name) {
    MN_MACHINE_BEGIN
    using promise_type = mnx::promise_for<mn::Task<std::string>, decltype(*this), std::string>;
    struct machine {
      struct parameters {
        std::string name;
      } arguments;
      mnx::slot<mn::detail::YieldAwaiter> awaiter_1;
      mnx::slot<mn::detail::Yield> temp_1;
      // 1: await(mn::yield_now())
      unsigned char state;
    };
    auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
      auto& name = m.arguments.name;
      if (step.at) goto resume_1;
      // Comments and blank lines stay where they were.

      // await(mn::yield_now());
      m.temp_1.holds(::new (m.temp_1) auto(mn::yield_now()));
      m.awaiter_1.holds(::new (m.awaiter_1) auto(promise.await_transform(m.temp_1.take())));
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        m.awaiter_1->await_suspend(mnx::handle(promise));
        return step.suspend();
      resume_1:
        if (!step.resume()) return;
      }
      m.awaiter_1->await_resume();

      ++greeted_;  // So does this one.
      return promise.return_value("Hello, " + name);
    };
    return mnx::start_member<mn::Task<std::string>, promise_type, machine>("Greeter::greet", move_next, *this, std::move(name));
    MN_MACHINE_END
  }
  int greeted() const { return greeted_; }

 private:
  int greeted_ = 0;
};

mn::Task<int> recover() {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mn::Task<int>>;
  struct machine {
    mnx::slot<std::exception_ptr> exception_1;
    mnx::slot<mn::detail::YieldAwaiter> awaiter_1;
    mnx::slot<mn::detail::Yield> temp_1;
    // 1: await(mn::yield_now())
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    try {
      if (step.at) std::rethrow_exception(m.exception_1.get());
      throw std::runtime_error("four");
    } catch (const std::exception& error) {
      auto&& locals = mnx::guard(step, m.exception_1);
      if (step.at) { locals.made = 1; goto resume_1; }
      locals.add(::new (m.exception_1) std::exception_ptr(std::current_exception()));

      // await(mn::yield_now());
      m.temp_1.holds(::new (m.temp_1) auto(mn::yield_now()));
      m.awaiter_1.holds(::new (m.awaiter_1) auto(promise.await_transform(m.temp_1.take())));
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        m.awaiter_1->await_suspend(mnx::handle(promise));
        return step.suspend();
      resume_1:
        if (!step.resume()) return;
      }
      m.awaiter_1->await_resume();
      return promise.return_value(int(std::string(error.what()).size()));
    }
  };
  return mnx::start<mn::Task<int>, promise_type, machine>("recover", move_next);
  MN_MACHINE_END
}

void set(int& flag) {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<::mn::detail::AsyncVoid, int&>;
  struct machine {
    struct parameters {
      int& flag;
    } arguments;
    mnx::slot<mn::Task<int>> temp_2;
    mnx::slot<mn::detail::TaskAwaiter<mn::Task<int>>> awaiter_1;
    mnx::slot<int> temp_1;
    // 1: await(mn::from_result(1))
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& flag = m.arguments.flag;

    // flag = await(mn::from_result(1));
    {
      auto&& temporaries = mnx::guard(step, m.awaiter_1, m.temp_2);
      if (step.at) { temporaries.made = 2; goto resume_1; }
      ::new (m.temp_1) int(1);
      temporaries.add(m.temp_2.holds(::new (m.temp_2) auto(mn::from_result(m.temp_1.take()))));
      temporaries.add(m.awaiter_1.holds(::new (m.awaiter_1) auto(promise.await_transform(m.temp_2.take()))));
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        if (m.awaiter_1->await_suspend(mnx::handle(promise))) return step.suspend();
      resume_1:
        if (!step.resume()) return;
      }
      flag = m.awaiter_1->await_resume();
    }
    step.flow_off();
  };
  mnx::start<::mn::detail::AsyncVoid, promise_type, machine>("set", move_next, flag);
  MN_MACHINE_END
}

int main() {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<::mn::Task<int>>;
  struct machine {
    union {  // Never alive together.
      mnx::slot<mn::Task<std::string>> temp_1;
      mnx::maybe<mnx::slot<mn::detail::TaskAwaiter<mn::Task<int>>>> awaiter_2;
    };
    union {  // Never alive together.
      mnx::slot<mn::detail::TaskAwaiter<mn::Task<std::string>>> awaiter_1;
      mnx::maybe<mnx::slot<mn::Task<int>>> temp_2;
    };
    mnx::slot<const std::string> greeting;
    int sum;
    int flag;
    mnx::slot<Greeter> greeter;
    bool right;
    bool condition_1;
    // 1: await(greeter.greet("you"))
    // 2: await(recover())
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& sum = m.sum;
    auto& flag = m.flag;
    auto& greeter = m.greeter.get();
    auto& greeting = m.greeting.get();
    const auto& right = m.right;
    auto&& locals = mnx::guard(step, m.greeting);
    switch (step.at) {
      case 1: goto enter_1;
      case 2: locals.made = 1; goto enter_2;
    }

    sum = 0;
    flag = 0;
    for (int square : squares(4)) sum += square;
    set(flag);
    ::new (m.greeter) Greeter;

    // const std::string greeting = await(greeter.greet("you"));
  enter_1:
    {
      auto&& temporaries = mnx::guard(step, m.awaiter_1, m.temp_1);
      if (step.at) { temporaries.made = 2; goto resume_1; }
      temporaries.add(m.temp_1.holds(::new (m.temp_1) auto(greeter.greet("you"))));
      temporaries.add(m.awaiter_1.holds(::new (m.awaiter_1) auto(promise.await_transform(m.temp_1.take()))));
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        if (m.awaiter_1->await_suspend(mnx::handle(promise))) return step.suspend();
      resume_1:
        if (!step.resume()) return;
      }
      locals.add(::new (m.greeting) const std::string(m.awaiter_1->await_resume()));
    }
    m.right = sum == 14 && flag == 1 && greeting == "Hello, you" && greeter.greeted() == 1;

    // return right && await(recover()) == 4 ? 0 : 1;
  enter_2:
    {
      auto&& temporaries_2 = mnx::guard(step, m.awaiter_2, m.temp_2);
      if (step.at) { temporaries_2.made = 2; goto resume_2; }
      m.condition_1 = right;
      m.temp_2.reset();
      temporaries_2.add();
      m.awaiter_2.reset();
      temporaries_2.add();
      if (m.condition_1) {
        m.temp_2.made(m.temp_2.holds(::new (m.temp_2) auto(recover())));
        m.awaiter_2.made(m.awaiter_2.holds(::new (m.awaiter_2) auto(promise.await_transform(m.temp_2.take()))));
        if (!m.awaiter_2->await_ready()) {
          m.state = 2;
          if (m.awaiter_2->await_suspend(mnx::handle(promise))) return step.suspend();
        resume_2:
          if (!step.resume()) return;
        }
      }
      return promise.return_value(m.condition_1 && m.awaiter_2->await_resume() == 4 ? 0 : 1);
    }
  };
  return ::mn::detail::run_main(mnx::start<::mn::Task<int>, promise_type, machine>("main", move_next));
  MN_MACHINE_END
}
