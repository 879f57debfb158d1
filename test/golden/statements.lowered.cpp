// A suspension in each kind of statement.
#include <job.h>

#include <utility>

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 4, "lowered by another version of movenext");

Job loops() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  using step_range_type = decltype((mnx::list(mnx::ref<mnx::array<const int, 2>>())));
  using step_it_type = decltype(mnx::ref<step_range_type>().begin());
  using step_end_type = decltype(mnx::ref<step_range_type>().end());
  struct machine {
    int sum;
    mnx::slot<step_it_type> step_it;
    mnx::slot<step_end_type> step_end;
    int step;
    mnx::slot<mnx::array<const int, 2>> temp_1;  // {10, 20}
    mnx::slot<step_range_type> step_range;
    union {  // One await at a time.
      mnx::awaitable<Next> awaiter_1;  // co_await Next{sum}
      mnx::awaitable<Next> awaiter_2;  // co_await Next{step}
    };
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step_2) {
    auto& sum = m.sum;
    auto& step_it = m.step_it.get();
    auto& step_end = m.step_end.get();
    auto& step = m.step;
    switch (step_2.at) {
      case 1: goto resume_1;
      case 2: goto enter_1;
    }

    sum = 0;

    // while (co_await Next{sum} < 3)
    for (;;) {
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{sum});
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step_2.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step_2.resume()) return m.awaiter_1.end();
      }
      if (!(m.awaiter_1.await_resume() < 3)) break;
      ++sum;
    }

    // for (int step : {10, 20})
  enter_1:
    {
      auto&& locals = mnx::guard_from<2>(step_2, m.step_range);
      if (step_2.at) goto resume_2;
      ::new (m.temp_1) mnx::box<mnx::array<const int, 2>>{{10, 20}};
      locals.add(::new (m.step_range) mnx::box<step_range_type>{mnx::list(m.temp_1.get())});
      ::new (m.step_it) step_it_type(m.step_range.get().begin());
      ::new (m.step_end) step_end_type(m.step_range.get().end());
      for (; step_it != step_end; ++step_it) {
        step = *step_it;
        if (step == 10) continue;

        // sum += co_await Next{step};
        m.awaiter_2.begin(promise, ::new (m.awaiter_2) Next{step});
        if (!m.awaiter_2.await_ready()) {
          m.state = 2;
          if (step_2.suspend(m.awaiter_2, promise)) return;
        resume_2:
          if (!step_2.resume()) return m.awaiter_2.end();
        }
        sum += m.awaiter_2.await_resume();
      }
    }
    return promise.return_value(std::move(sum));
  };
  return mnx::start<Job, promise_type, machine>("loops", move_next);
MN_MACHINE_END }

Job choices(int which) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job, int>;
  struct machine {
    struct parameters { int which; } arguments;
    mnx::slot<Held> held;
    union {  // One await at a time.
      mnx::awaitable<Next> awaiter_1;  // co_await Next{0}
      mnx::awaitable<Next> awaiter_2;  // co_await Next{Held::alive}
    };
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& which = m.arguments.which;
    auto& held = m.held.get();
    {
      auto&& locals = mnx::guard_from<1>(step, m.held);
      switch (step.at) {
        case 1: goto resume_1;
        case 2: goto resume_2;
      }

      locals.add(::new (m.held) Held(which));
      switch (held.value) {
      case 0:

        // co_await Next{0};
        m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{0});
        if (!m.awaiter_1.await_ready()) {
          m.state = 1;
          if (step.suspend(m.awaiter_1, promise)) return;
        resume_1:
          if (!step.resume()) return m.awaiter_1.end();
        }
        m.awaiter_1.await_resume();
        [[fallthrough]];
      case 1:

        // co_return co_await Next{Held::alive};
        m.awaiter_2.begin(promise, ::new (m.awaiter_2) Next{Held::alive});
        if (!m.awaiter_2.await_ready()) {
          m.state = 2;
          if (step.suspend(m.awaiter_2, promise)) return;
        resume_2:
          if (!step.resume()) return m.awaiter_2.end();
        }
        return promise.return_value(m.awaiter_2.await_resume());
      }
    }
    return promise.return_value(-1);
  };
  return mnx::start<Job, promise_type, machine>("choices", move_next, which);
MN_MACHINE_END }

Job jumps() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    int rounds;
    mnx::slot<Held> held;
    mnx::slot<std::pair<int, int>> whole;
    union {  // One await at a time.
      mnx::awaitable<Next> awaiter_1;  // co_await Next{++rounds}
      mnx::awaitable<Next> awaiter_2;  // co_await Next{0}
    };
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& rounds = m.rounds;
    auto& held = m.held.get();
    if (step.at) goto enter_1;
    rounds = 0;
  again:
  enter_1:
    auto&& locals = mnx::guard_from<1>(step, m.held);
    switch (step.at) {
      case 1: goto resume_1;
      case 2: goto enter_2;
    }

    locals.add(::new (m.held) Held(rounds));

    // if (co_await Next{++rounds} < 3)
    m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{++rounds});
    if (!m.awaiter_1.await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1, promise)) return;
    resume_1:
      if (!step.resume()) return m.awaiter_1.end();
    }
    if (m.awaiter_1.await_resume() < 3) {
      goto again;
    }
    m.whole.holds(::new (m.whole) auto(std::pair(rounds, Held::alive)));
  enter_2:
    auto& [count, alive] = m.whole.get();
    if (step.at) goto resume_2;

    // co_await Next{0};
    m.awaiter_2.begin(promise, ::new (m.awaiter_2) Next{0});
    if (!m.awaiter_2.await_ready()) {
      m.state = 2;
      if (step.suspend(m.awaiter_2, promise)) return;
    resume_2:
      if (!step.resume()) return m.awaiter_2.end();
    }
    m.awaiter_2.await_resume();
    return promise.return_value(10 * count + alive);
  };
  return mnx::start<Job, promise_type, machine>("jumps", move_next);
MN_MACHINE_END }

Job catches() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    mnx::awaitable<Next> awaiter_1;  // co_await Next{7}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    try {
      if (step.at) goto resume_1;

      // Held held(co_await Next{7});
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{7});
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step.resume()) return m.awaiter_1.end();
      }
      Held held(m.awaiter_1.await_resume());
      throw held.value;
    } catch (int thrown) {
      return promise.return_value(thrown + Held::alive);
    }
  };
  return mnx::start<Job, promise_type, machine>("catches", move_next);
MN_MACHINE_END }

int main() {
  return !(loops().run() == 23 && choices(0).run() == 1 && jumps().run() == 31 &&
           catches().run() == 7 && Held::alive == 0);
}
