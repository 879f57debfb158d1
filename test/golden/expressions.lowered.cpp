// A suspension inside an expression, and the temporaries that outlive it.
#include <job.h>

int add(const Held& left, int right) { return left.value + right + 100 * Held::alive; }

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 4, "lowered by another version of movenext");

Job argument() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    mnx::slot<Held> temp_1;  // Held(1)
    mnx::awaitable<Next> awaiter_1;  // co_await Next{2}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    // co_return add(Held(1), co_await Next{2});
    {
      auto&& temporaries = mnx::guard_from<1>(step, m.temp_1);
      if (step.at) goto resume_1;
      temporaries.add(::new (m.temp_1) Held(1));
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{2});
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1.get(), promise)) return;
      resume_1:
        if (!step.resume()) return;
      }
      return promise.return_value(add(m.temp_1.take(), m.awaiter_1->await_resume()));
    }
  };
  return mnx::start<Job, promise_type, machine>("argument", move_next);
MN_MACHINE_END }

Job nested() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    mnx::awaitable<Next> awaiter_1;  // co_await Next{2}
    mnx::awaitable<Next> awaiter_2;  // co_await Next{1 + co_await Next{2}}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    switch (step.at) {
      case 1: goto resume_1;
      case 2: goto resume_2;
    }

    // co_return co_await Next{1 + co_await Next{2}};
    m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{2});
    if (!m.awaiter_1->await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1.get(), promise)) return;
    resume_1:
      if (!step.resume()) return;
    }
    m.awaiter_2.begin(promise, ::new (m.awaiter_2) Next{1 + m.awaiter_1->await_resume()});
    if (!m.awaiter_2->await_ready()) {
      m.state = 2;
      if (step.suspend(m.awaiter_2.get(), promise)) return;
    resume_2:
      if (!step.resume()) return;
    }
    return promise.return_value(m.awaiter_2->await_resume());
  };
  return mnx::start<Job, promise_type, machine>("nested", move_next);
MN_MACHINE_END }

Job conditional(bool first) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job, bool>;
  struct machine {
    struct parameters { bool first; } arguments;
    bool condition_1;  // first
    mnx::maybe<mnx::slot<Held>> temp_1;  // Held(1)
    mnx::awaitable<Next> awaiter_1;  // co_await Next{1}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& first = m.arguments.first;

    // co_return first ? add(Held(1), co_await Next{1}) : Held::alive;
    {
      auto&& temporaries = mnx::guard_from<1>(step, m.temp_1);
      if (step.at) goto resume_1;
      m.condition_1 = first;
      m.temp_1.reset();
      temporaries.add();
      if (m.condition_1) {
        m.temp_1.made(::new (m.temp_1) Held(1));
        m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{1});
        if (!m.awaiter_1->await_ready()) {
          m.state = 1;
          if (step.suspend(m.awaiter_1.get(), promise)) return;
        resume_1:
          if (!step.resume()) return;
        }
      }
      return promise.return_value(
          m.condition_1 ? add(m.temp_1.take(), m.awaiter_1->await_resume()) : Held::alive);
    }
  };
  return mnx::start<Job, promise_type, machine>("conditional", move_next, first);
MN_MACHINE_END }

Job logical(bool skip) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job, bool>;
  struct machine {
    struct parameters { bool skip; } arguments;
    bool condition_1;  // skip
    mnx::awaitable<Next> awaiter_1;  // co_await Next{0}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& skip = m.arguments.skip;
    if (step.at) goto resume_1;

    // co_return skip || co_await Next{0};
    m.condition_1 = skip;
    if (!m.condition_1) {
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{0});
      if (!m.awaiter_1->await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1.get(), promise)) return;
      resume_1:
        if (!step.resume()) return;
      }
    }
    return promise.return_value(m.condition_1 || m.awaiter_1->await_resume());
  };
  return mnx::start<Job, promise_type, machine>("logical", move_next, skip);
MN_MACHINE_END }

Job allocation() { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job>;
  struct machine {
    mnx::storage temp_1;
    mnx::awaitable<Next> awaiter_1;  // co_await Next{5}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    // const Held* held = new Held(co_await Next{5});
    auto&& temporaries = mnx::guard_from<1>(step,
        mnx::on_end([&] { if (m.temp_1.block) ::operator delete(m.temp_1.block); }));
    if (step.at) goto resume_1;
    m.temp_1.block = nullptr;
    temporaries.add();
    m.temp_1.block = ::operator new(sizeof(Held));
    m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{5});
    if (!m.awaiter_1->await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1.get(), promise)) return;
    resume_1:
      if (!step.resume()) return;
    }
    const Held* held = m.temp_1.keep(::new (m.temp_1.block) Held(m.awaiter_1->await_resume()));
    temporaries.end();
    const int value = held->value;
    delete held;
    return promise.return_value(std::move(value));
  };
  return mnx::start<Job, promise_type, machine>("allocation", move_next);
MN_MACHINE_END }

int main() {
  return !(argument().run() == 103 && nested().run() == 3 && conditional(true).run() == 102 &&
           conditional(false).run() == 0 && logical(true).run() == 1 &&
           logical(false).run() == 0 && allocation().run() == 5);
}
