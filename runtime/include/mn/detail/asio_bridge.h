// The body of <mn/asio.h> and of <mn/boost_asio.h>, so it has no guard. Each of them defines:
//   MN_ASIO          its Asio's namespace
//   MN_ASIO_BRIDGE   the inline namespace for all this, in which `bridge::ErrorCode` and
//                    `bridge::SystemError` are that Asio's
//   MN_ASIO_CANCELS  whether that Asio can cancel one operation
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/cancellation.h>
#include <mn/completion_source.h>
#include <mn/context.h>
#include <mn/detail/use_task.h>
#include <mn/task.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mn {
inline namespace MN_ASIO_BRIDGE {
namespace bridge {

/// An executor that may outlive its `io_context`, as a task that is waiting for a timer or for
/// another thread may. It becomes empty when the `io_context` shuts down.
class WeakExecutor {
 public:
  explicit WeakExecutor(const MN_ASIO::any_io_executor& executor)
      : table_(MN_ASIO::use_service<Service>(MN_ASIO::query(executor, MN_ASIO::execution::context))
                   .table) {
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
    std::recursive_mutex mutex;  // Work that cannot be posted is dropped, which may post more.
    std::map<const WeakExecutor*, MN_ASIO::any_io_executor> executors;
    bool open = true;
  };

  struct Service final : MN_ASIO::execution_context::service {
    using key_type = Service;
    explicit Service(MN_ASIO::execution_context& context) : service(context) {}

    void shutdown() override {
      const std::lock_guard lock(table->mutex);
      table->open = false;
      table->executors.clear();
    }

    std::shared_ptr<Table> table = std::make_shared<Table>();
  };

  std::shared_ptr<Table> table_;
};

}  // namespace bridge

/// A context that runs on an Asio executor. Hold it in a `std::shared_ptr`.
class AsioContext : public SynchronizationContext,
                    public std::enable_shared_from_this<AsioContext> {
 public:
  /// Pass `single_threaded` if only one thread runs the executor, to have deadlocks reported.
  explicit AsioContext(const MN_ASIO::any_io_executor& executor, bool single_threaded = false)
      : executor_(executor), single_threaded_(single_threaded) {}

  template <class Executor>
  explicit AsioContext(const MN_ASIO::strand<Executor>& strand) : AsioContext(strand, true) {}

  /// Calls `f` on this context, and gives its task. Until that has finished, the executor counts
  /// it as work, so `io_context::run` does not return.
  template <class F>
  auto run(F f) {
    auto work = std::make_unique<bridge::WeakExecutor>(
        MN_ASIO::prefer(executor(), MN_ASIO::execution::outstanding_work.tracked));
    auto call = [work = std::move(work), f = std::move(f)]() mutable -> decltype(auto) {
      return f();
    };
    return detail::start_job_on<detail::Call<decltype(call)>>(shared_from_this(), std::move(call));
  }

  /// The executor, or an empty one once its `io_context` has shut down.
  MN_ASIO::any_io_executor executor() const {
    MN_ASIO::any_io_executor copy;
    executor_.with([&](const MN_ASIO::any_io_executor& executor) { copy = executor; });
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
  void post_work(detail::Work& work) noexcept override {
    struct Drop {
      void operator()(detail::Work* dropped) const noexcept { detail::drop_work(*dropped); }
    };
    std::unique_ptr<detail::Work, Drop> owned(&work);
    const auto post = [&](const MN_ASIO::any_io_executor& executor) {
      MN_ASIO::post(executor, [held = std::move(owned)]() mutable { held.release()->run(); });
    };
    if (const auto error = detail::catching([&] { executor_.with(post); }))
      detail::report_unobserved(error);
  }

  bridge::WeakExecutor executor_;
  bool single_threaded_;
};

namespace bridge {

/// The context of the functions that had none when an operation woke them. They go on where the
/// operation's handler ran, and the executor counts them as work until they end.
class AdoptingContext final : public AsioContext {
 public:
  explicit AdoptingContext(const MN_ASIO::any_io_executor& executor)
      : AsioContext(MN_ASIO::prefer(executor, MN_ASIO::execution::outstanding_work.tracked)) {}

 private:
  bool adopts_waiters() const noexcept override { return true; }
};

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
struct AsioResult<ErrorCode, Values...> : AsioValues<Values...> {
  template <class Source>
  static void deliver(const Source& source, ErrorCode error, Values... values) {
    if (error == MN_ASIO::error::operation_aborted) return source.set_canceled();
    if (error) {
      // The original shares its message with the copy, and must be gone before a waiter has that.
      std::exception_ptr failure = detail::make_error<SystemError>(error);
      return source.set_exception(std::move(failure));
    }
    AsioValues<Values...>::deliver(source, std::move(values)...);
  }
};

#if MN_ASIO_CANCELS
/// Carries a cancellation from any thread to an operation.
///
/// Asio allows its signal to be used only in step with the operation. So the signal is emitted on a
/// strand, which also runs the operation's handlers.
class AsioCancellation final : public std::enable_shared_from_this<AsioCancellation>,
                               detail::CancellationHook {
 public:
  explicit AsioCancellation(const MN_ASIO::any_io_executor& executor)
      : CancellationHook(on_cancel), executor_(executor) {}
  AsioCancellation(const AsioCancellation&) = delete;
  AsioCancellation& operator=(const AsioCancellation&) = delete;
  ~AsioCancellation() { detach(); }

  MN_ASIO::cancellation_slot slot() noexcept { return signal_.slot(); }

  /// Called once the operation has started. It may have ended already, on another thread.
  void listen(const CancellationToken& token) {
    if (!attach(token)) post_signal();
  }

  void on_completion() noexcept { completed_ = true; }

 private:
  static void on_cancel(CancellationHook& hook) {
    static_cast<AsioCancellation&>(hook).post_signal();
  }

  void post_signal() {
    executor_.with([this](const MN_ASIO::any_io_executor& executor) {
      MN_ASIO::post(executor, [weak = weak_from_this()] {
        const auto self = weak.lock();
        if (self && !self->completed_) self->signal_.emit(MN_ASIO::cancellation_type::terminal);
      });
    });
  }

  WeakExecutor executor_;
  MN_ASIO::cancellation_signal signal_;
  std::atomic<bool> completed_{false};
};
#endif

/// The completion handler that `use_task` stands for.
template <class... Args>
struct AsioHandler {
  using Result = AsioResult<Args...>;
  using executor_type = MN_ASIO::any_io_executor;

  executor_type get_executor() const noexcept { return executor; }

  void operator()(Args... args) {
#if MN_ASIO_CANCELS
    if (cancellation) cancellation->on_completion();
#endif
    const detail::ContextScope scope(std::move(adopter));
    Result::deliver(source, std::move(args)...);
  }

  TaskCompletionSource<typename Result::type> source;
  executor_type executor;
  std::shared_ptr<SynchronizationContext> adopter;

#if MN_ASIO_CANCELS
  using cancellation_slot_type = MN_ASIO::cancellation_slot;
  cancellation_slot_type get_cancellation_slot() const noexcept {
    return cancellation ? cancellation->slot() : cancellation_slot_type();
  }

  std::shared_ptr<AsioCancellation> cancellation;
#endif
};

/// Chooses where an operation's handlers run: on the current context if that is Asio's, so that its
/// strand covers them, and otherwise on the I/O object's executor.
template <class Handler, class Initiation>
void place_handler(Handler& handler, const Initiation& initiation) {
  const detail::ContextPtr& current = detail::thread_context();
  const auto* context = dynamic_cast<const AsioContext*>(current.get());
  if (context) handler.executor = context->executor();
  if (handler.executor) {
    handler.adopter = current;
    return;
  }
  const auto own = MN_ASIO::get_associated_executor(initiation);
  handler.executor = own;
  if (!current && !std::is_same_v<decltype(own), const MN_ASIO::system_executor>)
    handler.adopter = std::make_shared<AdoptingContext>(handler.executor);
}

template <class... Args>
struct AsioAsyncResult {
  using Handler = AsioHandler<std::decay_t<Args>...>;
  using return_type = Task<typename Handler::Result::type>;

  template <class Initiation, class... InitiationArgs>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): some can be called only as rvalues.
  static return_type initiate(Initiation initiation, UseTask /*token*/, InitiationArgs&&... args) {
    Handler handler;
    return_type task = prepare(handler, initiation);
    std::move(initiation)(std::move(handler), std::forward<InitiationArgs>(args)...);
    return task;
  }

  template <class Initiation, class... InitiationArgs>
  static return_type initiate([[maybe_unused]] Initiation initiation,
                              [[maybe_unused]] const UseTaskUntil& token,
                              [[maybe_unused]] InitiationArgs&&... args) {
    static_assert(MN_ASIO_CANCELS || sizeof(Initiation) == 0,
                  "use_task(token) needs Boost 1.77 or later; with this one, pass use_task, and "
                  "cancel or close the socket in token.on_cancel");
    Handler handler;
    return_type task = prepare(handler, initiation);
#if MN_ASIO_CANCELS
    if (token.cancellation.is_canceled()) {
      handler.source.set_canceled();
      return task;
    }
    if (token.cancellation.can_be_canceled()) {
      handler.executor = MN_ASIO::make_strand(handler.executor);
      handler.cancellation = std::make_shared<AsioCancellation>(handler.executor);
    }
    const auto cancellation = handler.cancellation;
    std::move(initiation)(std::move(handler), std::forward<InitiationArgs>(args)...);
    if (cancellation) cancellation->listen(token.cancellation);
#endif
    return task;
  }

 private:
  template <class Initiation>
  static return_type prepare(Handler& handler, const Initiation& initiation) {
    place_handler(handler, initiation);
    return_type task = handler.source.task();
    detail::hold_clock(*detail::Access::state(task));
    return task;
  }
};

}  // namespace bridge
}  // namespace MN_ASIO_BRIDGE
}  // namespace mn

template <class Return, class... Args>
class MN_ASIO::async_result<mn::UseTask, Return(Args...)>
    : public mn::MN_ASIO_BRIDGE::bridge::AsioAsyncResult<Args...> {};

template <class Return, class... Args>
class MN_ASIO::async_result<mn::UseTaskUntil, Return(Args...)>
    : public mn::MN_ASIO_BRIDGE::bridge::AsioAsyncResult<Args...> {};

#undef MN_ASIO
#undef MN_ASIO_BRIDGE
#undef MN_ASIO_CANCELS
