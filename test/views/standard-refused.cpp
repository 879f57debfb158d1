// What has no faithful spelling in C++20 is an error, and nothing is written.
// RUN: rm -f %t && not %movenext --emit=c++20 %s -o %t -- -std=c++17 -I%inputs 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:
// RUN: test ! -e %t

#include <sequence.h>

void log_it();
void translate() try { throw; } catch (int) {}
void self_contained() try { throw 1; } catch (...) { throw; }

MN_ASYNC Sequence handlers() {
  try { yield(1); } catch (...) {
    // CHECK: [[@LINE+1]]:5: error: a standard coroutine cannot await in a handler
    yield(2);
    // CHECK: [[@LINE+1]]:5: note: the handler was not moved for you
    log_it();
  }
  // CHECK: [[@LINE+2]]:48: error: a standard coroutine cannot await in a handler
  // CHECK: [[@LINE+1]]:35: note:
  try { yield(1); } catch (...) { translate(); yield(2); }
  try { yield(1); } catch (...) { self_contained(); yield(2); }
}

MN_ASYNC Sequence branches() {
#ifdef OTHER
  yield(1);
#endif
  // CHECK: [[@LINE+1]]:3: warning: the branch that '#if' skips above this line has not been respelled
  yield(2);
}

struct Closed {
  struct promise_type {
    Closed get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void await_transform(int) = delete;
    void return_value(int);
    void unhandled_exception();
  };
};
// CHECK: [[@LINE+1]]:42: error: a standard coroutine needs an await or a return
MN_ASYNC Closed only_throws() { throw 1; }
