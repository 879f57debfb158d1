// A suspension in each kind of statement.
#include <job.h>

#include <utility>

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 3, "lowered by another version of movenext");

Job loops() {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  using temp_2_type = decltype((mnx::list(mnx::ref<mnx::array<const int, 2>>())));
  using iterator_1_type = std::decay_t<decltype(mnx::ref<temp_2_type>().begin())>;
  using end_1_type = std::decay_t<decltype(mnx::ref<temp_2_type>().end())>;
  struct machine {
    mnx::slot<temp_2_type> temp_2;
    mnx::slot<iterator_1_type> iterator_1;
    mnx::slot<end_1_type> end_1;
    int sum;
    union {  // Never alive together.
      mnx::slot<Next> awaiter_1;
      mnx::slot<mnx::array<const int, 2>> temp_1;
    };
    int step;
    mnx::slot<Next> awaiter_2;
    // 1: co_await Next{sum}
    // 2: co_await Next{step}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step_2) {
    auto& sum = m.sum;
    switch (step_2.at) {
      case 1: goto resume_1;
      case 2: goto enter_1;
    }

    sum = 0;

    // while (co_await Next{sum} < 3)
    for (;;) {
      ::new (m.awaiter_1) Next{sum};
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        m.awaiter_1->await_suspend(mnx::handle(promise));
        return step_2.suspend();
      resume_1:
        if (!step_2.resume()) return;
      }
      if (!static_cast<bool>(m.awaiter_1->await_resume() < 3)) break;
      ++sum;
    }

    // for (int step : {10, 20})
  enter_1:
    {
      auto&& locals = mnx::guard(step_2, m.temp_2);
      if (step_2.at) { locals.made = 1; goto enter_2; }
      ::new (m.temp_1) mnx::box<mnx::array<const int, 2>>{{10, 20}};
      locals.add(::new (m.temp_2) mnx::box<temp_2_type>{mnx::list(m.temp_1.get())});
      ::new (m.iterator_1) iterator_1_type(m.temp_2.get().begin());
      ::new (m.end_1) end_1_type(m.temp_2.get().end());
      for (; m.iterator_1.get() != m.end_1.get(); ++m.iterator_1.get()) {
      enter_2:
        auto& step = m.step;
        if (step_2.at) goto resume_2;
        step = *m.iterator_1.get();
        if (step == 10) continue;

        // sum += co_await Next{step};
        ::new (m.awaiter_2) Next{step};
        if (!m.awaiter_2->await_ready()) {
          m.state = 2;
          m.awaiter_2->await_suspend(mnx::handle(promise));
          return step_2.suspend();
        resume_2:
          if (!step_2.resume()) return;
        }
        sum += m.awaiter_2->await_resume();
      }
    }
    return promise.return_value(std::move(sum));
  };
  return mnx::start<Job, promise_type, machine>("loops", move_next);
  MN_MACHINE_END
}

Job choices(int which) {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job, int>;
  struct machine {
    struct parameters {
      int which;
    } arguments;
    mnx::slot<Held> held;
    union {  // Never alive together.
      mnx::slot<Next> awaiter_1;
      mnx::slot<Next> awaiter_2;
    };
    // 1: co_await Next{0}
    // 2: co_await Next{Held::alive}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& which = m.arguments.which;
    {
      auto& held = m.held.get();
      auto&& locals = mnx::guard(step, m.held);
      switch (step.at) {
        case 1: locals.made = 1; goto resume_1;
        case 2: locals.made = 1; goto resume_2;
      }

      locals.add(::new (m.held) Held(which));
      switch (held.value) {
      case 0:

        // co_await Next{0};
        ::new (m.awaiter_1) Next{0};
        if (!m.awaiter_1->await_ready()) {
          m.state = 1;
          m.awaiter_1->await_suspend(mnx::handle(promise));
          return step.suspend();
        resume_1:
          if (!step.resume()) return;
        }
        static_cast<void>(m.awaiter_1->await_resume());
        [[fallthrough]];
      case 1:

        // co_return co_await Next{Held::alive};
        ::new (m.awaiter_2) Next{Held::alive};
        if (!m.awaiter_2->await_ready()) {
          m.state = 2;
          m.awaiter_2->await_suspend(mnx::handle(promise));
          return step.suspend();
        resume_2:
          if (!step.resume()) return;
        }
        return promise.return_value(m.awaiter_2->await_resume());
      }
    }
    return promise.return_value(-1);
  };
  return mnx::start<Job, promise_type, machine>("choices", move_next, which);
  MN_MACHINE_END
}

Job jumps() {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    int rounds;
    mnx::slot<Held> held;
    union {  // Never alive together.
      mnx::slot<Next> awaiter_1;
      mnx::slot<std::pair<int, int>> whole;
    };
    mnx::slot<Next> awaiter_2;
    // 1: co_await Next{++rounds}
    // 2: co_await Next{0}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& rounds = m.rounds;
    if (step.at) goto enter_1;
    rounds = 0;
  again:
  enter_1:
    auto& held = m.held.get();
    auto&& locals = mnx::guard(step, m.held);
    switch (step.at) {
      case 1: locals.made = 1; goto resume_1;
      case 2: locals.made = 1; goto enter_2;
    }

    locals.add(::new (m.held) Held(rounds));

    // if (co_await Next{++rounds} < 3)
    ::new (m.awaiter_1) Next{++rounds};
    if (!m.awaiter_1->await_ready()) {
      m.state = 1;
      m.awaiter_1->await_suspend(mnx::handle(promise));
      return step.suspend();
    resume_1:
      if (!step.resume()) return;
    }
    if (m.awaiter_1->await_resume() < 3) {
      goto again;
    }
    m.whole.holds(::new (m.whole) auto(std::pair(rounds, Held::alive)));
  enter_2:
    auto& [count, alive] = m.whole.get();
    if (step.at) goto resume_2;

    // co_await Next{0};
    ::new (m.awaiter_2) Next{0};
    if (!m.awaiter_2->await_ready()) {
      m.state = 2;
      m.awaiter_2->await_suspend(mnx::handle(promise));
      return step.suspend();
    resume_2:
      if (!step.resume()) return;
    }
    static_cast<void>(m.awaiter_2->await_resume());
    return promise.return_value(10 * count + alive);
  };
  return mnx::start<Job, promise_type, machine>("jumps", move_next);
  MN_MACHINE_END
}

Job catches() {
  MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    mnx::slot<Next> awaiter_1;
    // 1: co_await Next{7}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    try {
      if (step.at) goto resume_1;

      // Held held(co_await Next{7});
      ::new (m.awaiter_1) Next{7};
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        m.awaiter_1->await_suspend(mnx::handle(promise));
        return step.suspend();
      resume_1:
        if (!step.resume()) return;
      }
      Held held(m.awaiter_1->await_resume());
      throw held.value;
    } catch (int thrown) {
      return promise.return_value(thrown + Held::alive);
    }
  };
  return mnx::start<Job, promise_type, machine>("catches", move_next);
  MN_MACHINE_END
}

int main() {
  return !(loops().run() == 23 && choices(0).run() == 1 && jumps().run() == 31 &&
           catches().run() == 7 && Held::alive == 0);
}
