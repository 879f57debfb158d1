// A call that only the user's function may make is written out there. The result of await_suspend
// decides whether the machine stops, and what runs next.
// RUN: %check
#include <job.h>

class Maybe : public std::suspend_always {
  friend Job f();
  bool await_suspend(std::coroutine_handle<>);
};
struct Transfer : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>, int line = __builtin_LINE());
};

Job f() {
  co_await Maybe();
  co_await Transfer();
  co_return 0;
}
// CHECK: if (m.awaiter_1->await_suspend(mnx::handle(promise))) return step.suspend();
// CHECK: return step.transfer(m.awaiter_2->await_suspend(mnx::handle(promise)));
