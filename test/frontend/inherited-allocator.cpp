// A promise may bring in its allocator with `using`, which crashes Clang 22 when left to itself.
// RUN: %movenext-cc %cxx -std=c++17 -I %inputs %s -o %t && %t
#include <cstdlib>
#include <sequence.h>

int allocations = 0;
int live = 0;

class Counting {
 protected:
  static void* operator new(std::size_t size) { return ++allocations, ++live, std::malloc(size); }
  static void operator delete(void* frame) { --live, std::free(frame); }
};

template <class Base>
struct Eager {
  struct promise_type : private Base {
    using Base::operator new;
    using Base::operator delete;
    Eager get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Eager<Counting> run() { co_return; }

int main() {
  run();
  return allocations == 1 && live == 0 ? 0 : 1;
}
