// operator co_await is not C++17, so it is renamed where it is declared and called.
// RUN: %check
#include <job.h>

struct Later {
  Next operator co_await() const;
};
// CHECK: Next MN_OPERATOR_CO_AWAIT() const MN_SYMBOL("_ZNK5LaterawEv");

Job f(Later later) { co_return co_await later; }
// CHECK: ::new (m.awaiter_1) auto(later.MN_OPERATOR_CO_AWAIT()));
