// Nothing is written that a reader does not need.
// RUN: %check
// RUN: %movenext %s -- -std=c++17 -isystem %inputs | not grep -E '^.{101}|detail::Hidden[>]'
#include <job.h>

namespace library {
namespace detail {
struct Hidden : Next {};
}  // namespace detail
detail::Hidden hidden();
}  // namespace library
struct More : std::suspend_always {
  bool await_resume();
};
int a_function_with_a_long_name(const Held &first_argument, const Held &second_argument);

// One dispatch reaches into all the loops, and a bool is not cast.
// CHECK-LABEL: {{^}}Job loops(
// CHECK:       switch (step.at) {
// CHECK-NEXT:    case 1: goto resume_1;
// CHECK-NEXT:    case 2: goto resume_2;
// CHECK-NOT:   {{step\.at|enter_|guard|static_cast|flow_off}}
// CHECK:       for (row = 0;; ++row) {
// CHECK:       if (!m.awaiter_1.await_resume()) break;
// CHECK-NOT:   {{step\.at|enter_|guard|static_cast}}
// CHECK:       MN_MACHINE_END
Job loops() {
  for (int row = 0;; ++row)
    while (co_await More()) {
      const int value = co_await library::hidden();
      if (value == row)
        co_return co_await Next{a_function_with_a_long_name(Held(1000000), Held(2000000))};
    }
}

// A discarded arm has one probe for all its types, and a literal has no slot.
// CHECK-LABEL: {{^}}Job arms(
// CHECK:       auto arm_probe = [&] {
// CHECK-NOT:   _probe =
// CHECK:       struct machine {
// CHECK-NOT:   slot<int>
// CHECK:       unsigned char state;
template <class T>
Job arms(T source) {
  if constexpr (sizeof(T) > 1) {
    auto first = source.front();
    auto second = source.back();
    co_await source.next(1, first);
    co_return 1 + co_await source.next(1, second);
  }
  co_return 0;
}
struct Source {
  long front(), back();
  Next next(int, long);
  int size;
};
Job instantiated() { return arms(Source()); }
