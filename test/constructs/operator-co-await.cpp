// operator co_await is not C++17, so it is renamed. The await's field calls it.
// RUN: %check
#include <job.h>

struct Later {
  Next operator co_await() const;
};
// CHECK: Next MN_OPERATOR_CO_AWAIT() const MN_SYMBOL("_ZNK5LaterawEv");

Job f(Later later) { co_return co_await later; }
// CHECK: mnx::awaitable<Later&> awaiter_1;
// CHECK: m.awaiter_1.begin(promise, later);
