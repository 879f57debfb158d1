// A line that must get a warning says so, and no other line may get one.
// RUN: %movenext --check -Wall %s -- -std=c++20 -fdiagnostics-parseable-fixits > %t.out 2> %t.log
// RUN: count 0 < %t.out
// RUN: python3 %S/Inputs/compare.py %s %t.log

#include <mn/async.h>

#include <future>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

using mn::Task;
Task<int> work(int = 0);
Task<> rest();
void use(int);

// A task that starts when it is awaited, as those of most libraries do.
struct Lazy {
  struct promise_type {
    Lazy get_return_object();
    std::suspend_always initial_suspend();
    std::suspend_always final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
  bool await_ready();
  void await_suspend(std::coroutine_handle<>);
  void await_resume();
};
void block_on(Lazy);

namespace blocking_wait {

MN_ASYNC Task<> fires(Task<int> task, mn::SharedTask<int>* shared, std::future<int> future) {
  await(rest());
  use(task.get());  // blocking-wait => use(await(task));
  shared->wait();   // blocking-wait
  future.get();     // blocking-wait
}
template <class T>
Task<> standard(T task) {
  co_await rest();
  use(task.get() + 1);  // blocking-wait => use((co_await task) + 1);
}
Task<> first = standard(work()), second = standard(work().share());

MN_ASYNC Task<> quiet(Task<int> task, mn::SharedTask<int> shared, std::unique_ptr<int> pointer) {
  if (task.is_completed()) use(task.get());
  await(shared);
  use(shared.get() + *pointer.get());
  auto any = await(mn::when_any(work(), work()));
  auto& winner = std::get<0>(any.tasks);
  use(winner.get());
  await(mn::run([] { return work().get(); }));
  await(work().then([](Task<int> done) MN_ASYNC -> Task<> { await(work(done.get())); }));
}
int ordinary() { return work().get(); }

}  // namespace blocking_wait

namespace dropped_task {

Lazy lazy() { co_await std::suspend_always(); }
struct Eager : std::suspend_never {};
Eager submit();

MN_ASYNC Task<> fires(bool now) {
  if (now) work();       // dropped-task => if (now) await(work().detach());
  auto unused = work();  // dropped-task
  mn::yield_now();       // dropped-task => await(mn::yield_now());
  await(rest());
}
void ordinary() {
  work();  // dropped-task => work().detach();
  lazy();  // dropped-task
}

MN_ASYNC Task<> quiet() {
  work().detach();
  (void)work();
  [[maybe_unused]] auto kept = work();
  auto later = work();
  later = work();
  submit();
  await(later);
  work();  // mn-allow(async-dropped-task)
}

}  // namespace dropped_task

namespace without_await {

MN_ASYNC Task<int> fires() { return 1; }  // without-await
Task<> standard() {                       // without-await
  auto inner = []() -> Task<> { co_await rest(); };
  co_return;
}

struct Base {
  MN_ASYNC virtual Task<int> overridable() { return 1; }
};
MN_ASYNC mn::Generator<int> empty() { return; }

}  // namespace without_await

namespace redundant_await {

Task<int> borrow(const std::string&), view(std::string_view), own(std::string);

MN_ASYNC Task<int> fires(int n) { return await(work(n)); }  // redundant-await => Task<int> fires(int n) { return work(n); }
Task<int> standard() { co_return co_await work(); }  // redundant-await => Task<int> standard() { return work(); }
MN_ASYNC Task<int> moves(std::string s) {
  return await(own(std::move(s)));  // redundant-await
}

MN_ASYNC Task<int> in_try() try { return await(work()); } catch (...) { return 0; }
MN_ASYNC Task<int> live_local() {
  std::string held;
  return await(work());
}
MN_ASYNC Task<int> lends(std::string s) { return await(borrow(s)); }
MN_ASYNC Task<int> lends_temporary() { return await(borrow("text")); }
MN_ASYNC Task<int> lends_view() { return await(view(std::string("text"))); }
MN_ASYNC Task<int> keeps(std::shared_ptr<int> alive) { return await(work(*alive)); }
MN_ASYNC Task<long> converts() { return await(work()); }
MN_ASYNC Task<int> second() { return await(work(await(work()))); }

}  // namespace redundant_await

namespace dangling_capture {

Task<> fires(int n, std::vector<Task<>>& tasks) {
  tasks.push_back([n]() MN_ASYNC -> Task<> {
    await(rest());
    use(n);  // dangling-capture
  }());
  Lazy later = [&]() -> Lazy {
    co_await work(n);  // dangling-capture
  }();
  [n]() MN_ASYNC -> void {
    for (;;) await(work(n));  // dangling-capture
  }();
  return [copy = n]() -> Task<> {
    co_await rest();
    use(copy);  // dangling-capture
  }();
}

MN_ASYNC Task<> quiet(int n) {
  await([&]() MN_ASYNC -> Task<> { await(rest()); use(n); }());
  block_on([&]() -> Lazy { co_await work(n); }());
  auto before = [&]() MN_ASYNC -> Task<> { await(work(n)); }();
  auto other_arm = [&]() MN_ASYNC -> Task<> { if (n) await(rest()); else use(n); }();
  auto named = [&]() MN_ASYNC -> Task<> { await(rest()); use(n); };
  auto kept = mn::run([&]() MN_ASYNC -> Task<> { await(rest()); use(n); });
  auto of_named = named();
  await(mn::when_all(before, other_arm, kept, of_named));
}

}  // namespace dangling_capture

namespace dangling_argument {

MN_ASYNC Task<> by_reference(const std::string& s) { await(rest()); use(s[0]); }
MN_ASYNC Task<> by_view(std::string_view s) { await(rest()); use(s[0]); }
MN_ASYNC Task<> by_pointer(const char* s) { await(rest()); use(s[0]); }
MN_ASYNC Task<> by_value(std::string s) { await(rest()); use(s[0]); }
MN_ASYNC Task<> at_once(const std::string& s) { await(work(s[0])); }
mn::Generator<int> each(std::span<const int> numbers) { for (int n : numbers) co_yield n; }
MN_ASYNC Task<> elsewhere(const std::string&);
Task<> may_copy(const std::string&);
struct Session {
  MN_ASYNC Task<> run() { await(rest()); use(id); }
  int id = 0;
};

void fires(std::vector<Task<>>& tasks) {
  tasks.push_back(by_reference("text"));                      // dangling-argument
  by_view(std::string("text")).detach();                      // dangling-argument
  tasks[0] = by_pointer(std::string("text").c_str());         // dangling-argument
  tasks.push_back(elsewhere("text"));                         // dangling-argument
  tasks.push_back(Session().run());                           // dangling-argument
  for (int n : each(std::vector<int>{1, 2})) use(n);          // dangling-argument
}

MN_ASYNC Task<> quiet(std::vector<Task<>>& tasks, std::string named) {
  await(mn::when_all(by_reference("text"), by_view(std::string("text"))));
  tasks.push_back(by_reference(named));
  tasks.push_back(by_view("text"));
  tasks.push_back(by_view(std::string_view(named).substr(1)));
  tasks.push_back(by_value(std::string("text")));
  tasks.push_back(may_copy("text"));
  tasks.push_back(at_once("text"));
}
void blocks() { by_reference("text").get(); }

}  // namespace dangling_argument

namespace held_lock {

std::mutex mutex;
struct AsyncMutex {
  Task<> lock_later();
  void unlock();
} async_mutex;
Task<> wait_with(std::unique_lock<std::mutex>&), wait_with(std::mutex&);

MN_ASYNC Task<> fires(bool again) {
  {
    std::lock_guard<std::mutex> guard(mutex);
    if (again) await(rest());  // held-lock
  }
  auto lock = std::unique_lock(mutex);
  use(lock.owns_lock());
  await(rest());  // held-lock
}
mn::Generator<int> standard() {
  if (std::scoped_lock guard{mutex}; true) co_yield 1;  // held-lock
}

MN_ASYNC Task<> quiet() {
  { std::lock_guard guard(mutex); }
  await(async_mutex.lock_later());
  std::lock_guard adopted(async_mutex, std::adopt_lock);
  std::unique_lock deferred(mutex, std::defer_lock), unlocked(mutex);
  unlocked.unlock();
  await(rest());
  std::unique_lock lent(mutex);
  await(wait_with(lent));
  std::lock_guard around_wait(mutex);
  await(wait_with(mutex));
  std::lock_guard last(mutex);
  auto later = []() MN_ASYNC -> Task<> { await(rest()); };
}

}  // namespace held_lock

namespace void_throws {

MN_ASYNC Task<> fails() { await(rest()); throw 1; }

MN_ASYNC void fires(int n) {
  if (n == 0) throw std::runtime_error("zero");  // void-throws
  try {
    await(fails());  // void-throws
  } catch (const std::exception&) {
    throw;  // void-throws
  }
}

MN_ASYNC void quiet(int n) {
  auto later = [] { throw 1; };
  fails().detach();
  try {
    if (n == 0) throw std::runtime_error("zero");
    await(fails());
  } catch (const std::exception&) {
  } catch (int) {
  }
}

template <bool fatal>
struct Forgotten {
  struct promise_type : Lazy::promise_type {
    Forgotten get_return_object();
    void unhandled_exception() { if constexpr (fatal) std::terminate(); }
  };
};
Forgotten<true> standard() { co_await rest(); throw 1; }  // void-throws
Forgotten<false> handled_by_promise() { co_await rest(); throw 1; }

}  // namespace void_throws

namespace loop_capture {

MN_ASYNC Task<> fires(std::vector<int> numbers) {
  std::vector<Task<>> tasks;
  for (int i = 0; i < 3; ++i) {
    tasks.push_back(mn::run([&] { use(i); }));  // loop-capture => tasks.push_back(mn::run([&, i] { use(i); }));
    await(rest());
  }
  for (int n : numbers) mn::run([&n] { use(n); }).detach();  // loop-capture => for (int n : numbers) mn::run([n] { use(n); }).detach();
  int left = 3;
  while (left-- > 0) tasks.push_back(mn::run([&] { ++left; }));  // loop-capture
  await(mn::when_all(tasks));
}
mn::Generator<Task<>> handed_out() {
  for (int i = 0; i < 3; ++i) co_yield mn::run([&, k = 1] { use(*&i + k); });  // loop-capture
}

MN_ASYNC Task<> quiet(std::vector<int> numbers) {
  std::vector<Task<>> tasks;
  for (int i = 0; i < 3; ++i) {
    tasks.push_back(mn::run([&, i] { use(numbers[i]); }));
    await(mn::run([&] { use(i); }));
    auto task = mn::run([&] { use(i); });
    await(task);
    tasks.push_back(mn::run([&] { use(i); }));
    await(mn::when_all(tasks));
  }
  for (int& n : numbers) tasks.push_back(mn::run([&] { use(n); }));
  await(mn::when_all(tasks));
}

}  // namespace loop_capture

namespace dangling_local {

MN_ASYNC Task<> late(const std::string& text) { await(rest()); use(text.size()); }
MN_ASYNC Task<> early(const std::string& text) { use(text.size()); await(rest()); }
MN_ASYNC Task<> pointed(const int* number) { await(rest()); use(*number); }
MN_ASYNC Task<> viewed(std::string_view text) { await(rest()); use(text.size()); }
MN_ASYNC Task<> copied(std::string text) { await(rest()); use(text.size()); }
MN_ASYNC Task<> elsewhere(std::string& text);
struct Client {
  MN_ASYNC Task<> send() { await(rest()); use(port); }
  int port;
};

Task<> returned(std::string parameter, int which) {
  std::string text;
  int numbers[2] = {};
  Client client;
  auto closure = [which]() MN_ASYNC -> Task<> { await(rest()); use(which); };
  switch (which) {
    case 0: return late(text);  // dangling-local
    case 1: return late(parameter);  // dangling-local
    case 2: return pointed(&which);  // dangling-local
    case 3: return pointed(numbers);  // dangling-local
    case 4: return viewed(text);  // dangling-local
    case 5: return elsewhere(text);  // dangling-local
    case 6: return client.send();  // dangling-local
    case 7: return closure();  // dangling-local
    case 8: return mn::run([&which] { use(which); });  // dangling-local
    case 9: return mn::for_each_async(numbers, 2, work);  // dangling-local
  }
  auto task = late(text);  // dangling-local
  return task;
}
MN_ASYNC Task<> grouped(std::vector<std::string> outer) {
  await(mn::with_task_group([&](mn::TaskGroup& group) MN_ASYNC -> Task<> {
    for (std::string each : outer) group.add(late(each));  // dangling-local
    std::string own;
    group.add(late(own), [](std::exception_ptr) {});  // dangling-local
    for (const std::string& each : outer) group.add(late(each));
    group.add(late(outer[0]));
    group.add(copied(own));
    await(late(own));
  }));
}

Task<> quiet(const std::string& borrowed, const int* pointer, std::string_view view, int which) {
  static std::string lasting;
  std::string text;
  switch (which) {
    case 0: return late(borrowed);
    case 1: return late(lasting);
    case 2: return early(text);
    case 3: return copied(text);
    case 4: return pointed(pointer);
    case 5: return viewed(view);
    case 6: return mn::run([which, &borrowed] { use(which + borrowed.size()); });
    case 7: return mn::with_timeout(std::chrono::seconds(1), [&](auto) { return copied(text); });
  }
  auto task = late(text);
  task.wait();
  return task;
}
int blocks() {
  int number = 0;
  return mn::run([&] { return number; }).get();
}

}  // namespace dangling_local

namespace consumed_task {

MN_ASYNC Task<> fires(Task<int> parameter, bool flag, mn::TaskGroup& group) {
  await(parameter);
  await(parameter);  // consumed-task
  auto both = work();
  if (flag) await(both); else group.add(both);
  await(mn::when_all(both, rest()));  // consumed-task
  auto looped = work();
  for (int i = 0; i < 3; ++i) use(await(looped));  // consumed-task
  auto summed = work();
  use(await(summed) + await(summed.configure_await(false)));  // consumed-task
}
int blocks() {
  auto task = work();
  task.get();
  return task.get();  // consumed-task
}

void refill(Task<int>&);
MN_ASYNC Task<int> quiet(bool flag, std::vector<Task<int>>& tasks) {
  auto task = work();
  await(task);
  task = work();
  task = work(await(task));
  await(task);
  refill(task);
  use(flag ? await(task) : -await(task));
  if (task.valid()) await(task);
  auto shared = work().share();
  await(shared);
  await(shared);
  for (auto& each : tasks) await(each);
  for (task = work(); flag; task = work()) await(task);
  auto once = work();
  for (int i = 0; i < 3; ++i) {
    auto fresh = work();
    await(fresh);
    if (i == 1) await(once);
  }
  auto captured = work();
  auto renew = [&] { captured = work(); };
  await(captured);
  renew();
  await(captured);
  auto last = work();
  while (flag) return await(last);
  switch (tasks.size()) {
    case 0: await(last); break;
    case 1: return await(last);
  }
  auto early = work();
  if (flag) return await(early);
  return await(early);
}

}  // namespace consumed_task
