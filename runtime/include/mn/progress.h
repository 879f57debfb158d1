// Reports from a job to whoever started it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_PROGRESS_H
#define MN_PROGRESS_H

#include <mn/context.h>

#include <functional>
#include <memory>
#include <utility>

namespace mn {

/// Carries values to a callback, on the context where it was made. With none, the callback runs on
/// the pool, where calls may overlap. Copies share the callback.
template <class T>
class Progress {
 public:
  explicit Progress(std::function<void(T)> callback)
      : callback_(std::make_shared<std::function<void(T)>>(std::move(callback))) {}

  /// Queues a call, and returns at once. Any thread may call this.
  void report(T value) const {
    detail::schedule(context_.get(),
                     [callback = callback_, shared = std::make_shared<T>(std::move(value))] {
                       (*callback)(std::move(*shared));
                     });
  }

 private:
  std::shared_ptr<std::function<void(T)>> callback_;
  std::shared_ptr<SynchronizationContext> context_ = SynchronizationContext::current();
};

}  // namespace mn

#endif  // MN_PROGRESS_H
