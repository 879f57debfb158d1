// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "forms.h"

#include <cstdarg>

Derived::Derived(unsigned value) : Obj(value), extra(value) {}

Pooled::Pooled(unsigned value) : Logged("Pooled", value) {}

void* Pooled::operator new(std::size_t size) {
  step("operator new", 0);
  return ::operator new(size);
}

void Pooled::operator delete(void* block) noexcept {
  // Clang does not come here on destroy().
  if (!stopped()) note_end("block", 0);
  ::operator delete(block);
}

unsigned Nested::get() const { return sum({inner.get(), numbers[0], numbers[1]}); }
unsigned Defaulted::get() const { return sum({first.get(), middle, last.get()}); }
Listed::Listed(std::initializer_list<unsigned> numbers) : Logged("Listed", sum(numbers)) {}

Chain::Chain(unsigned value) : Logged("Chain", value) {}
Chain Chain::then(unsigned number) const { return Chain(end(number)); }
Chain Chain::operator&&(const Chain& other) const { return then(other.get()); }
unsigned Chain::end(unsigned number) const { return get() + number; }

Rows::Rows(unsigned value) : Logged("Rows", value) {}
Aggregate Rows::Iterator::operator*() const { return {Obj(position), position, Obj(1)}; }

unsigned overloaded(unsigned value) { return use(value); }
unsigned overloaded(const Obj& object) { return object.get(); }
unsigned apply(unsigned (*function)(unsigned), unsigned value) { return function(value); }

unsigned ignoring(int* null, int* zero, Bits empty, const char* text, unsigned value) {
  return sum({null == zero, empty.low, unsigned(*text), value});
}

unsigned variadic(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  const unsigned first = va_arg(arguments, unsigned);
  const double second = va_arg(arguments, double);
  va_end(arguments);
  return sum({first, unsigned(second)});
}

unsigned through_base(const Logged& object) { return object.get(); }

unsigned before_default(unsigned value, const Conversion& converted) {
  return value + converted.get();
}

unsigned release(Pooled* object) {
  const unsigned value = object->value;
  delete object;
  return value;
}
