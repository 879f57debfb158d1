// A generator whose iterator and sentinel a test chooses.
#pragma once
#include "tasks.h"

struct Yielded {
  std::suspend_always initial_suspend() noexcept { return {}; }
  std::suspend_always final_suspend() noexcept { return {}; }
  std::suspend_always yield_value(int next) {
    *(mirror ? mirror : &value) = next;
    return {};
  }
  void return_void() {}
  void unhandled_exception() { throw; }
  int value = 0;
  int *mirror = nullptr;
};

template <class H> struct Cursor {
  void operator++() { frame.resume(); }
  int operator*() const { return frame.promise().value; }
  H frame;
};

struct Done {
  template <class H> friend bool operator!=(const Cursor<H> &at, Done) { return !at.frame.done(); }
};

template <template <class> class Iterator = Cursor, class End = Done> struct Numbers {
  struct promise_type;
  using Own = std::coroutine_handle<promise_type>;
  struct promise_type : Yielded {
    Numbers get_return_object() { return {Own::from_promise(*this)}; }
  };
  ~Numbers() { own.destroy(); }
  Iterator<Own> begin() { return own.resume(), Iterator<Own>{{own}}; }
  End end() { return {}; }
  Own own;
};
