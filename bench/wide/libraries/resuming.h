// A library in another style. await_transform moves a task into its awaiter, whose await_suspend
// resumes the child and says whether it had to wait. A generator keeps a copy of its value.
#pragma once

#include <variant>

#include "../../programs/coro.h"

namespace lib {

using coro::RunQueue;

template <class T>
class Task;

class PromiseBase {
public:
    struct Finish : std::suspend_always {
        template <class Promise>
        void await_suspend(std::coroutine_handle<Promise> finished) const noexcept {
            if (const std::coroutine_handle<> waiter = finished.promise().waiter) waiter.resume();
        }
    };

    std::suspend_always initial_suspend() const noexcept { return {}; }
    Finish final_suspend() const noexcept { return {}; }

    template <class T>
    typename Task<T>::Awaiter await_transform(Task<T>&& task) const noexcept {
        return {std::move(task)};
    }
    RunQueue::Pause await_transform(RunQueue::Pause pause) const noexcept { return pause; }

    // Set only once the task has had to wait.
    std::coroutine_handle<> waiter;
};

template <class T>
class [[nodiscard]] Task {
public:
    struct promise_type : PromiseBase {
        Task get_return_object() noexcept { return Task(*this); }
        void return_value(T value) { result.template emplace<T>(std::move(value)); }
        void unhandled_exception() noexcept { result = std::current_exception(); }

        std::variant<std::monostate, T, std::exception_ptr> result;
    };

    struct Awaiter;

    Task(Task&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
    ~Task() {
        if (frame_) frame_.destroy();
    }

    // Runs the task to its first suspension. True if that is its end.
    bool start() {
        frame_.resume();
        return frame_.done();
    }

    T take_result() {
        auto& result = frame_.promise().result;
        if (auto* error = std::get_if<std::exception_ptr>(&result)) std::rethrow_exception(*error);
        return std::move(std::get<T>(result));
    }

private:
    using Handle = std::coroutine_handle<promise_type>;

    explicit Task(promise_type& promise) noexcept : frame_(Handle::from_promise(promise)) {}

    Handle frame_;
};

template <class T>
struct Task<T>::Awaiter {
    bool await_ready() const noexcept { return false; }
    bool await_suspend(std::coroutine_handle<> waiter) {
        if (task.start()) return false;
        task.frame_.promise().waiter = waiter;
        return true;
    }
    T await_resume() { return task.take_result(); }

    Task task;
};

template <class T>
T sync_wait(RunQueue& queue, Task<T> task) {
    if (!task.start()) queue.run();
    return task.take_result();
}

template <class T>
class [[nodiscard]] Generator {
public:
    struct promise_type {
        Generator get_return_object() noexcept { return Generator(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() const noexcept { return {}; }
        std::suspend_always final_suspend() const noexcept { return {}; }
        std::suspend_always yield_value(T value) {
            current = std::move(value);
            return {};
        }
        void return_void() const noexcept {}
        void unhandled_exception() { throw; }

        T current{};
    };
    using Handle = std::coroutine_handle<promise_type>;

    // The end is an iterator with no frame.
    class Iterator {
    public:
        explicit Iterator(Handle frame = {}) noexcept : frame_(frame) {}

        T& operator*() const noexcept { return frame_.promise().current; }
        bool operator!=(const Iterator& other) const noexcept { return frame_ != other.frame_; }
        Iterator& operator++() {
            frame_.resume();
            if (frame_.done()) frame_ = nullptr;
            return *this;
        }

    private:
        Handle frame_;
    };

    Generator(Generator&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
    ~Generator() {
        if (frame_) frame_.destroy();
    }

    Iterator begin() { return ++Iterator(frame_); }
    Iterator end() const noexcept { return Iterator(); }

private:
    explicit Generator(Handle frame) noexcept : frame_(frame) {}

    Handle frame_;
};

}  // namespace lib
