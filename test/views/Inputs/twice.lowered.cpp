  auto twice = [](int x) -> Sequence {
    MN_MACHINE_BEGIN
    using promise_type = mnx::promise_for<Sequence, const mnx::closure&, int>;
    struct machine {
      struct parameters {
        int x;
      } arguments;
      union {  // Never alive together.
        mnx::slot<std::suspend_always> awaiter_1;
        mnx::slot<std::suspend_always> awaiter_2;
      };
      // 1: co_yield x
      // 2: co_yield x
      unsigned char state;
    };
    auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
      auto& x = m.arguments.x;
      switch (step.at) {
        case 1: goto resume_1;
        case 2: goto resume_2;
      }

      // co_yield x;
      m.awaiter_1.holds(::new (m.awaiter_1) auto(promise.yield_value(x)));
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        m.awaiter_1->await_suspend(mnx::handle(promise));
        return step.suspend();
      resume_1:
        if (!step.resume()) return;
      }
      m.awaiter_1->await_resume();

      // co_yield x;
      m.awaiter_2.holds(::new (m.awaiter_2) auto(promise.yield_value(x)));
      if (!m.awaiter_2->await_ready()) {
        m.state = 2;
        m.awaiter_2->await_suspend(mnx::handle(promise));
        return step.suspend();
      resume_2:
        if (!step.resume()) return;
      }
      m.awaiter_2->await_resume();
      step.flow_off();
    };
    return mnx::start_member<Sequence, promise_type, machine>("lambda", move_next, mnx::closure_object<const mnx::closure>(), x);
    MN_MACHINE_END
  };
