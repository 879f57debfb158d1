// A default argument that asks for its caller names the coroutine, and the user's file and line.
// RUN: %run
#include "Inputs/park.h"

#include <cstring>

struct Where {
  static constexpr Where here(const char* function = __builtin_FUNCTION(), int line = __builtin_LINE()) {
    return {function, line};
  }
  const char* function;
  int line;
};
void note(int line, Where where = Where::here()) { say(where.line == line ? where.function : "elsewhere"); }
struct Traced : Park {
  Traced(int at, const Where& where = Where::here()) : line(at), made(where) {}
  void await_resume() { note(line, made); }
  int line;
  Where made;
};
struct Message {
  Message(int at, const char* in = __builtin_FUNCTION()) : line(at), function(in) {}
  int line;
  const char* function;
};
void send(Message message) { say(message.function); }
Job work() {
  note(__LINE__);
  co_await Traced(__LINE__);
  send(1);
  say(__builtin_FUNCTION());
}

void report(const char* what, const char* file) { say(std::strcmp(file, __FILE__) == 0 ? what : "elsewhere"); }
struct Last : std::suspend_never {
  bool await_ready(const char* file = __builtin_FILE()) noexcept { return report("last", file), true; }
};
struct Watched {
  struct promise_type {
    promise_type(const char* file = __builtin_FILE()) { report("promise", file); }
    Watched get_return_object(const char* file = __builtin_FILE()) { return report("object", file), Watched(); }
    std::suspend_never initial_suspend(const char* file = __builtin_FILE()) { report("initial", file); return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void(const char* file = __builtin_FILE()) { report("return", file); }
    void unhandled_exception(const char* file = __builtin_FILE()) { report("exception", file); }
  };
};
struct Probe : std::suspend_always {
  bool await_suspend(std::coroutine_handle<>, const char* file = __builtin_FILE()) { return report("await", file), false; }
};
template <class Awaiter>
Watched watched(bool fails) {
  co_await Awaiter{};
  if (fails) throw 1;
}

struct Given {
  struct promise_type : Promise {
    promise_type(int& number, const char* file = __builtin_FILE()) { say(number), report("given", file); }
    Given get_return_object() { return {}; }
  };
};
Given given(int) { co_return; }

struct Scope {
  Scope(const char* function = __builtin_FUNCTION()) { say(function); }
};
struct Entry {
  int line;
  const char* function = __builtin_FUNCTION();
};
struct Counted {
  struct promise_type : Promise {
    static void* operator new(std::size_t size, const char* function = __builtin_FUNCTION()) {
      return say(function), ::operator new(size);
    }
    static void operator delete(void* frame) { ::operator delete(frame); }
    Counted get_return_object() { return {}; }
  };
};
template <class>
Counted bare() {
  Scope kept;
  send(co_await Park());
  Scope last;
  delete new Scope;
  say(Entry{1}.function);
}

// The argument that is written out must not change what is deduced.
template <class... Values>
struct Print {
  Print(Values..., Where where = Where::here()) { say(std::to_string(sizeof...(Values)) + where.function); }
};
template <class... Values>
Print(Values...) -> Print<Values...>;
Job prints() {
  Print kept(1);
  Print(1, co_await Park());
  delete new Print(1, 2, 3);
}

int main() {
  EXPECT(bare<void>(), "bare bare bare bare bare bare");
  EXPECT(work(), "work work work work");
  EXPECT(watched<Probe>(false), "promise object initial await return last");
  EXPECT(watched<Probe>(true), "promise object initial await exception last");
  EXPECT(given(3), "3 given");
  EXPECT(prints(), "1prints 2prints 3prints");
  return failures;
}
