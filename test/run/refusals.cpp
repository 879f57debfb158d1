// What docs/limits.md says is refused, in its order. faults/refusals.cpp has the rest.
// RUN: not %movenext %s -o %t -- -std=c++17 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not %movenext %S/Inputs/immovable.cpp -- -std=c++14 2>&1 | FileCheck %s --check-prefix=CXX14
// RUN: not %movenext %S/Inputs/unfinished.cpp -- -std=c++17 2>&1 | FileCheck %s --check-prefix=FILES
// CXX14: immovable.cpp:[[#]]:[[#]]: error: before C++17, this result can be kept across a suspension only if it can be moved
// FILES: unfinished.inc:[[#]]:[[#]]: error: this function ends in another file
#include "../conformance/harness.h"

struct Pins : Pause {
  Pinned await_resume() const { return Pinned("pinned"); }
};
void both(Pinned, Pinned);
// CHECK: :[[#@LINE+1]]:[[#]]: error: this object must be built in place, {{.*}}; await into a variable first
Task<> immovable() { both(co_await Pins{}, co_await Pins{}); }

class Secret {
  struct Key { Key(int, int = 0); int n; };
  static int hidden();

 public:
  static Later open(const Key&), open(char*);
  static Later list(std::initializer_list<Key>);
  static Later defaulted(const long& = hidden());
};
Task<> hidden_types() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: this argument is converted to a temporary whose type has no name here
    co_await Secret::open(1);
}
Task<> hidden_lists() {

  // CHECK: :[[#@LINE+1]]:[[#]]: error: these braces make a temporary whose type has no name here
    co_await Secret::open({1, 2});
}
Task<> hidden_elements() {

  // CHECK: :[[#@LINE+1]]:[[#]]: error: the elements of this list have a type with no name here
    co_await Secret::list({1, 2});
}
Task<> hidden_defaults() {

  // CHECK: :[[#@LINE+1]]:[[#]]: error: a default argument of this call {{.*}}; pass the argument explicitly
  co_await Secret::defaulted();
}

struct Pooled {
  int n;
  static void* operator new[](std::size_t);
};
// CHECK: :[[#@LINE+1]]:[[#]]: error: cannot call this operator new before the initialiser suspends
Task<> allocates() { new Pooled[1]{{co_await later(1)}}; }
// CHECK: :[[#@LINE+1]]:[[#]]: error: cannot call this operator new before the temporaries of its initialiser
Task<> allocates_first() { (void)new Pooled[1]{{Tracer("held").value}}, co_await later(1); }
void takes(Tracer*);
// CHECK: :[[#@LINE+1]]:[[#]]: error: this object must be built in place
Task<> allocates_argument() { takes(new Tracer[2]{Tracer("first"), Tracer("second", co_await later(1))}); }

struct Logic { Logic operator&&(int); Logic operator<<(int); };
template <class T>
// CHECK: :[[#@LINE+1]]:[[#]]: error: this operator is overloaded in only some instantiations
Task<> either(T t) { (void)(t && co_await later(1)); }
void instantiate() { either(1), either(Logic{}); }

struct Holder { const Tracer& held; };
template <class... N>
Task<> packs(N... n) {
  int total = 0;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend in a pack expansion that holds another one
  (trace("%d", n * (co_await later(n) + ...)), ...);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend in a pack expansion that holds a statement expression
  (trace("%d", n + ({ co_await later(1); })), ...);
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend in a fold over an assignment
  (total += ... += co_await later(n));
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend in a fold over an overloaded operator that is sequenced
  (Logic{} << ... << co_await later(n));
  // CHECK: :[[#@LINE+1]]:[[#]]: error: a pack expansion with a suspension cannot bind a temporary to a reference member
  Holder holders[] = {{Tracer("held", co_await later(n))}...};
  co_await Pause{};
}
void instantiate_packs() { packs(1, 2); }

struct Explicit { explicit Explicit(Explicit&&); };
// CHECK: :[[#@LINE+1]]:[[#]]: error: a coroutine's parameter needs a public destructor
Task<> copies(Explicit e) { co_return; }

void release(int*);
Task<> extensions() {
  // CHECK: :[[#@LINE+1]]:[[#]]: error: a variable with a cleanup attribute cannot live across a suspension
  __attribute__((cleanup(release))) int resource = 0;
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend inside this kind of statement
  asm("" : : "r"(co_await later(1)));
  // CHECK: :[[#@LINE+1]]:[[#]]: error: cannot suspend inside this kind of expression
  trace("%d", __builtin_choose_expr(true, co_await later(1), 0));
  // CHECK: :[[#@LINE+1]]:[[#]]: error: the initialiser of a static variable cannot suspend
  static int once = co_await later(1);
}
// CHECK: [[#]] errors generated.
