// A statement with one await has no guard. Whatever throws in it, and if it is destroyed there, all
// that it has made ends once, and in the standard's order.
// RUN: %run
#include "Inputs/park.h"

#include <typeinfo>

std::string fails;
int reach(const char* place) {
  if (fails == place) throw 1;
  return 0;
}
Noisy make(const char* name) { return reach(name), Noisy(name); }

struct Awaiter {
  Noisy noisy;
  bool await_ready() { return reach("ready"); }
  void await_suspend(std::coroutine_handle<> handle) { reach("suspend"), parked = handle; }
  int await_resume() { return reach("resume"); }
};
struct Awaitable {
  Noisy noisy;
  Awaiter operator co_await() && { return {make("awaiter")}; }
};
struct Awaiting {
  struct promise_type {
    Awaiting get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(int, int = reach("default")) {}
    void unhandled_exception() { say("threw"); }
    Awaitable await_transform(const Noisy&) { return {make("awaitable")}; }
  };
};
Noisy both(const Noisy&, const Noisy&) { return make("operand"); }
const Noisy& first(const Noisy& given, const Noisy&) { return given; }

Awaiting temporaries() {
  Noisy local("local");
  say(co_await both(make("a"), first(local, make("b"))));
  co_return 0;
}
template <class T>
Awaiting in_template(T local) {
  say(co_await first(local, both(local, make("b"))));
  co_return 0;
}

// A compiler may evaluate each of these before await_resume.
void use(int, int = reach("default")) {}
Awaiting default_argument() {
  use(co_await make("operand"));
  co_return 0;
}
Awaiting default_of_the_promise() { co_return co_await make("operand"); }
struct Scarce {
  Scarce(int) {}
  static void* operator new(std::size_t) { throw 1; }
  static void operator delete(void*) {}
};
Awaiting allocation() {
  new Scarce(co_await make("operand"));
  co_return 0;
}

#define FAIL(place, call, wanted)      \
  do {                                 \
    fails = place;                     \
    EXPECT(call, wanted);              \
  } while (false)

// The right side of an assignment comes first, and await_resume is part of it.
struct Cell { int value; };
int column;
Job assigns_last() {
  int numbers[2] = {}, *next = numbers;
  Cell cells[3] = {};
  numbers[column] = co_await later([] { return ++column; });
  say(numbers[1]);
  *next = co_await later([&] { return ++next, 5; });
  say(numbers[1]);
  cells[column] = co_await later([] { return Cell{++column}; });
  say(cells[2].value);
}
Job assigns_through_a_block() {
  int numbers[2] = {}, at = 1;
  numbers[({ at + 0; })] = co_await Park{};
  say(numbers[1]);
}

// --verify took both for changes.
struct Never : Park {
  template <class T> bool await_suspend(T) { return true; }
};
Job verified(unsigned none) {
  say(unsigned((none ?: none == 0 ? co_await Park{} : 44u) * 2.5));
  if constexpr (sizeof(none) == 1) co_await Never{};
}

struct Base {
  virtual ~Base() { say("base"); }
  Base& itself() { return *this; }
};
Job identifies() { co_await later([same = typeid(Base().itself()) == typeid(Base)] { say(same); }); }

namespace elsewhere { struct Gate {}; }
std::suspend_never operator co_await(elsewhere::Gate) noexcept { return say("gate"), std::suspend_never(); }
struct Gated {
  struct promise_type : Promise {
    Gated get_return_object() { return {}; }
    elsewhere::Gate initial_suspend() { return {}; }
    elsewhere::Gate final_suspend() noexcept { return {}; }
  };
};
Gated gated() { say(co_await Park{}); }

namespace own {
namespace std { struct move {}; }
namespace mnx { constexpr int slot = 2; }
Job hides_namespaces(::std::string text) {
  say(co_await Park{} + mnx::slot + sizeof(std::move));
  say(text);
}
}  // namespace own

int main() {
  FAIL("", temporaries(), "0 awaiter awaitable operand b a local");
  FAIL("a", temporaries(), "local threw");
  FAIL("b", temporaries(), "a local threw");
  FAIL("operand", temporaries(), "b a local threw");
  FAIL("awaitable", temporaries(), "operand b a local threw");
  FAIL("awaiter", temporaries(), "awaitable operand b a local threw");
  for (const char* place : {"ready", "suspend", "resume"})
    FAIL(place, temporaries(), "awaiter awaitable operand b a local threw");
  FAIL("", (temporaries(), std::exchange(parked, nullptr).destroy()),
       "awaiter awaitable operand b a local");

  Noisy kept("kept");
  FAIL("", in_template<Noisy&>(kept), "0 awaiter awaitable operand b");
  FAIL("awaitable", in_template<Noisy&>(kept), "operand b threw");

  FAIL("default", default_argument(), "awaiter awaitable operand threw");
  FAIL("default", default_of_the_promise(), "awaiter awaitable operand threw");
  FAIL("", allocation(), "threw");
  EXPECT(assigns_last(), "1 5 2");
  EXPECT(assigns_through_a_block(), "1");
  EXPECT(verified(0), "2");
  EXPECT(identifies(), "1 base");
  EXPECT(gated(), "gate 1 gate");
  EXPECT(own::hides_namespaces("text"), "4 text");
  return failures;
}
