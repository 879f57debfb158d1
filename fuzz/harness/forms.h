// Classes and functions that each stand for one way to initialise an object or pass an argument.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "objects.h"

struct Derived : Obj {
  explicit Derived(unsigned value);
  Pinned extra;
};

// Has allocation functions of its own, which log.
struct Pooled : Logged {
  explicit Pooled(unsigned value);
  static void* operator new(std::size_t size);
  static void operator delete(void* block) noexcept;
};

struct Nested {
  Aggregate inner;
  unsigned numbers[2];
  unsigned get() const;
};

struct Defaulted {
  Obj first;
  unsigned middle;
  Obj last = Obj(5);
  unsigned get() const;
};

struct Listed : Logged {
  Listed(std::initializer_list<unsigned> numbers);
};

// For deduced template arguments.
template <class T>
struct Boxed {
  explicit Boxed(const T& source) : held(source) {}
  unsigned get() const { return held.get(); }
  T held;
};

struct Chain : Logged {
  explicit Chain(unsigned value);
  Chain then(unsigned number) const;
  Chain operator&&(const Chain& other) const;
  unsigned end(unsigned number) const;
};

// A range of one aggregate, which each dereference makes.
struct Rows : Logged {
  struct Iterator {
    Aggregate operator*() const;
    void operator++() { ++position; }
    bool operator!=(Iterator other) const { return position != other.position; }
    unsigned position;
  };
  explicit Rows(unsigned value);
  Iterator begin() const { return {get()}; }
  Iterator end() const { return {value + 1}; }
};

template <class T>
struct Base {
  unsigned method(unsigned value) { return use(value); }
};

unsigned overloaded(unsigned value);
unsigned overloaded(const Obj& object);
unsigned apply(unsigned (*function)(unsigned), unsigned value);
unsigned ignoring(int* null, int* zero, Bits empty, const char* text, unsigned value);
unsigned variadic(int count, ...);
unsigned through_base(const Logged& object);
unsigned before_default(unsigned value, const Conversion& converted = 8);
unsigned release(Pooled* object);

template <class T>
T&& forwarded(T&& value) {
  return static_cast<T&&>(value);
}
