// Which machines can be copied, and that a copy goes on by itself from any suspension.
// RUN: %movenext-cc %cxx -std=c++20 -Wall -Wextra -Werror -fsanitize=address %s -o %t && %t
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "Inputs/check.h"

#define STEP await(mn::next_step())
using Int = mn::Machine<int>;

struct Unit {
  int x = 0;
  const int* watched = nullptr;
  std::string name = "a name that is too long to be kept in place";
};
std::vector<int> numbers = {3, 4, 5};
std::map<std::string, Unit> units = {{"a", {7}}};
Unit unit;

// Takes a copy at each suspension, destroys the original, and expects the same result.
template <class Make>
void copies(int expected, Make make, int line = __builtin_LINE()) {
  using M = decltype(make());
  static_assert(mn::is_relocatable<M> && std::is_copy_assignable_v<M>);
  for (int steps = 0, more = 1; more; ++steps) {
    auto original = std::make_unique<M>(make());
    for (int i = 0; i < steps; ++i) more = original->move_next();
    M copy = *original, assigned = make();
    assigned.move_next();
    assigned = copy;
    M moved = std::move(*original);
    original.reset();
    for (M* each : {&copy, &assigned, &moved})
      if (finish(*each), each->result() != expected) std::printf("line %d\n", line), std::exit(1);
  }
}
#define COPIES(expected, ...) copies(expected, [] { return __VA_ARGS__; })
#define PINNED(...)                                                      \
  static_assert(!std::is_copy_constructible_v<decltype(__VA_ARGS__)> && \
                !std::is_copy_assignable_v<decltype(__VA_ARGS__)> &&    \
                !mn::is_relocatable<decltype(__VA_ARGS__)> &&           \
                std::is_move_constructible_v<decltype(__VA_ARGS__)>)

// What is safe.

MN_ASYNC Int count(const int n) {
  const int twice = 2 * n;
  int i = 0;
  for (; i < twice; ++i) STEP;
  return i;
}
static_assert(std::is_trivially_copyable_v<decltype(count(1))> && sizeof(count(1)) == 16);

// It owns the memory of the new-expression while it waits.
MN_ASYNC Int only_allocates() { return delete new int((STEP, 1)), 0; }
PINNED(only_allocates());

// A copy of an array leads where its elements do.
MN_ASYNC Int copies_numbers() {
  int numbers[1] = {1};
  auto first = [numbers] { return numbers[0]; };
  STEP;
  return first();
}
static_assert(std::is_copy_constructible_v<decltype(copies_numbers())>);
MN_ASYNC Int copies_pointers() {
  int number = 1;
  int* pointers[1] = {&number};
  STEP;
  auto [first] = pointers;
  return *first;
}
PINNED(copies_pointers());

MN_ASYNC Int owners(std::string text, Noisy) {
  const std::vector<std::string> all(2, text + std::string(30, 'x'));
  std::map<int, std::string> seen;
  std::string pair[2] = {text, all[0]};
  for (size_t i = 0; i < all.size(); ++i) {
    Noisy inner('n');
    const int key = await(count(1));
    seen[key + int(i)] = all[i];
    seen[0] = all[i].c_str();
  }
  std::function<int()> get = [size = seen.size()] { return int(size); };
  STEP;
  return get() + int(seen.begin()->second.size() + pair[1].size());
}

MN_ASYNC Int outside(const std::vector<int>& all, Unit* who) {
  int sum = 0;
  std::string key = "a";
  Unit& found = units[key];
  auto at = units.find(key);
  auto four = std::find(all.begin(), all.end(), sum + 4);
  auto five = std::find_if(all.begin(), all.end(), [&](int n) { return n == sum + 5; });
  std::string_view name = who->name;
  std::vector<Unit*> chosen;
  chosen.push_back(who);
  Unit& first = *chosen[0];
  for (const int& each : all) {
    STEP;
    sum += each;
  }
  return sum + found.x + at->second.x + *four + *five + (name[0] == 'a') + first.x;
}

Unit& lookup(const std::string& name);
void fill(int* number, std::string& text);
MN_ASYNC Int lends() {
  int number = 0;
  std::string text, key = "a";
  fill(&number, text);
  Unit& found = lookup(key);
  std::vector<int> own = {2, 1};
  std::sort(own.begin(), own.end());
  for (int each : own) number += each;
  int& least = own[0];
  const char* letters = text.c_str();
  least += int(std::strlen(letters));
  STEP;
  own.push_back(await(count(own[0])));
  return number + own.back() + found.x;
}
Unit& lookup(const std::string& name) { return units[name]; }
void fill(int* number, std::string& text) { *number = 10, text = "ab"; }

MN_ASYNC mn::Sequence<std::string> words(int n) {
  for (std::string word(30, 'w'); n--; word += "!") yield(word);
}
template <class Source>
MN_ASYNC mn::Sequence<int> lengths(Source source) {
  for (const auto& each : source) yield(int(each.size()));
}
MN_ASYNC Int nested() {
  int sum = 0;
  for (int length : lengths(words(2))) sum += length + await(count(1));
  auto later = owners("", Noisy('o'));
  STEP;
  sum += await(later);
  auto [a, b, c] = await(mn::join(count(1), owners("", Noisy('o')), mn::next_step()));
  auto won = await(mn::race(count(5), count(2)));
  mn::AnyCopyableMachine<int, 16> any = count(1);
  await(any);
  return sum + a + b + won.get<1>() + any.result();
}

MN_ASYNC mn::Sequence<Unit&> each_unit() {
  for (auto& each : units) yield(each.second);
}
MN_ASYNC Int shares(int n, std::string key) {
  auto number = std::make_shared<int>(n);
  std::map<std::string, const char*> names;
  names.emplace(key, "a");
  auto five = std::ranges::find(numbers, n);
  for (Unit& each : each_unit()) STEP, n += each.x;
  return n + *number + *five + (*names[key] == 'a');
}

MN_ASYNC Int branches(bool which) {
  try {
    throw 5;
  } catch (int thrown) {
    STEP;
    return thrown + int((which ? std::string(40, 'a').size() + await(count(1)) : await(count(2))));
  }
}

template <class... Ts>
MN_ASYNC Int packs(Ts... texts) {
  return (... + int((texts + "!").size() + await(count(1))));
}

template <class... Ms>
MN_ASYNC Int in_turn(Ms... each) {
  return (... + await(std::move(each)));
}

template <class T>
MN_ASYNC Int adds(T n) {
  return n + await(count(1));
}

template <class M>
MN_ASYNC Int forwards(M machine) {
  return await(std::move(machine));
}

// Its own copy constructor keeps the registry right.
struct Tracked {
  static inline std::set<const Tracked*> all;
  Tracked() { all.insert(this); }
  Tracked(const Tracked&) : Tracked() {}
  ~Tracked() { all.erase(this); }
  char buffer[4] = "abc";
  char* cursor = buffer;
};
MN_ASYNC Int trusted() {
  Tracked tracked;
  STEP;
  return int(Tracked::all.count(&tracked)) + (tracked.cursor == tracked.buffer);
}

struct Walker {
  MN_ASYNC Int walk() { return await(count(1)) + x; }
  auto snapshot() {
    return [*this]() mutable MN_ASYNC -> Int { return await(count(1)) + ++x; }();
  }
  auto lends() {
    return [*this]() mutable MN_ASYNC -> Int { return await(walk()); }();
  }
  int x = 1;
} walker;
PINNED(walker.lends());

auto owns_captures() {
  std::vector<int> all = {1, 2};
  return [all, last = std::make_unique<int>(3)]() MN_ASYNC -> Int {
    int sum = *last;
    for (int each : all) sum += each, STEP;
    return sum;
  }();
}

auto captures() {
  std::string text(40, 'a');
  int table[2] = {1, 2};
  return [=, sum = 0]() mutable MN_ASYNC -> Int {
    for (int i = 0; i < 2; ++i) sum += table[i] + int(text.size()), STEP;
    return sum;
  }();
}

// Each instantiation has a verdict of its own.
template <class Range>
MN_ASYNC Int total(Range range) {
  int sum = 0;
  for (auto each : range) sum += each, STEP;
  return sum;
}
PINNED(total(numbers));
PINNED(total(std::array<char, 16>()));

struct Copy {
  Copy(long& n) : value(n) {}
  long value;
};
struct Loan {
  Loan(long& n) : value(&n) {}
  long* value;
};
template <class T, bool Lends = false>
MN_ASYNC Int keeps(long n) {
  std::vector<T> all = {T(n)};
  long* lent = nullptr;
  if constexpr (Lends) lent = &n;
  return STEP, int(all.size() + n) + !lent;
}
PINNED(keeps<Loan>(0));
PINNED(keeps<Copy, true>(0));

// A view's iterators lead to what it views, and not to the view.
MN_ASYNC Int viewed(std::span<const int> all) {
  int sum = 0;
  for (int each : all) sum += each, STEP;
  return sum;
}
struct Member {
  decltype(viewed({})) machine;
};
static_assert(std::is_trivially_copyable_v<Member>);

// What is not.

struct Cursor {
  explicit Cursor(const std::string& text) : at(text.data()) {}
  const char* at;
};
struct Buffer {
  char bytes[4] = {};
  char* at = bytes;
};
struct Listener {
  Listener() { unit.watched = &heard; }
  int heard = 0;
};
class Owner {
 public:
  Owner() : data_(new int) {}
  Owner(const Owner& other) : data_(new int(*other.data_)) {}
  ~Owner() { delete data_; }
  int& get() { return *data_; }

 private:
  int* data_;
};
struct Counted {
  Counted(int& n) : at(&n) {}
  int* at;
  int count = 0;
};
struct Heir : Counted {
  using Counted::Counted;
};
struct Scanner {
  virtual void start() { rest = text; }
  std::string text;
  std::string_view rest;
};
std::vector<int*> registry;
void enlist(int& number) { registry.push_back(&number); }
const char* unseen(const std::string&);
void unseen(const std::string&, std::string_view* part);
MN_ASYNC Int borrow(const int& n) { return STEP, n; }
MN_ASYNC mn::Sequence<int> each_of(const std::vector<int>& all) {
  for (int each : all) yield(each);
}

#define UNSAFE(name, ...)                 \
  MN_ASYNC Int name(int n, std::string s, std::vector<int> v) { \
    (void)n, (void)s, (void)v;            \
    __VA_ARGS__;                          \
  }                                       \
  PINNED(name(0, "", {}))
UNSAFE(pointer, int* p = &n; STEP; return *p);
UNSAFE(reference, int& r = v[0]; STEP; return r);
UNSAFE(view, std::string_view part = s; STEP; return part[0]);
UNSAFE(text, const char* p = s.c_str() + 1; STEP; return *p);
UNSAFE(iterator, auto at = v.begin(); STEP; return *at);
UNSAFE(binding, std::map<int, int> all; auto [at, added] = all.insert({1, 2}); STEP; return at->second + added);
UNSAFE(own_loop, for (int each : v) n += each, STEP; return n);
UNSAFE(own_array, int all[2] = {}; for (int each : all) n += each, STEP; return n);
UNSAFE(list_loop, for (int each : {1, n}) n += each, STEP; return n);
UNSAFE(sometimes, int* p = &unit.x; if (n) p = &n; STEP; return *p);
UNSAFE(next_round, int* p = nullptr; for (;;) { if (p) return *p; p = &n; STEP; });
UNSAFE(in_container, std::vector<int*> all; all.push_back(&n); STEP; return *all[0]);
UNSAFE(in_map, std::map<int, std::string_view> all; all[0] = s; STEP; return all[0][0]);
UNSAFE(emplaced, std::vector<std::string_view> all; all.emplace_back(s); STEP; return all[0][0]);
UNSAFE(in_optional, std::optional<std::reference_wrapper<int>> r = std::ref(n); STEP; return *r);
UNSAFE(in_struct, Unit own; own.watched = &n; STEP; return *own.watched);
UNSAFE(in_class, Cursor cursor(s); STEP; return *cursor.at);
UNSAFE(in_closure, auto get = [&] { return n; }; STEP; return get());
UNSAFE(in_function, std::function<int()> get = [&] { return n; }; STEP; return get());
UNSAFE(by_lambda, int* p; [&] { p = &n; }(); STEP; return *p);
UNSAFE(as_number, auto address = reinterpret_cast<std::uintptr_t>(&n); STEP; return *reinterpret_cast<int*>(address));
UNSAFE(itself, Buffer buffer; STEP; return *buffer.at);
UNSAFE(owned, Owner owner; int& r = owner.get(); STEP; return r);
UNSAFE(from_unseen, const char* p = unseen(s); STEP; return *p);
UNSAFE(filled, std::string_view part; unseen(s, &part); STEP; return part[0]);
UNSAFE(parsed, char* end; std::strtol(s.c_str(), &end, 10); STEP; return *end);
UNSAFE(chosen, const int& r = std::max(n, unit.x); STEP; return r);
UNSAFE(extended, const std::string& r = s + "!"; STEP; return r[0]);
UNSAFE(stored, unit.watched = &n; STEP; return n);
UNSAFE(stored_by_callee, enlist(n); STEP; return n);
UNSAFE(stored_by_constructor, Listener listener; STEP; return listener.heard);
UNSAFE(lent_to_child, return await(borrow(n)));
UNSAFE(lent_temporary, return await(borrow(n + 1)));
UNSAFE(lent_to_sequence, for (int each : each_of(v)) n += each, STEP; return n);
UNSAFE(lent_to_lambda, return await([&]() MN_ASYNC -> Int { return STEP, n; }()));
UNSAFE(joined, auto a = count(1); return await(mn::join(a, count(2))).get<0>());
UNSAFE(saved_operand, return s.append("a").append(await(count(1)), 'b')[0]);
UNSAFE(emplaced_class, std::vector<Counted> all; all.emplace_back(n); STEP; return *all[0].at);
UNSAFE(in_pair, std::pair<int&, int> both(n, 1); STEP; return both.first);
UNSAFE(converted, std::vector<std::reference_wrapper<int>> all(v.begin(), v.end()); STEP; return all[0]);
UNSAFE(by_callback, int* p = nullptr; std::for_each(v.begin(), v.end(), [&](int& e) { p = &e; }); STEP; return *p);
UNSAFE(by_visitor, std::variant<int> one; int* p; std::visit([&](auto& e) { p = &e; }, one); STEP; return *p);
UNSAFE(generated, std::vector<int*> all(1); std::generate(all.begin(), all.end(), [&] { return &n; }); STEP; return *all[0]);
UNSAFE(through_function, static std::function<int&(int&)> same; int& r = same(n); STEP; return r);
UNSAFE(bound, auto get = std::bind([](int& e) { return e; }, std::ref(n)); STEP; return get());
UNSAFE(tied, int* p; std::tie(p, n) = std::pair(&v[0], 1); STEP; return *p);
UNSAFE(in_range, auto at = std::ranges::find(v, 1); STEP; return *at);
UNSAFE(proxy, std::bitset<8> bits; auto bit = bits[0]; STEP; return bit);
UNSAFE(inherited, Heir heir(n); STEP; return *heir.at);
UNSAFE(linked_unseen, Scanner scanner; scanner.start(); STEP; return scanner.rest[0]);
UNSAFE(punned, std::string_view bytes(reinterpret_cast<char*>(&n), 1); STEP; return bytes[0]);
UNSAFE(thrown, try { throw &n; } catch (int* p) { STEP; return *p; });
UNSAFE(erased_callback, int* p; { const std::function<void(int&)> f = [&](int& e) { p = &e; }; f(n); } STEP; return *p);
UNSAFE(in_capture, auto f = [p = &unit.x](int* q) mutable { return *(q ? p = q : p); }; f(&n); STEP; return f(nullptr));
UNSAFE(listening_element, std::optional<Listener> one; one.emplace(); STEP; return one->heard);
UNSAFE(listening_result, auto one = [] { return Listener(); }(); STEP; return one.heard);
UNSAFE(element_itself, std::vector<Buffer> all(1); STEP; return *all[0].at);
UNSAFE(one_arm, int* p = &n; STEP; if (!n) p = &unit.x; return *p);
UNSAFE(after_break, int* p = &n; for (int i = 0; i < 2; ++i) { *p += 0; p = &n; if (i) break; STEP; } return n);
UNSAFE(falls_through, int* p = &n; switch (n) { default: STEP; [[fallthrough]]; case 0: return *p; });
UNSAFE(in_handler, int* p = &n; try { STEP; throw 0; } catch (int) { return *p; });
UNSAFE(through_reference, int& r = n; STEP; r = 4; return n);
UNSAFE(awaiter, static Gate gate; return await(gate.wait()));
UNSAFE(immovable, std::mutex mutex; STEP; return mutex.try_lock());

MN_ASYNC mn::Sequence<std::string_view> parts(std::string text) { yield(text); }
PINNED(parts(""));

MN_ASYNC Int unique(std::unique_ptr<int> number) { return STEP, *number; }
static_assert(!std::is_copy_constructible_v<decltype(unique({}))> &&
              mn::is_relocatable<decltype(unique({}))>);

const char* unseen(const std::string& text) { return text.c_str(); }
void unseen(const std::string& text, std::string_view* part) { *part = text; }

// No path leads from a suspension to a use of what these pointed at before it.
MN_ASYNC Int other_paths(int n, std::vector<int> v) {
  int* late = nullptr;
  STEP;
  late = &n;
  ++*late;
  for (int wanted : numbers) {
    auto found = std::find(v.begin(), v.end(), wanted);
    if (found == v.end()) {
      STEP;
      continue;
    }
    *found = 0;
  }
  auto last = v.end() - 1;
  switch (n) {
    case 2: STEP; break;
    default: return *last;
  }
  return n;
}

// The user's compiler judges what is asked of a machine's size and traits.
template <class M>
  requires(!std::is_trivially_copyable_v<M> && sizeof(M) > 16)
int large(const M&) { return 1; }
template <class M>
std::enable_if_t<!mn::is_relocatable<M>, int> stays(const M&) { return 2; }
template <class M>
int movable_only(const M&) = delete;
template <class M>
  requires(!std::is_copy_constructible_v<M>)
int movable_only(const M&) { return 4; }

template <class M, bool = sizeof(M) <= 16>
struct Store {};
template <class M>
struct Store<M, false> {
  static constexpr int on_heap = 1;
};
template <class M>
  requires(sizeof(M) > 16)
struct Large : Store<M> {};

static void chooses() { CHECK(Store<decltype(words(3))>::on_heap); }
static void constrains() { CHECK(Large<decltype(words(3))>::on_heap); }

static void asks() {
  auto earlier = []() MN_ASYNC -> Int { return 1; };
  CHECK(!earlier().move_next());
  CHECK(large(words(3)) + stays(parts("")) + movable_only(unique({})) == 7);
  auto counting = count(2);
  counting.move_next();
  auto bytes = std::bit_cast<std::array<unsigned char, sizeof counting>>(counting);
  auto copy = std::bit_cast<decltype(counting)>(bytes);
  CHECK(finish(copy) == finish(counting));
  std::memcpy(&counting, bytes.data(), sizeof counting);
  CHECK(!counting.done());
}

int main() {
  asks(), chooses(), constrains();
  COPIES(4, count(2));
  COPIES(2, other_paths(1, {-1}));
  COPIES(65, owners("a", Noisy('o')));
  COPIES(36, outside(numbers, &unit));
  COPIES(26, lends());
  COPIES(199, nested());
  COPIES(23, shares(5, "a"));
  COPIES(4, keeps<Copy>(2));
  COPIES(47, branches(true));
  COPIES(9, branches(false));
  COPIES(47, packs(std::string(40, 'a'), std::string("b")));
  COPIES(3, adds(1));
  COPIES(6, in_turn(count(1), count(2)));
  COPIES(4, forwards(count(2)));
  COPIES(2, trusted());
  COPIES(3, walker.walk());
  COPIES(4, walker.snapshot());
  COPIES(83, captures());
  COPIES(3, total(std::string_view("\1\2")));
  CHECK(alive == 0 && Tracked::all.empty());

  // Any machine can be moved before it starts, and after it has finished.
  auto pinned = pointer(4, "", {});
  auto unstarted = std::move(pinned);
  finish(unstarted);
  CHECK(decltype(pinned)(std::move(unstarted)).result() == 4);

  only_allocates().move_next();

  auto owner = owns_captures();
  CHECK(finish(owner) == 2 && owner.result() == 6);

  auto source = words(3);
  source.move_next();
  auto copy = source;
  CHECK(source.move_next() && copy.current().size() == 30 && std::distance(copy.begin(), copy.end()) == 3);
}
