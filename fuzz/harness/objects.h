// Objects that log their lives, and the functions that random programs pass them to.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <initializer_list>
#include <utility>

#include "trial.h"

// Logs its construction and destruction under a name. Neither copyable nor movable.
class Logged {
 public:
  Logged(const char* name, unsigned value);
  Logged(const Logged&) = delete;
  ~Logged();
  unsigned get() const;

  unsigned value;

 protected:
  const char* name_;
  Canary canary_;
};

struct Pinned : Logged {
  explicit Pinned(unsigned value);
};

// Made by an implicit conversion.
struct Conversion : Logged {
  Conversion(unsigned value);
  bool operator==(unsigned number) const { return get() == number; }
};

// Converts implicitly.
struct Converted : Logged {
  explicit Converted(unsigned value);
  operator unsigned() const;
};

// Logs copies and moves too.
struct Obj : Logged {
  using Number = unsigned;
  Obj();
  explicit Obj(unsigned value);
  Obj(const Obj& other);
  Obj(Obj&& other);
  Obj& operator=(const Obj& other);
  Obj& operator=(Obj&& other);
  Obj& operator+=(unsigned number);
  Obj& add(unsigned number);
  Obj with(unsigned number) const;
  Obj operator+(unsigned number) const;
  const Obj& operator<<(unsigned number) const;
  unsigned operator[](unsigned number) const;
  unsigned operator()(unsigned number) const;
  const Obj* operator->() const;
  explicit operator bool() const;
  bool odd() const;
};

// For by-value parameters. The standard leaves open when those die, so only the token that has not
// been moved from logs its end, and each callee moves from its parameter.
class Token {
 public:
  explicit Token(unsigned value);
  Token(Token&& other) noexcept;
  ~Token();
  unsigned get() const;
  unsigned value() const noexcept { return value_; }

 private:
  unsigned value_;
  bool owns_ = true;
  Canary canary_;
};

// For operands whose order is open: it logs nothing.
class Quiet {
 public:
  explicit Quiet(unsigned first, unsigned second = 0);
  Quiet operator+(const Quiet& other) const;
  unsigned get() const;

 private:
  unsigned value_;
  Canary canary_;
};

struct Aggregate {
  Obj first;
  unsigned middle;
  Obj last;
  unsigned get() const;
};

// An aggregate that extends the life of a temporary.
struct Holder {
  const Obj& object;
  unsigned number;
  unsigned get() const;
};

struct Built : Logged {
  Built(const Obj& first, unsigned middle, const Obj& last);
};

struct Owner : Token {
  Owner(Token token, unsigned number);
};

struct Bits {
  unsigned low : 5, high : 5;
};

// Bound through get<>, which logs.
struct Pair {
  explicit Pair(unsigned value);
  template <std::size_t Index>
  auto get() const {
    return std::conditional_t<Index == 0, Obj, unsigned>(whole.get() + unsigned(Index));
  }
  Pinned whole;
};

namespace std {
template <>
struct tuple_size<Pair> : integral_constant<size_t, 2> {};
template <size_t Index>
struct tuple_element<Index, Pair> : conditional<Index == 0, Obj, unsigned> {};
}  // namespace std

// Up to two numbers.
struct Range : Logged {
  struct Iterator {
    unsigned operator*() const;
    void operator++();
    bool operator!=(const Iterator& other) const;
    Obj position;
  };
  explicit Range(unsigned value);
  Iterator begin() const;
  Iterator end() const;
};

void reset_globals();
Obj& global(unsigned index);
unsigned& cell(unsigned index);
unsigned* cells(unsigned logged);

unsigned use(unsigned value);
const unsigned& same(const unsigned& value);
unsigned shown(const char* text, unsigned value);
auto pick(unsigned logged) -> unsigned (*)(unsigned);
auto getter(unsigned logged) -> unsigned (Logged::*)() const;
Obj make(unsigned value);
unsigned read(const Obj& object);
const Obj& longer(const Obj& object);
unsigned peek(const Conversion& converted);
const Conversion& view(const Conversion& converted);
unsigned with_default(const Obj& object = Obj(7));
unsigned consume(Token token);
unsigned total(const Aggregate& aggregate);
unsigned sum(std::initializer_list<unsigned> numbers);
unsigned sum_objects(std::initializer_list<Obj> objects);
unsigned sum_array(const Obj (&objects)[2]);
unsigned release(Obj* object);
unsigned release(Aggregate* aggregate);
unsigned release_array(Token* tokens);
unsigned add(unsigned first = 0, unsigned second = 0, unsigned third = 0);
unsigned mix(unsigned first, const unsigned& second, unsigned third);
unsigned mix(Quiet first, const Quiet& second, Quiet third);

template <class T>
T&& moved(T& object) {
  return static_cast<T&&>(object);
}

// Makes an expression depend on a template parameter.
template <class T>
unsigned dependent(unsigned value) {
  return value;
}
