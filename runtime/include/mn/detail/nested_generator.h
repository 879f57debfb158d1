// Lets async generators that call or own one another nest to any depth, in bounded stack.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_NESTED_GENERATOR_H
#define MN_DETAIL_NESTED_GENERATOR_H

#include <mn/detail/list.h>
#include <mn/detail/state.h>

#include <coroutine>

namespace mn::detail {

class NestedGenerator : public Link {
 public:
  /// Runs the steps that this thread has put off.
  static void resume_all() noexcept;

 protected:
  /// Counts a `next()` that is on the stack. The outermost runs the steps that were put off.
  class Nesting {
   public:
    Nesting() noexcept { ++thread_.nested_generators; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() {
      if (thread_.nested_generators == 1 && thread_.has_put_off) resume_all();
      --thread_.nested_generators;
    }

    bool is_deep() const noexcept { return thread_.nested_generators > 64; }

   private:
    Thread& thread_ = this_thread();
  };

  void resume_later(std::coroutine_handle<> handle, TaskState& step) noexcept;

  /// Destroys the frame now, unless many are being destroyed around it and the stack is running
  /// out. Then it is destroyed after them.
  void destroy(std::coroutine_handle<> handle) noexcept;

 private:
  std::coroutine_handle<> handle_;
  TaskState* step_ = nullptr;
};

}  // namespace mn::detail

#endif  // MN_DETAIL_NESTED_GENERATOR_H
