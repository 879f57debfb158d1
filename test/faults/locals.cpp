// A program cannot tell that a local has become a reference, a slot or a static.
// RUN: %run
#include "Inputs/park.h"

#include <array>
#include <cstdarg>
#include <cstdint>
#include <thread>

Job returned_by_name() {
  Noisy count("count", 1);
  co_await Park{};
  auto snapshot = [&]() -> decltype(auto) { return count; };
  auto&& before = snapshot();
  count.value = 2;
  say(before.value);
}

struct Bytes { char each[3]; };
typedef Bytes Aligned __attribute__((aligned(16)));
int offset(const void* object) {
  volatile auto address = reinterpret_cast<std::uintptr_t>(object);
  return address % 16;
}
Job alignments() {
  Bytes before{};
  Aligned first{}, second{};
  alignas(16) char third = 0;
  co_await Park{};
  say(offset(&first) + offset(&second) + offset(&third) + before.each[0]);
  say(__alignof__(first) + __alignof__(third));
}

struct alignas(16) Wide { float parts[4]; };
#pragma pack(push, 1)
struct Packet {
  Job send() {
    Bytes before{};
    Wide wide{};
    co_await Park{};
    say(offset(&wide) + before.each[0]);
  }
  char kind;
  int length;
};
#pragma pack(pop)

struct Header { unsigned length : 6; long small : 20; };
const char* kind(int, int) { return "int"; }
const char* kind(unsigned, int) { return "unsigned"; }
template <class T>
Job bit_fields(T header) {
  say(header.length > -co_await Park{});
  say(header.length * -co_await Park{});
  say((header.length = 3) * -co_await Park{});
  say(kind(header.length, co_await Park{}));
}

typedef int Four __attribute__((vector_size(16)));
Job vectors() {
  Four named = {1, 2, 3, 4};
  int direct __attribute__((vector_size(16))) = {5, 6, 7, 8};
  co_await Park{};
  say((named + direct)[3]);
}

const void* addresses[6];
int calls;
void enrol(const int& tag) { addresses[calls++] = &tag; }
Job constants() {
  const int tag = 0;
  const char key[] = "k";
  constexpr int size = 2;
  enrol(tag);
  addresses[calls++] = key;
  enrol(size);
  int sized[size] = {};
  co_await std::suspend_always{};
  say(sized[tag]);
}
void two_calls() {
  constants();
  constants();
  for (int i = 0; i < 3; ++i) say(addresses[i] != addresses[i + 3]);
}

using Limit = const int;
struct Config { Config() : level(3) {} ~Config() {} int level; };
Job declarations() {
  const Limit limit = std::atoi("4");
  extern Config config;
  co_await Park{};
  say(limit + config.level);
}
Config config;

struct Total { void add(int more) { value += more; } int value = 0; };
thread_local Total total;
Job first_thread() { total.add(co_await Park{}); }
void other_thread() {
  first_thread();
  std::thread(std::exchange(parked, nullptr)).join();
  say(total.value);
}

Job arguments(va_list given) {
  va_list own;
  va_copy(own, given);
  co_await Park{};
  say(va_arg(own, int));
  va_end(own);
}
void variadic(int count, ...) {
  va_list all;
  va_start(all, count);
  arguments(all);
  std::exchange(parked, nullptr).resume();
  va_end(all);
}

#ifdef LABELS_AS_VALUES
Job computed(int way) {
  static void* const targets[] = {&&even, &&odd};
  int rounds = 0;
again:
  goto *targets[way];
even:
  say(co_await Park{});
odd:
  say("odd");
  if (++rounds < 2) goto again;
}
#endif

template <class T>
struct Result { void return_value(T value) { say(value); } };
template <>
struct Result<void> { void return_void() { say("none"); } };
template <class T>
struct Typed {
  struct promise_type : Result<T> {
    Typed get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void unhandled_exception() {}
  };
};
template <class T>
Typed<T> convert(int value) { co_return T(value); }

int global = 4;
struct Part { Noisy noisy; };
struct Whole : Part { int low : 4; };
Job names() {
  int number = 1;
  int& alias = global;
  struct Local {};
  std::array<Local, 2> locals{};
  auto square = [](int n) { return n * n; };
  const Whole whole{{}, co_await Park()};
  int* copy = new decltype(auto)(number);
  say(++*copy + number);
  delete copy;
  say([] { return alias; }());
  constexpr auto size = locals.size() + square(2);
  say(size + whole.low);
}

#define OR_FIVE(value) ({ __label__ done; int result = (value); if (result) goto done; result = 5; done: result; })
Job local_labels() {
  say(OR_FIVE(co_await Park()));
  say(OR_FIVE(co_await Park() - 1));
}

namespace spellings {
struct stat { int mode; };
int stat(int);
template <int Line> struct Site { int line = Line; };
struct Pair { int first, second; };

Job elaborated() {
  struct stat status {3};
  co_await Park{};
  say(status.mode);
}
Job constant_size() {
  std::array<int, 3> items{};
  std::array<int, 3> others{};
  const auto count = items.size();
  static_assert(&items != &others, "");
  co_await Park{};
  say(count);
}
Job on_its_line() {
  const int before = __LINE__;
  Site<__LINE__> site;
  co_await Park{};
  say(site.line - before);
}
Job braced_list() {
  std::initializer_list<Noisy> all{Noisy("one", 1)};
  co_await Park{};
  say(all.begin()->value);
}
Job unions() {
  static union { int calls; char low; };
  union { Pair pair; int narrow : 3; };
  narrow = 2;
  co_await Park{};
  say(narrow + ++calls);
  static_assert(std::is_same<decltype(pair), Pair>::value, "");
}
Job rows() {
  int grid[2][2] = {{1, 2}, {3, 4}};
  auto [top, bottom] = grid;
  auto [left, right]{grid[0]};
  grid[1][1] = grid[0][1] = 0;
  co_await Park{};
  say(top[0] + bottom[1] + left + right);
}
Job outlives_its_tuple() {
  int first = 1, second = 2;
  auto* both = new std::pair<int&, int&>(first, second);
  auto& [one, two] = *both;
  ::new (both) std::pair<int&, int&>(second, second);
  co_await Park{};
  say(one + two);
  delete both;
}
Job extended_by_statics() {
  static const std::string& text = std::string(30, 'x');
  static std::initializer_list<int> numbers = {int(text.size()), 2};
  static_assert(std::is_same<decltype(text), const std::string&>::value, "");
  auto read = [] { return text.size() + *numbers.begin(); };
  co_await Park{};
  say(read());
}
Job hides_an_alias() {
  using Size = long;
  {
    struct Size { char bytes[3]; };
    Size inner{};
    co_await Park{};
    say(sizeof inner);
  }
  say(Size(1));
}

Job own_address(const int* outer) {
  const int count = 3;
  char bytes[count];
  auto address = [&] { return &count; };
  if (outer) say(outer == address());
  else own_address(address());
  co_await Park{};
  say(sizeof bytes);
}

struct Fixed { static constexpr int get() { return 2; } };
struct Computed { static int get() { return 5; } };
template <class T>
Job sometimes_constant() {
  const int count = T::get();
  co_await Park{};
  if constexpr (std::is_same<T, Fixed>::value) say(Site<count>().line);
  else say(count);
}

struct Early { using type = int; };
const char* which(const Early&) { return "earlier"; }
template <class T>
Job looks_up_at_once(T) {
  Early early;
  co_await Park{};
  auto copy = early;
  decltype(copy)::type one = 1;
  say(which(early));
  say(one);
}
const char* which(Early&) { return "later"; }

class Guarded {
  int items[2] = {1, 2};
  int* begin() { return items; }
  int* end() { return items + 2; }

 public:
  template <class Self>
  static Job each(Self self) {
    for (int item : self) say(item + co_await Park{});
  }
};
}  // namespace spellings

Job copied_by_default() {
  int number = co_await Park{};
  co_await Park{};
  [=] { say(std::is_same<decltype((number)), const int&>::value + number); }();
}

Job decorated() {
  [[maybe_unused]] alignas(16) constexpr int table[] = {1, 2};
  __extension__ const long long wide = 4;
  struct alignas(32) { int value; } unnamed{8};
  co_await Park{};
  say(int(table[1] + wide + unnamed.value + alignof(decltype(unnamed))));
}

Job declared_twice() {
  enum class Shade : int;
  Shade shade{3};
  enum class Shade : int { dark = 3 };
  co_await Park{};
  say(shade == Shade::dark);
}

// A constant has one address in each call, also inside a lambda.
template <class T>
const T* pointer_to(const T& object) { return &object; }
struct Origin { int x; constexpr const Origin* self() const { return this; } };
Job constants_in_lambdas(const void* outer) {
  constexpr Origin origin{1};
  const int size = 3;
  constexpr auto one = [] { return 1; };
  static_assert(origin.x + size + one() == 5);
  auto refers = [&] { return origin.self(); };
  auto names = [&size] { return &size; };
  auto copies = [origin] { return &origin; };
  auto reads = [](auto more) { return size + more; };
  if (!outer) constants_in_lambdas(refers());
  if (outer) co_return say(outer != refers());
  co_await Park{};
  say(refers() == &origin && names() == &size && copies() != &origin && pointer_to(one) == &one);
  say(copies()->x + reads(1));
}

int shared_number = 1;
Job alias_in_lambdas() {
  int& alias = shared_number;
  auto reads = [] { return alias; };
  auto names = [&alias] { return alias; };
  co_await Park{};
  say(reads() + names());
}

// The copies of a coroutine lambda are const, but those of a mutable lambda in it are not.
int constness(int&) { return 0; }
int constness(const int&) { return 1; }
template <class Number>
void inner_copies(Number number) {
  static auto outer = [=]() -> Job {
    auto counts = [number]() mutable { return ++number; };
    co_await Park{};
    say(constness(number)), say(counts()), say([=]() mutable { return constness(number); }());
    say([=] { return [number]() mutable { return ++number; }(); }());
    int own = 0;
    co_await Park{};
    say(std::is_same_v<decltype((number)), const int&> &&
        [=] { return std::is_same_v<decltype(((own))), const int&> + own; }());
  };
  outer();
}

void inner_copy_of_own() {
  static auto outer = [number = 1]() -> Job {
    co_await Park{};
    say([number]() mutable { return constness(number) + ++number; }());
  };
  outer();
}

Job constant_from_lambda() {
  constexpr int parts[] = {1, 2};
  constexpr int sum = [&] { int total = 0; for (int each : {parts[0], parts[1]}) total += each; return total; }();
  co_await Park{};
  say(sum + *pointer_to(parts[0]));
}

struct Stubborn { Stubborn() {} Stubborn(Stubborn&) { say("copy"); } };
template <class T>
Job thrown_lvalue() try {
  T local;
  co_await Park{};
  throw local;
} catch (T&) {
  say("caught");
}

struct Holder { int value = 3; Noisy noisy; };
template <class T>
Job member_copy() {
  decltype(auto) value = T().value;
  say("declared");
  co_await Park{};
  say(value);
}

int main() {
  EXPECT(names(), "3 4 7 end");
  EXPECT(local_labels(), "1 5");
  EXPECT(returned_by_name(), "copy 1 count count");
  EXPECT(alignments(), "0 32");
  EXPECT(Packet().send(), "0");
  EXPECT(bit_fields(Header{2, 0}), "1 -2 -3 unsigned");
  EXPECT(vectors(), "12");
  EXPECT(two_calls(), "1 1 1");
  EXPECT(declarations(), "7");
  EXPECT(other_thread(), "1");
  EXPECT(variadic(1, 5), "5");
#ifdef LABELS_AS_VALUES
  EXPECT(computed(0), "1 odd 1 odd");
#endif
  EXPECT(convert<long>(1), "1");
  EXPECT(convert<void>(2), "none");
  EXPECT(spellings::elaborated(), "3");
  EXPECT(spellings::constant_size(), "3");
  EXPECT(spellings::on_its_line(), "1");
  EXPECT(spellings::braced_list(), "1 one");
  EXPECT(spellings::unions(), "3");
  EXPECT(spellings::unions(), "4");
  EXPECT(spellings::own_address(nullptr), "0 3");
  EXPECT(spellings::rows(), "8");
  EXPECT(spellings::outlives_its_tuple(), "3");
  EXPECT(spellings::extended_by_statics(), "60");
  EXPECT(spellings::hides_an_alias(), "3 1");
  EXPECT(spellings::sometimes_constant<spellings::Fixed>(), "2");
  EXPECT(spellings::sometimes_constant<spellings::Computed>(), "5");
  EXPECT(spellings::looks_up_at_once(0), "earlier 1");
  EXPECT(spellings::Guarded::each(spellings::Guarded()), "2 3");
  EXPECT(copied_by_default(), "2");
  EXPECT(decorated(), "46");
  EXPECT(declared_twice(), "1");
  EXPECT(constants_in_lambdas(nullptr), "1 1 5");
  EXPECT(alias_in_lambdas(), "2");
  EXPECT(inner_copies(2), "1 3 0 3 1");
  EXPECT(inner_copy_of_own(), "2");
  EXPECT(constant_from_lambda(), "4");
  EXPECT(thrown_lvalue<Stubborn>(), "copy caught");
  EXPECT(member_copy<Holder>(), "end declared 3");
  return failures;
}
