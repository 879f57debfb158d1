#include "../../Inputs/sequence.h"

struct Fixed : std::suspend_never {
  Fixed() {}
  Fixed(Fixed&&) = delete;
};
Fixed make() { return {}; }

Sequence f() { co_await make(); }
