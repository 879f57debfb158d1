// The return types of random coroutines. A job is the root of a case, and logs the promise's
// protocol. The task and the generator are conventional, as the optimisations expect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <coroutine>
#include <exception>
#include <utility>

#include "awaiters.h"

template <class Promise>
class UniqueFrame {
 public:
  explicit UniqueFrame(Promise& promise)
      : handle_(std::coroutine_handle<Promise>::from_promise(promise)) {}
  UniqueFrame(UniqueFrame&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~UniqueFrame() {
    if (handle_) handle_.destroy();
  }

 protected:
  std::coroutine_handle<Promise> handle_;
};

template <class Start>
struct JobPromise;

template <class Start>
struct BasicJob : UniqueFrame<JobPromise<Start>> {
  using promise_type = JobPromise<Start>;
  using UniqueFrame<promise_type>::UniqueFrame;
};

template <class Start>
struct JobPromise {
  BasicJob<Start> get_return_object() { return BasicJob<Start>(*this); }
  Start initial_suspend() noexcept { return note("initial_suspend", 0), Start(); }
  std::suspend_always final_suspend() noexcept {
    return note("final_suspend", 0), std::suspend_always();
  }
  Wait yield_value(unsigned value) { return Wait(value); }
  Wait yield_value(const Obj& object) { return Wait(object.get()); }
  void return_value(unsigned value) { step("return_value", value); }
  void unhandled_exception() {
    try {
      throw;
    } catch (const Error& error) {
      note("unhandled_exception", error.code);
    }
  }
  Logged life{"promise", 0};
};

struct StartLater : std::suspend_always {
  void await_suspend(std::coroutine_handle<> coroutine) const noexcept { resume_later(coroutine); }
};

using Job = BasicJob<StartLater>;
using EagerJob = BasicJob<std::suspend_never>;

// Its promise lets numbers be awaited.
struct TransformingJob {
  struct promise_type : JobPromise<StartLater> {
    TransformingJob get_return_object() { return {UniqueFrame<promise_type>(*this)}; }
    Member await_transform(unsigned value) { return Member(value); }
    template <class T, class = std::enable_if_t<std::is_class<std::decay_t<T>>::value>>
    T&& await_transform(T&& awaitable) {
      return static_cast<T&&>(awaitable);
    }
  };
  UniqueFrame<promise_type> frame;
};

template <class T>
struct Result {
  void return_value(const T& result) { value = result; }
  void return_value(T&& result) { value = std::move(result); }
  T take() { return std::move(value); }
  T value{};
};

template <>
struct Result<void> {
  void return_void() { note("return_void", 0); }
  void take() {}
};

template <class T>
class Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct FinalAwaiter {
    bool await_ready() noexcept { return false; }
    std::coroutine_handle<> await_suspend(Handle self) noexcept { return self.promise().next; }
    void await_resume() noexcept {}
  };

  struct promise_type : Result<T> {
    Task get_return_object() noexcept { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    FinalAwaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() noexcept { error = std::current_exception(); }
    std::coroutine_handle<> next;
    std::exception_ptr error;
    Canary canary;
  };

  struct Awaiter {
    bool await_ready() noexcept { return false; }
    std::coroutine_handle<> await_suspend(std::coroutine_handle<> next) noexcept {
      handle.promise().next = next;
      return handle;
    }
    T await_resume() {
      if (handle.promise().error) std::rethrow_exception(handle.promise().error);
      return handle.promise().take();
    }
    Handle handle;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }
  Awaiter operator co_await() && noexcept { return {handle_}; }

 private:
  explicit Task(Handle handle) noexcept : handle_(handle) {}
  Handle handle_;
};

// Its awaiter takes the frame and resumes it, and says whether it had to wait.
class ResumedTask {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct FinalAwaiter : std::suspend_always {
    void await_suspend(Handle self) const noexcept {
      if (const std::coroutine_handle<> waiter = self.promise().next) resume_later(waiter);
    }
  };

  struct promise_type : Result<unsigned> {
    ResumedTask get_return_object() noexcept { return ResumedTask(*this); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    FinalAwaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() noexcept { error = std::current_exception(); }
    std::coroutine_handle<> next;
    std::exception_ptr error;
    Canary canary;
  };

  struct Awaiter : UniqueFrame<promise_type> {
    bool await_ready() noexcept { return false; }
    bool await_suspend(std::coroutine_handle<> next) {
      handle_.resume();
      if (handle_.done()) return false;
      handle_.promise().next = next;
      return true;
    }
    unsigned await_resume() {
      if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
      return handle_.promise().take();
    }
  };

  Awaiter operator co_await() && noexcept { return {std::move(frame_)}; }

 private:
  explicit ResumedTask(promise_type& promise) : frame_(promise) {}
  UniqueFrame<promise_type> frame_;
};

template <class T>
class Generator {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    Generator get_return_object() noexcept { return Generator(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(const T& value) noexcept {
      current = &value;
      return {};
    }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { error = std::current_exception(); }
    const T* current = nullptr;
    std::exception_ptr error;
    Canary canary;
  };

  struct Iterator {
    const T& operator*() const { return *handle.promise().current; }
    Iterator& operator++() {
      handle.resume();
      if (handle.promise().error) std::rethrow_exception(handle.promise().error);
      return *this;
    }
    bool operator!=(const Iterator& /*end*/) const { return !handle.done(); }
    Handle handle;
  };

  Generator(Generator&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Generator() {
    if (handle_) handle_.destroy();
  }
  Iterator begin() { return ++Iterator{handle_}; }
  Iterator end() { return {}; }

 private:
  explicit Generator(Handle handle) noexcept : handle_(handle) {}
  Handle handle_;
};
