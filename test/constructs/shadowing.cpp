// Two locals of one name get two fields, and generated names avoid the user's.
// RUN: %check
#include <job.h>

Job f(int m) {
  int x = m;
  {
    int x = co_await Next{1};
    m += co_await Next{2} + x;
  }
  co_return x;
}
// CHECK:     [&](machine& m_2,
// CHECK-DAG: auto& x = m_2.x;
// CHECK-DAG: auto& x = m_2.x_2;
