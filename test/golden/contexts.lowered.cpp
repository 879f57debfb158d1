// Templates, lambdas and macros are lowered where they stand, and once.
#include <job.h>

#include <mn/lowered.h>
static_assert(MN_LOWERED_VERSION == 4, "lowered by another version of movenext");

template <class Awaitable>
Job twice(Awaitable awaitable) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job, Awaitable>;
  using awaiter_1_type = mnx::awaited<promise_type, decltype((awaitable))>;
  using first_type = const std::decay_t<decltype(mnx::ref<awaiter_1_type>().await_resume())>;
  using temp_2_1_type = mnx::bare<decltype((mnx::ref<first_type>()))>;
  using awaiter_2_type = mnx::awaited<promise_type, decltype((awaitable)), temp_2_1_type>;
  struct machine {
    struct parameters {
      Awaitable awaitable;
      auto all() { return mnx::tie(awaitable); }
    } arguments;
    mnx::slot<first_type> first;
    union {  // One await at a time.
      awaiter_1_type awaiter_1;  // co_await awaitable
      awaiter_2_type awaiter_2;  // co_await awaitable
    };
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& awaitable = m.arguments.awaitable;
    auto& first = m.first.get();
    auto&& locals = mnx::guard_from<2>(step, m.first);
    switch (step.at) {
      case 1: goto resume_1;
      case 2: goto resume_2;
    }

    // const auto first = co_await awaitable;
    m.awaiter_1.begin(promise, awaitable);
    if (!m.awaiter_1.await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1, promise)) return;
    resume_1:
      if (!step.resume()) return m.awaiter_1.end();
    }
    locals.add(::new (m.first) first_type(m.awaiter_1.await_resume()));

    // co_return first + co_await awaitable;
    m.awaiter_2.begin(promise, {
        ::new (m.awaiter_2.temp_1) mnx::box<temp_2_1_type>{first},
        awaitable});
    if (!m.awaiter_2.await_ready()) {
      m.state = 2;
      if (step.suspend(m.awaiter_2, promise)) return;
    resume_2:
      if (!step.resume()) return m.awaiter_2.end();
    }
    return promise.return_value(m.awaiter_2.temp_1.take() + m.awaiter_2.await_resume());
  };
  return mnx::start<Job, promise_type, machine>("twice", move_next, MN_FORWARD(awaitable));
MN_MACHINE_END }

template <class... Values>
Job sum(Values... values) { MN_MACHINE_BEGIN
  using arguments_type = mnx::pack<decltype(values)...>;
  using promise_type = mnx::promise_for<Job, decltype(values)...>;
  auto operand_1_probe = [&](auto index) { return mnx::type<Next>(); };
  struct operand_1_types : mnx::elements<decltype(operand_1_probe), sizeof...(values)> {};
  auto awaiter_1_probe =
      [&](auto index) { return
      mnx::type<mnx::awaited<promise_type, mnx::element<operand_1_types, decltype(index)>>>(); };
  struct awaiter_1_types : mnx::elements<decltype(awaiter_1_probe), sizeof...(values)> {};
  auto temp_1_probe = [&](auto index) {
      return mnx::type<decltype(
      (mnx::ref<mnx::element<awaiter_1_types, decltype(index)>>().await_resume()))>(); };
  struct temp_1_types : mnx::elements<decltype(temp_1_probe), sizeof...(values)> {};
  struct machine {
    arguments_type arguments;
    unsigned position_1;
    mnx::slots<temp_1_types> temp_1;  // co_await Next{values}
    mnx::slots<awaiter_1_types> awaiter_1;  // co_await Next{values}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step,
      decltype(values)&&... values) {
    // co_return (0 + ... + co_await Next{values});
    {
      auto&& temporaries =
          mnx::guard_from<1>(step, mnx::each_backwards<sizeof...(values)>(
          [&](auto index) { m.temp_1[index].end(); m.awaiter_1[index].end(); }));
      if (step.at) goto enter_1;
      m.temp_1.reset();
      m.awaiter_1.reset();
      temporaries.add();
      m.position_1 = 0;
    enter_1:
      if (mnx::each<sizeof...(values)>(step, m.position_1, [&](auto index) {
        if (step.at) goto resume_1;
        m.awaiter_1[index].made(m.awaiter_1[index].begin(promise,
            ::new (m.awaiter_1[index]) auto(Next{mnx::nth(decltype(index)(), values...)})));
        if (!m.awaiter_1[index]->await_ready()) {
          m.state = 1;
          if (step.suspend(m.awaiter_1[index].get(), promise)) return;
        resume_1:
          if (!step.resume()) return;
        }
        m.temp_1[index].made(::new (m.temp_1[index]) mnx::box<mnx::element<temp_1_types,
            decltype(index)>>{m.awaiter_1[index]->await_resume()});
      })) return;
      mnx::with_indices<sizeof...(values)>(
          [&](auto... index) { return promise.return_value((0 + ... + m.temp_1[index].take())); });
      return;
    }
  };
  return mnx::start<Job, promise_type, machine>("sum", move_next, MN_FORWARD(values)...);
MN_MACHINE_END }

#define RETURN_UNLESS(condition) \
  if (!(condition)) co_return -1

Job checked(int value) { MN_MACHINE_BEGIN
  using promise_type = mnx::promise_for<Job, int>;
  struct machine {
    struct parameters { int value; } arguments;
    mnx::awaitable<Next> awaiter_1;  // co_await Next{value}
    unsigned char state;
  };
  auto move_next = [&](machine& m, promise_type& promise, mnx::step& step) {
    auto& value = m.arguments.value;
    if (step.at) goto resume_1;

    // if (!(co_await Next{value} > 0))
    m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{value});
    if (!m.awaiter_1.await_ready()) {
      m.state = 1;
      if (step.suspend(m.awaiter_1, promise)) return;
    resume_1:
      if (!step.resume()) return m.awaiter_1.end();
    }
    if (!(m.awaiter_1.await_resume() > 0)) {
      return promise.return_value(-1);
    }
    return promise.return_value(std::move(value));
  };
  return mnx::start<Job, promise_type, machine>("checked", move_next, value);
MN_MACHINE_END }

int main() {
  int base = 10;
  auto lambda = [&base](int offset) -> Job { MN_MACHINE_BEGIN
    using promise_type = mnx::promise_for<Job, const mnx::closure&, int>;
    auto make_scale = [&](int& offset) { return [offset](int value) { return value * offset; }; };
    using scale_type = decltype(make_scale(mnx::ref<int>()));
    struct machine {
      struct parameters { int offset; } arguments;
      mnx::slot<scale_type> scale;
      mnx::slot<int> temp_1;  // base
      mnx::awaitable<Next> awaiter_1;  // co_await Next{3}
      unsigned char state;
    };
    auto move_next = [&, make_scale](machine& m, promise_type& promise, mnx::step& step) {
      auto& offset = m.arguments.offset;
      auto& scale = m.scale.get();
      if (step.at) goto resume_1;
      ::new (m.scale) scale_type(make_scale(offset));

      // co_return base + scale(co_await Next{3});
      m.temp_1.holds(::new (m.temp_1) auto(base));
      m.awaiter_1.begin(promise, ::new (m.awaiter_1) Next{3});
      if (!m.awaiter_1.await_ready()) {
        m.state = 1;
        if (step.suspend(m.awaiter_1, promise)) return;
      resume_1:
        if (!step.resume()) return m.awaiter_1.end();
      }
      return promise.return_value(m.temp_1.get() + scale(m.awaiter_1.await_resume()));
    };
    return mnx::start_member<Job, promise_type, machine>("lambda", move_next,
        mnx::closure_object<const mnx::closure>(), offset);
  MN_MACHINE_END };
  return !(twice(Next{2}).run() == 4 && sum(1, 2, 3).run() == 6 && checked(0).run() == -1 &&
           lambda(2).run() == 16);
}
