// Lazy sequences. This header needs no library and no threads.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_GENERATOR_H
#define MN_GENERATOR_H

#include <coroutine>
#include <cstddef>
#include <exception>
#include <functional>
#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

/// An input iterator over the generator that `Pointer` points at. A default one is the end.
template <class Pointer, class T>
class GeneratorIterator {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = std::remove_cv_t<std::remove_reference_t<T>>;
  using difference_type = std::ptrdiff_t;
  using reference = std::conditional_t<std::is_reference_v<T>, T, T&>;
  using pointer = std::add_pointer_t<T>;

  /// What `it++` gives, so that `*it++` works.
  struct Previous {
    reference operator*() noexcept { return static_cast<reference>(value); }
    std::conditional_t<std::is_rvalue_reference_v<T>, value_type, T> value;
  };

  GeneratorIterator() = default;
  explicit GeneratorIterator(Pointer generator) noexcept : generator_(std::move(generator)) {}

  reference operator*() const noexcept { return static_cast<reference>(*generator_->current()); }
  pointer operator->() const noexcept { return generator_->current(); }

  GeneratorIterator& operator++() {
    generator_->advance();
    return *this;
  }
  Previous operator++(int) {
    Previous previous{std::forward<T>(*generator_->current())};
    ++*this;
    return previous;
  }

  friend bool operator==(const GeneratorIterator& a, const GeneratorIterator& b) noexcept {
    return a.at_end() == b.at_end();
  }
  friend bool operator!=(const GeneratorIterator& a, const GeneratorIterator& b) noexcept {
    return !(a == b);
  }

 private:
  bool at_end() const noexcept { return !generator_ || !generator_->current(); }

  Pointer generator_{};
};

/// Runs a generator's function, and holds where its current value is.
template <class T>
class GeneratorPromise {
  using Value = std::remove_reference_t<T>;

  struct YieldCopy : std::suspend_always {
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> handle) noexcept {
      handle.promise().current_ = std::addressof(copy);
    }
    std::remove_cv_t<Value> copy;
  };

 public:
  std::suspend_always initial_suspend() const noexcept { return {}; }
  std::suspend_always final_suspend() noexcept {
    current_ = nullptr;
    return {};
  }
  void return_void() const noexcept {}
  void unhandled_exception() noexcept { error_ = std::current_exception(); }

  /// A temporary lasts until the function resumes, so it is enough to point at it.
  std::suspend_always yield_value(T&& value) noexcept {
    current_ = std::addressof(value);
    return {};
  }

  /// A variable is copied, since the consumer may move from what it is given.
  template <class Same = T, std::enable_if_t<!std::is_lvalue_reference_v<Same>, int> = 0>
  YieldCopy yield_value(const Value& value) {
    return {{}, value};
  }

  /// A `Generator` can't await: return an `AsyncGenerator` instead.
  template <class Operand>
  void await_transform(Operand&&) = delete;

 protected:
  Value* current_ = nullptr;
  std::exception_ptr error_;
};

}  // namespace detail

/// The values that a function yields. The function runs only as far as they are asked for, and its
/// locals end with the generator. `T` may be move-only or a reference.
template <class T>
class [[nodiscard]] Generator {
 public:
  class promise_type : public detail::GeneratorPromise<T> {
   public:
    Generator get_return_object() noexcept { return Generator(this); }

    std::add_pointer_t<T> current() const noexcept { return this->current_; }

    void advance() {
      handle().resume();
      if (!this->current_ && this->error_)
        std::rethrow_exception(std::exchange(this->error_, nullptr));
    }

   private:
    friend Generator;
    auto handle() noexcept { return std::coroutine_handle<promise_type>::from_promise(*this); }
  };

  using iterator = detail::GeneratorIterator<promise_type*, T>;

  /// An empty sequence.
  Generator() = default;
  Generator(Generator&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}
  Generator& operator=(Generator other) noexcept {
    std::swap(promise_, other.promise_);
    return *this;
  }
  ~Generator() {
    if (promise_) promise_->handle().destroy();
  }

  /// Runs the function to its first value. A later call stays at the current one.
  iterator begin() {
    if (promise_ && !promise_->current() && !promise_->handle().done()) promise_->advance();
    return iterator(promise_);
  }
  iterator end() const noexcept { return {}; }

 private:
  template <class F, class... Args>
  friend class Enumerable;
  using yielded_type = T;

  explicit Generator(promise_type* promise) noexcept : promise_(promise) {}

  promise_type* promise_ = nullptr;
};

/// A sequence that can be looped over many times. Each loop has a generator of its own, which ends
/// with the loop's iterators.
template <class F, class... Args>
class Enumerable {
  using Source = std::invoke_result_t<const F&, const Args&...>;
  using Pointer = std::shared_ptr<typename Source::promise_type>;

 public:
  using iterator = detail::GeneratorIterator<Pointer, typename Source::yielded_type>;

  explicit Enumerable(F f, Args... args) : f_(std::move(f)), args_(std::move(args)...) {}

  iterator begin() const {
    auto source = std::make_shared<Source>(std::apply(f_, args_));
    source->begin();
    return iterator(Pointer(source, source->promise_));
  }
  iterator end() const noexcept { return {}; }

 private:
  F f_;
  std::tuple<Args...> args_;
};

/// A sequence that calls `f(args...)` afresh for each loop. It keeps copies of both.
template <class F, class... Args>
Enumerable<F, Args...> enumerable(F f, Args... args) {
  return Enumerable<F, Args...>(std::move(f), std::move(args)...);
}

}  // namespace mn

#endif  // MN_GENERATOR_H
