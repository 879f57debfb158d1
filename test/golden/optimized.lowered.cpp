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

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 4, "lowered by another version of movenext");

MN_HEAD_BEGIN mn::Generator<int> __attribute__((__always_inline__)) up_to(int end) {
  MN_HEAD_END MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<mn::Generator<int>, int>;
  struct machine_2fab01ae : mnx::tuned<mnx::pooled | mnx::no_transfers | mnx::takes_offers> {
    struct parameters { int end; } arguments;
    int number;
    mnx::yielded<promise_type, int&> awaiter_1;  // co_yield number
    unsigned char state;
  };
  auto move_next = [&](machine_2fab01ae& m, promise_type& promise,
      mnx::step& step) MN_INLINE_LAMBDA {
    auto& end = m.arguments.end;
    auto& number = m.number;
    if (step.at) goto resume_1;
    for (number = 0; number < end; ++number) {
      // co_yield number;
      m.awaiter_1.begin(promise, number);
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
  return mnx::start<mn::Generator<int>, promise_type, machine_2fab01ae>("up_to", move_next, end);
MN_MACHINE_END }

MN_HEAD_BEGIN Task __attribute__((__always_inline__)) twice(int number) {
  MN_HEAD_END MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Task, int>;
  struct machine_19bdca90 :
      mnx::tuned<mnx::pooled | mnx::quiet_end | mnx::copied | mnx::takes_offers> {
    struct parameters { int number; } arguments;
    unsigned char state;
  };
  auto move_next = [&](machine_19bdca90& m, promise_type& promise,
      mnx::step& step) MN_INLINE_LAMBDA {
    auto& number = m.arguments.number;
    return promise.return_value(2 * number);
  };
  return mnx::start<Task, promise_type, machine_19bdca90>("twice", move_next, number);
MN_MACHINE_END }

MN_HEAD_BEGIN Task __attribute__((__always_inline__)) later(int number) {
  MN_HEAD_END MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Task, int>;
  struct machine_7afb8c2f :
      mnx::tuned<mnx::pooled | mnx::quiet_end | mnx::copied | mnx::takes_offers> {
    struct parameters { int number; } arguments;
    mnx::awaitable<Pause> awaiter_1;  // co_await Pause()
    unsigned char state;
  };
  auto move_next = [&](machine_7afb8c2f& m, promise_type& promise,
      mnx::step& step) MN_INLINE_LAMBDA {
    auto& number = m.arguments.number;
    if (step.at) goto resume_1;

    // co_await Pause();
    m.awaiter_1.begin(promise, ::new (static_cast<void*>(m.awaiter_1.operand.bytes)) Pause());
    if (!m.awaiter_1.await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1, promise)) return;
    resume_1:
      if (!step.resume()) return m.awaiter_1.end();
    }
    m.awaiter_1.await_resume();
    return promise.return_value(std::move(number));
  };
  return mnx::start<Task, promise_type, machine_7afb8c2f>("later", move_next, number);
MN_MACHINE_END }

Task total(int count) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Task, int>;
  using number_it_type = decltype(mnx::ref<mn::Generator<int>>().begin());
  using number_end_type = decltype(mnx::ref<mn::Generator<int>>().end());
  struct machine_61fb1e20 : mnx::tuned<mnx::pooled | mnx::quiet_end> {
    struct parameters { int count; } arguments;
    mnx::room<56, 8> room_1;
    mnx::slot<mn::Generator<int>> number_range;
    mnx::slot<number_it_type> number_it;
    mnx::slot<number_end_type> number_end;
    mnx::awaitable<mnx::housed<Task, mnx::room<48, 8>>> awaiter_2;  // co_await later(number)
    int sum;
    int number;
    unsigned char state;
  };
  auto move_next = [&](machine_61fb1e20& m, promise_type& promise,
      mnx::step& step) MN_INLINE_LAMBDA {
    mnx::awaitable<mnx::housed<Task, mnx::room<48, 8>>> awaiter_1;
    mnx::callee callee_1;
    mnx::callee callee_2;
    auto& count = m.arguments.count;
    auto& sum = m.sum;
    auto& number_it = m.number_it.get();
    auto& number_end = m.number_end.get();
    auto& number = m.number;
    if (step.at) goto enter_1;
    sum = 0;

    // for (int number : up_to(count))
  enter_1:
    {
      auto&& locals = mnx::guard_from<1>(step, m.number_range);
      if (step.at) goto resume_2;
      locals.add(m.number_range.holds(::new (static_cast<void*>(m.number_range.bytes)) auto(
          (static_cast<void>(mnx::offer(m.room_1)), up_to(count)))));
      ::new (static_cast<void*>(m.number_it.bytes)) number_it_type(m.number_range.get().begin());
      ::new (static_cast<void*>(m.number_end.bytes)) number_end_type(m.number_range.get().end());
      for (; number_it != number_end; ++number_it) {
        number = *number_it;

        // sum += co_await twice(number);
        awaiter_1.begin(promise, ::new (static_cast<void*>(awaiter_1.operand.bytes)) auto(
            (static_cast<void>(mnx::offer(awaiter_1.room, &callee_1, true)), twice(number))));
        if (!awaiter_1.await_ready()) callee_1.run(mnx::hand_over(awaiter_1, promise), step);
        sum += awaiter_1.await_resume();

        // sum += co_await later(number);
        m.awaiter_2.begin(promise, ::new (static_cast<void*>(m.awaiter_2.operand.bytes)) auto(
            (static_cast<void>(mnx::offer(m.awaiter_2.room, &callee_2, true)), later(number))));
        if (!m.awaiter_2.await_ready()) {
          m.state = 2;
          if (mnx::waits_for(callee_2.run(mnx::hand_over(m.awaiter_2, promise), step), step,
              promise, m.state, 2)) return;
        resume_2:
          if (!step.resume()) return m.awaiter_2.end();
        }
        sum += m.awaiter_2.await_resume();
      }
    }
    return promise.return_value(std::move(sum));
  };
  return mnx::start<Task, promise_type, machine_61fb1e20>("total", move_next, count);
MN_MACHINE_END }

int main() {
  Task task = total(4);
  for (paused = task.frame; !task.frame.done();) paused.resume();
  return task.await_resume() - 18;
}
