// A frame starts on the stack only if it can be moved, and behaves the same after the move.
// RUN: %movenext-cc %cxx -std=c++17 -O2 -Wall -Wextra -Wshadow -Werror %s -o %t && %t
// RUN: %lower | FileCheck %s
#include <mn/async.h>

#include <cassert>
#include <cstdlib>
#include <string>

#pragma GCC diagnostic ignored "-Wattributes"  // Clang does not know noipa.

thread_local int allocations = 0, fails_at = -1;
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (++allocations == fails_at) throw std::bad_alloc();
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

using Shared = mn::SharedTask<int>;

// CHECK-LABEL: Task<int> sum(
// CHECK: struct machine{{.*}}mnx::moving
[[gnu::noipa]] MN_ASYNC mn::Task<int> sum(const Shared& first, const Shared& second, int count) {
  int total = await(first);
  for (int i = 0; i < count; ++i) total += await(second);
  if (total < 0) throw total;
  return total;
}

struct Account {
  // CHECK-LABEL: Task<> add(
  // CHECK: struct machine{{.*}}mnx::moving
  MN_ASYNC mn::Task<> add(const Shared& amount) {
    const int twice = await(sum(amount, amount, 1));
    balance += twice;
  }
  int balance = 0;
};

// CHECK-LABEL: Task<int> pointer_to_local(
// CHECK: struct machine{{.*}}mnx::eager
MN_ASYNC mn::Task<int> pointer_to_local(const Shared& task) {
  int value = 1;
  int* pointer = &++value;
  *pointer += await(task);
  return value;
}

mn::Task<int> read_after(const Shared& task, const int& value) {
  return task.then([&value](const Shared&) { return value; });
}

// CHECK-LABEL: Task<int> lends_temporary(
// CHECK: struct machine{{.*}}mnx::eager
MN_ASYNC mn::Task<int> lends_temporary(const Shared& task) { return await(read_after(task, 5)); }

// CHECK-LABEL: Task<int> lends_parameter(
// CHECK: struct machine{{.*}}mnx::eager
MN_ASYNC mn::Task<int> lends_parameter(const Shared& task, int value) {
  return await(read_after(task, value));
}

// CHECK-LABEL: Task<int> holds_object(
// CHECK: struct machine{{.*}}mnx::eager
MN_ASYNC mn::Task<int> holds_object(const Shared& task, std::string text) {
  const int index = await(task);
  return text[index];
}

template <class Error, class T>
bool throws(mn::Task<T> task) {
  try {
    task.get();
  } catch (const Error&) {
    return true;
  }
  return false;
}

int main() {
  const Shared one = mn::from_result(1).share(), negative = mn::from_result(-9).share();
  const int before = allocations;
  assert(sum(one, one, 3).get() == 4 && allocations == before);
  auto failed_at_once = sum(one, negative, 1);  // Kept, so that its state is not there to reuse.
  assert(failed_at_once.is_completed());

  mn::TaskCompletionSource<int> source;
  const Shared later = source.task().share();
  // Each allocation of a first suspension fails in turn. The state then comes from a reserve. With
  // no frame the function fails, though not before what it was to await has ended.
  fails_at = allocations + 1;
  auto without_state = sum(one, later, 1);
  fails_at = allocations + 2;
  auto without_frame = sum(one, later, 1);
  fails_at = -1;
  assert(!without_frame.is_completed());

  Account account;
  auto added = account.add(later);
  auto failed = sum(negative, later, 1);
  auto all = mn::when_all(sum(one, later, 3), pointer_to_local(later), lends_temporary(later),
                          lends_parameter(later, 6), holds_object(later, "abc"));
  source.set_result(2);
  assert(without_state.get() == 3 && throws<std::bad_alloc>(std::move(without_frame)));
  added.get();
  assert(account.balance == 4 && throws<int>(std::move(failed)));
  assert(throws<int>(std::move(failed_at_once)));
  assert(all.get() == std::make_tuple(7, 4, 5, 6, int('c')));
}
