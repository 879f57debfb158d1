// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "objects.h"

#include <cstdio>

Logged::Logged(const char* name, unsigned value) : value(value), name_(name) { step(name, value); }

Logged::~Logged() { note_end(name_, value); }

unsigned Logged::get() const {
  canary_.check();
  step("get", value);
  return value;
}

Pinned::Pinned(unsigned value) : Logged("Pinned", value) {}
Conversion::Conversion(unsigned value) : Logged("Conversion", value) {}
Converted::Converted(unsigned value) : Logged("Converted", value) {}
Converted::operator unsigned() const { return get(); }

Obj::Obj() : Obj(0) {}
Obj::Obj(unsigned value) : Logged("Obj", value) {}
Obj::Obj(const Obj& other) : Logged("copy", other.get()) {}
Obj::Obj(Obj&& other) : Logged("move", other.get()) { other.value += 1000; }

Obj& Obj::operator=(const Obj& other) { return add(other.get()); }
Obj& Obj::operator=(Obj&& other) { return add(other.get() + 1000); }
Obj& Obj::operator+=(unsigned number) { return add(number); }

Obj& Obj::add(unsigned number) {
  value = get() + number;
  return *this;
}

Obj Obj::with(unsigned number) const { return Obj(get() + number); }
Obj Obj::operator+(unsigned number) const { return with(number); }

const Obj& Obj::operator<<(unsigned number) const {
  use(get() + number);
  return *this;
}

unsigned Obj::operator[](unsigned number) const { return get() + number; }
unsigned Obj::operator()(unsigned number) const { return get() - number; }
const Obj* Obj::operator->() const { return &longer(*this); }
Obj::operator bool() const { return odd(); }
bool Obj::odd() const { return get() % 2 == 1; }

Token::Token(unsigned value) : value_(value) { step("Token", value); }

Token::Token(Token&& other) noexcept
    : value_(other.value_), owns_(std::exchange(other.owns_, false)), canary_(other.canary_) {}

Token::~Token() {
  if (owns_) note_end("Token", value_);
}

unsigned Token::get() const {
  canary_.check();
  return use(owns_ ? value_ : 0);
}

Quiet::Quiet(unsigned first, unsigned second) : value_(first - second) {}
Quiet Quiet::operator+(const Quiet& other) const { return Quiet(get(), other.get()); }

unsigned Quiet::get() const {
  canary_.check();
  return value_;
}

unsigned Aggregate::get() const { return sum({first.get(), middle, last.get()}); }
unsigned Holder::get() const { return object.get() + number; }

Built::Built(const Obj& first, unsigned middle, const Obj& last)
    : Logged("Built", sum({first.get(), middle, last.get()})) {}

Owner::Owner(Token token, unsigned number) : Token(moved(token)) { use(number); }
Pair::Pair(unsigned value) : whole(value) {}

unsigned Range::Iterator::operator*() const { return position.get(); }
void Range::Iterator::operator++() { position += 1; }

bool Range::Iterator::operator!=(const Iterator& other) const {
  return position.get() != other.position.value;
}

Range::Range(unsigned value) : Logged("Range", value) {}
Range::Iterator Range::begin() const { return {Obj(get())}; }
Range::Iterator Range::end() const { return {Obj(get() + value % 3)}; }

namespace {
Obj global_objects[2];
unsigned global_numbers[3];
}  // namespace

void reset_globals() {
  for (Obj& object : global_objects) object.value = 0;
  for (unsigned& number : global_numbers) number = 0;
}

Obj& global(unsigned index) { return global_objects[use(index) % 2]; }

unsigned& cell(unsigned index) { return cells(index)[index % 3]; }

unsigned* cells(unsigned logged) {
  sum({logged, global_numbers[0], global_numbers[1], global_numbers[2]});
  return global_numbers;
}

unsigned use(unsigned value) {
  step("use", value);
  return value;
}

const unsigned& same(const unsigned& value) { return value; }

// The rest of the text may hold a `return`, which the native compiler sees as `co_return`.
unsigned shown(const char* text, unsigned value) {
  std::printf("text %.24s\n", text);
  return value;
}

auto pick(unsigned logged) -> unsigned (*)(unsigned) {
  use(logged);
  return use;
}

auto getter(unsigned logged) -> unsigned (Logged::*)() const {
  use(logged);
  return &Logged::get;
}

Obj make(unsigned value) { return Obj(value); }
unsigned read(const Obj& object) { return object.get(); }

const Obj& longer(const Obj& object) {
  object.get();
  return object;
}

unsigned peek(const Conversion& converted) { return converted.get(); }
const Conversion& view(const Conversion& converted) { return converted; }
unsigned with_default(const Obj& object) { return object.get(); }
unsigned consume(Token token) { return Token(moved(token)).get(); }
unsigned total(const Aggregate& aggregate) { return aggregate.get(); }

unsigned sum(std::initializer_list<unsigned> numbers) {
  unsigned result = 0;
  for (unsigned number : numbers) result = result * 3 + number;
  return use(result);
}

unsigned sum_objects(std::initializer_list<Obj> objects) {
  unsigned result = 0;
  for (const Obj& object : objects) result = result * 3 + object.get();
  return result;
}

unsigned sum_array(const Obj (&objects)[2]) { return sum({objects[0].get(), objects[1].get()}); }

unsigned release(Obj* object) {
  const unsigned value = object->value;
  delete object;
  return value;
}

unsigned release(Aggregate* aggregate) {
  const unsigned value = aggregate->middle;
  delete aggregate;
  return value;
}

unsigned release_array(Token* tokens) {
  const unsigned value = tokens[1].value();
  delete[] tokens;
  return value;
}

unsigned add(unsigned first, unsigned second, unsigned third) { return mix(first, second, third); }

unsigned mix(unsigned first, const unsigned& second, unsigned third) {
  return first * 9 + second * 3 + third;
}

unsigned mix(Quiet first, const Quiet& second, Quiet third) {
  return mix(first.get(), second.get(), third.get());
}
