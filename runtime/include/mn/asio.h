// Awaiting Asio's operations from an mn::Task, and running async functions on an Asio executor.
// It needs standalone Asio 1.22 or later.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_ASIO_H
#define MN_ASIO_H

#include <mn/cancellation.h>
#include <mn/completion_source.h>
#include <mn/context.h>
#include <mn/task.h>

#include <asio/any_io_executor.hpp>
#include <asio/associated_executor.hpp>
#include <asio/async_result.hpp>
#include <asio/cancellation_signal.hpp>
#include <asio/error.hpp>
#include <asio/execution_context.hpp>
#include <asio/post.hpp>
#include <asio/strand.hpp>
#include <asio/system_error.hpp>
#include <asio/system_executor.hpp>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mn {
namespace detail {

/// An executor that may outlive its `io_context`, as a task that is waiting for a timer or for
/// another thread may. It becomes empty when the `io_context` shuts down.
class WeakExecutor {
 public:
  explicit WeakExecutor(const asio::any_io_executor& executor)
      : table_(asio::use_service<Service>(asio::query(executor, asio::execution::context)).table) {
    const std::lock_guard lock(table_->mutex);
    if (table_->open) table_->executors.emplace(this, executor);
  }
  WeakExecutor(const WeakExecutor&) = delete;
  WeakExecutor& operator=(const WeakExecutor&) = delete;
  ~WeakExecutor() {
    const std::lock_guard lock(table_->mutex);
    table_->executors.erase(this);
  }

  /// Calls `use(executor)`, unless the executor is gone.
  template <class Use>
  void with(Use use) const {
    const std::lock_guard lock(table_->mutex);
    const auto entry = table_->executors.find(this);
    if (entry != table_->executors.end()) use(entry->second);
  }

 private:
  struct Table {
    std::mutex mutex;
    std::map<const WeakExecutor*, asio::any_io_executor> executors;
    bool open = true;
  };

  struct Service final : asio::execution_context::service {
    using key_type = Service;
    explicit Service(asio::execution_context& context) : service(context) {}

    void shutdown() override {
      const std::lock_guard lock(table->mutex);
      table->open = false;
      table->executors.clear();
    }

    std::shared_ptr<Table> table = std::make_shared<Table>();
  };

  std::shared_ptr<Table> table_;
};

}  // namespace detail

/// A context that runs on an Asio executor. Hold it in a `std::shared_ptr`.
class AsioContext final : public SynchronizationContext,
                          public std::enable_shared_from_this<AsioContext> {
 public:
  /// Pass `single_threaded` if only one thread runs the executor, to have deadlocks reported.
  explicit AsioContext(const asio::any_io_executor& executor, bool single_threaded = false)
      : executor_(executor), single_threaded_(single_threaded) {}

  template <class Executor>
  explicit AsioContext(const asio::strand<Executor>& strand) : AsioContext(strand, true) {}

  /// Calls `f` on this context, and gives its task. Until that has finished, the executor counts
  /// it as work, so `io_context::run` does not return.
  template <class F>
  auto run(F f) {
    auto work = std::make_unique<detail::WeakExecutor>(
        asio::prefer(executor(), asio::execution::outstanding_work.tracked));
    auto task = detail::call_on(shared_from_this(), std::move(f));
    detail::TaskState* pending = detail::Access::pending(task);
    return detail::call_after(pending, [task = std::move(task), work = std::move(work)]() mutable {
      return std::move(task);
    });
  }

  /// The executor, or an empty one once its `io_context` has shut down.
  asio::any_io_executor executor() const {
    asio::any_io_executor copy;
    executor_.with([&](const asio::any_io_executor& executor) { copy = executor; });
    return copy;
  }

  void post(std::function<void()> work) override {
    detail::schedule(this, [self = shared_from_this(), work = std::move(work)] {
      const detail::ContextScope scope(self);
      work();
    });
  }

  bool is_single_threaded() const noexcept override { return single_threaded_; }

 private:
  void post_work(detail::Work& work) override {
    struct Drop {
      void operator()(detail::Work* dropped) const noexcept { detail::drop_work(*dropped); }
    };
    std::unique_ptr<detail::Work, Drop> owned(&work);
    executor_.with([&](const asio::any_io_executor& executor) {
      asio::post(executor, [held = std::move(owned)]() mutable { held.release()->run(); });
    });
  }

  detail::WeakExecutor executor_;
  bool single_threaded_;
};

/// The type of `use_task`.
struct UseTask {
  /// The same completion token, for an operation that `token` cancels.
  UseTask operator()(CancellationToken token) const noexcept { return {std::move(token)}; }

  CancellationToken cancellation;
};

/// A completion token that makes an Asio operation start at once and return an `mn::Task`. An error
/// is thrown as `asio::system_error`, or as `OperationCanceled` if the operation was aborted.
inline const UseTask use_task{};

namespace detail {

/// What a task gives for the values that an operation completes with.
template <class... Values>
struct AsioValues {
  using type = std::tuple<Values...>;
  static void deliver(const TaskCompletionSource<type>& source, Values... values) {
    source.set_result(type(std::move(values)...));
  }
};

template <class Value>
struct AsioValues<Value> {
  using type = Value;
  static void deliver(const TaskCompletionSource<type>& source, Value value) {
    source.set_result(std::move(value));
  }
};

template <>
struct AsioValues<> {
  using type = void;
  static void deliver(const TaskCompletionSource<>& source) { source.set_result(); }
};

/// The same, after a leading error has been turned into an exception.
template <class... Args>
struct AsioResult : AsioValues<Args...> {};

template <class... Values>
struct AsioResult<std::exception_ptr, Values...> : AsioValues<Values...> {
  template <class Source>
  static void deliver(const Source& source, std::exception_ptr error, Values... values) {
    if (error) return source.set_exception(std::move(error));
    AsioValues<Values...>::deliver(source, std::move(values)...);
  }
};

template <class... Values>
struct AsioResult<asio::error_code, Values...> : AsioValues<Values...> {
  template <class Source>
  static void deliver(const Source& source, asio::error_code error, Values... values) {
    if (error == asio::error::operation_aborted) return source.set_canceled();
    if (error) {
      // The original shares its message with the copy, and must be gone before a waiter has that.
      std::exception_ptr failure = std::make_exception_ptr(asio::system_error(error));
      return source.set_exception(std::move(failure));
    }
    AsioValues<Values...>::deliver(source, std::move(values)...);
  }
};

/// Carries a cancellation from any thread to an operation.
///
/// Asio allows its signal to be used only in step with the operation. So the signal is emitted on a
/// strand, which also runs the operation's handlers.
class AsioCancellation : public std::enable_shared_from_this<AsioCancellation> {
 public:
  explicit AsioCancellation(const asio::any_io_executor& executor) : executor_(executor) {}

  asio::cancellation_slot slot() noexcept { return signal_.slot(); }

  /// Called once the operation has started. It may have ended already, on another thread.
  void listen(const CancellationToken& token) {
    registration_ = token.on_cancel([weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->post_signal();
    });
  }

  void on_completion() noexcept { completed_ = true; }

 private:
  void post_signal() {
    executor_.with([this](const asio::any_io_executor& executor) {
      asio::post(executor, [weak = weak_from_this()] {
        const auto self = weak.lock();
        if (self && !self->completed_) self->signal_.emit(asio::cancellation_type::terminal);
      });
    });
  }

  WeakExecutor executor_;
  asio::cancellation_signal signal_;
  std::atomic<bool> completed_{false};
  CancellationRegistration registration_;
};

/// The completion handler that `use_task` stands for.
template <class... Args>
struct AsioHandler {
  using Result = AsioResult<Args...>;
  using executor_type = asio::any_io_executor;
  using cancellation_slot_type = asio::cancellation_slot;

  executor_type get_executor() const noexcept { return executor; }
  cancellation_slot_type get_cancellation_slot() const noexcept {
    return cancellation ? cancellation->slot() : cancellation_slot_type();
  }

  void operator()(Args... args) {
    if (cancellation) cancellation->on_completion();
    Result::deliver(source, std::move(args)...);
  }

  TaskCompletionSource<typename Result::type> source;
  executor_type executor;
  std::shared_ptr<AsioCancellation> cancellation;
};

/// Where an operation's handlers run: on the current context if that is Asio's, so that its strand
/// covers them, and otherwise on the I/O object's executor.
template <class Initiation>
asio::any_io_executor executor_for(const Initiation& initiation) {
  if (const auto* context = dynamic_cast<const AsioContext*>(thread_context().get()))
    if (auto executor = context->executor()) return executor;
  return asio::get_associated_executor(initiation);
}

}  // namespace detail
}  // namespace mn

template <class Return, class... Args>
class asio::async_result<mn::UseTask, Return(Args...)> {
  using Handler = mn::detail::AsioHandler<std::decay_t<Args>...>;

 public:
  using return_type = mn::Task<typename Handler::Result::type>;

  template <class Initiation, class... InitiationArgs>
  static return_type initiate(Initiation initiation, const mn::UseTask& token,
                              InitiationArgs&&... args) {
    Handler handler{{}, mn::detail::executor_for(initiation), nullptr};
    return_type task = handler.source.task();
    if (token.cancellation.is_canceled()) {
      handler.source.set_canceled();
      return task;
    }
    if (token.cancellation.can_be_canceled()) {
      handler.executor = asio::make_strand(handler.executor);
      handler.cancellation = std::make_shared<mn::detail::AsioCancellation>(handler.executor);
    }
    const auto cancellation = handler.cancellation;
    std::move(initiation)(std::move(handler), std::forward<InitiationArgs>(args)...);
    if (cancellation) cancellation->listen(token.cancellation);
    return task;
  }
};

#endif  // MN_ASIO_H
