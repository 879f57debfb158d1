// What the tests of the three assertion libraries share. Each await counts, so that an operand
// which is evaluated twice, or not at all, shows.
#include "../../conformance/harness.h"

#include <stdexcept>
#include <string>

inline int awaits = 0;

inline Task<int> number(int n) {
  ++awaits;
  co_await Pause{};
  co_return n;
}
inline Task<std::string> text(const std::string& s) {
  ++awaits;
  co_await Pause{};
  co_return s;
}
inline Task<> failing() {
  ++awaits;
  co_await Pause{};
  throw std::runtime_error("failed");
}
