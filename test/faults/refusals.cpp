// Objects that could not be kept faithfully. The first half of the list is in run/refusals.cpp.
// RUN: not %movenext %s -o %t -- -std=c++17 2>&1 | FileCheck %s --implicit-check-not=error:
#include "../conformance/harness.h"

Task<> on_the_stack() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: memory from alloca cannot last across a suspension
  char* bytes = static_cast<char*>(__builtin_alloca(8));
  *bytes = co_await later(1);
}

struct Reader : Pause { const Tracer* from; };
Reader reader(Tracer from) { return {{}, &from}; }
// CHECK: :[[#@LINE+1]]:[[#]]: error: the result of this call points into a by-value parameter
Task<> lends() { co_await reader(Tracer("lent", 1)); }

Task<> moves_a_block() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: the value of this statement expression would have to be moved
  [](Pinned) {}(({ co_await Pause{}; Pinned("last"); }));
}

// CHECK: :[[#@LINE+2]]:[[#]]: error: this fold gives an object where it has one operand
template <class... T>
Task<> folds(T... each) { auto only = (co_await each && ...); }
struct Flag : Pause {
  Flag await_resume() const;
  operator bool() const;
};
void instantiate_folds() { folds(Flag{}), folds(Flag{}, Flag{}); }

struct Spy {
  struct promise_type {
        promise_type();
    template <class Closure>
    promise_type(Closure& closure) : copy(new Closure(closure)) {}
    Spy get_return_object();
    std::suspend_never initial_suspend(), final_suspend() noexcept;
    void return_void(), unhandled_exception();
    const void* copy;
  };
};
// CHECK: :[[#@LINE+1]]:[[#]]: error: the promise uses this lambda's closure
void spies() { []() -> Spy { co_return; }(); }

struct Measuring {
  template <class... Arguments>
  static void* operator new(std::size_t size, Arguments&... all) { return ::operator new((size + ... + sizeof(all))); }
};
struct Heir {
  struct promise_type : Measuring {
    Heir get_return_object();
    std::suspend_never initial_suspend(), final_suspend() noexcept;
    void return_void(), unhandled_exception();
  };
};
// CHECK: :[[#@LINE+1]]:[[#]]: error: the promise uses this lambda's closure
void measures() { []() -> Heir { co_return; }(); }

struct Picky { Picky(Task<>); };
template <class Closure>
struct std::coroutine_traits<Picky, Closure> {
  using promise_type = std::enable_if_t<std::is_reference<Closure>::value, Task<>::promise_type>;
};
// CHECK: :[[#@LINE+1]]:[[#]]: error: the promise uses this lambda's closure
void inspects() { []() -> Picky { co_return; }(); }

class Shy {
  ~Shy();
  static Task<> several() {
    // CHECK: :[[#@LINE+1]]:[[#]]: error: an array whose elements have a private destructor
    Shy all[2];
    co_await Pause{};
  }
};

Reader overloaded(long, const Tracer& from = Tracer("default", 1));
Reader overloaded(int, const Tracer& from);
// CHECK: :[[#@LINE+1]]:[[#]]: error: {{.*}}default argument
Task<> changes_overload() { co_await overloaded(1); }

// The other overload suits the object better, is in a derived class, or is in another namespace.
struct Overloads {
  Reader own(const Tracer& from = Tracer("default", 1)) const;
  Reader own(const Tracer& from);
  Reader inherited(const Tracer& from = Tracer("default", 1));
};
struct MoreOverloads : Overloads {
  using Overloads::inherited;
  Reader inherited(const Tracer& from, int = 0);
};
namespace nominated {
Reader distant(long, const Tracer& from = Tracer("default", 1));
}
using namespace nominated;
Reader distant(int, const Tracer& from);
Task<> changes_others(MoreOverloads object) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: {{.*}}default argument
  co_await object.own();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: {{.*}}default argument
  co_await object.inherited();
  // CHECK: :[[#@LINE+1]]:[[#]]: error: {{.*}}default argument
  co_await distant(1);
}

template <int&>
struct Bound {};
Task<> names_a_static(int first) {
  static int count = first;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: the type of something that lives across a suspension needs this static
  Bound<count> bound;
  co_await Pause{};
}

template <class... T>
// CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend in the capture of a pack
Task<> captures(T... each) { [... got = co_await each] {}; }

Task<> captured_first(Tracer tracer, int (&numbers)[2]) {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this capture must be copied before the suspension
  auto copies = [tracer, got = co_await later(1)] {};
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this capture must be copied before the suspension
  auto array = [numbers, got = co_await later(1)] {};
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this object must be built in place
  auto makes = [made = Tracer("made", 1), got = co_await later(1)] {};
  auto after = [got = co_await later(1), tracer, numbers, made = Tracer("made", 1)] {};
}

void copied_again(int (&numbers)[2]) {
  [numbers]() -> Task<> {
    co_await Pause{};
    // CHECK: :[[#@LINE+1]]:[[#]]: error: this copy would be const
    [numbers]() mutable { ++numbers[0]; }();
  };
}
// CHECK: [[#]] errors generated.
