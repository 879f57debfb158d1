  auto twice = [](int x) -> Sequence { MN_MACHINE_BEGIN
    using promise_type = mnx::promise_for<Sequence, const mnx::closure&, int>;
    struct machine {
      struct parameters { int x; } arguments;
      union {  // One await at a time.
        mnx::awaitable<std::suspend_always> awaiter_1;  // co_yield x
        mnx::awaitable<std::suspend_always> awaiter_2;  // co_yield x
      };
      unsigned char state;
    };
    auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
      auto& x = m.arguments.x;
      switch (step.at) {
        case 1: goto resume_1;
        case 2: goto resume_2;
      }

      // co_yield x;
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) auto(promise.yield_value(x)));
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step.resume()) return m.awaiter_1.end();
      }
      m.awaiter_1.await_resume();

      // co_yield x;
      m.awaiter_2.begin(promise, ::new (m.awaiter_2) auto(promise.yield_value(x)));
      if (!m.awaiter_2.await_ready()) {
        m.state = 2;
        if (step.suspend(m.awaiter_2, promise)) return;
      resume_2:
        if (!step.resume()) return m.awaiter_2.end();
      }
      m.awaiter_2.await_resume();
      step.flow_off();
    };
    return mnx::start_member<Sequence, promise_type, machine>("lambda", move_next,
        mnx::closure_object<const mnx::closure>(), x);
  MN_MACHINE_END };
