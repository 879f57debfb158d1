// A suspension inside an expression, and the temporaries that outlive it.
#include <job.h>

int add(const Held& left, int right) { return left.value + right + 100 * Held::alive; }

Job argument() { co_return add(Held(1), co_await Next{2}); }

Job nested() { co_return co_await Next{1 + co_await Next{2}}; }

Job conditional(bool first) { co_return first ? add(Held(1), co_await Next{1}) : Held::alive; }

Job logical(bool skip) { co_return skip || co_await Next{0}; }

Job allocation() {
  const Held* held = new Held(co_await Next{5});
  const int value = held->value;
  delete held;
  co_return value;
}

int main() {
  return !(argument().run() == 103 && nested().run() == 3 && conditional(true).run() == 102 &&
           conditional(false).run() == 0 && logical(true).run() == 1 &&
           logical(false).run() == 0 && allocation().run() == 5);
}
