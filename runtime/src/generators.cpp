// Async generators that are nested deeply.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/detail/nested_generator.h>
#include <pthread.h>

#include "process.h"

namespace mn::detail {
namespace {

bool stack_is_half_used(ThreadData& thread) noexcept {
  pthread_attr_t attributes;
  if (!thread.stack_middle && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    thread.stack_middle = static_cast<char*>(lowest) + size / 2;
  }
  return !thread.stack_middle || __builtin_frame_address(0) < thread.stack_middle;
}

}  // namespace

void NestedGenerator::resume_later(std::coroutine_handle<> handle, TaskState& step) noexcept {
  handle_ = handle;
  step_ = &step;
  thread_data().generators_to_resume.push_back(*this);
  thread_data().has_put_off = true;
}

void NestedGenerator::resume_all() noexcept {
  ThreadData& thread = thread_data();
  ++thread.nested_generators;
  while (NestedGenerator* generator = thread.generators_to_resume.pop_front()) {
    generator->step_->enter();
    generator->handle_.resume();
  }
  --thread.nested_generators;
  thread.has_put_off = false;
}

void NestedGenerator::destroy(std::coroutine_handle<> handle) noexcept {
  ThreadData& thread = thread_data();
  // An inner generator may borrow from the one that owns it, so the order changes only if it must.
  constexpr int surely_safe = 64;
  if (thread.destroying_generators > surely_safe && stack_is_half_used(thread)) {
    handle_ = handle;
    return thread.generators_to_destroy.push_back(*this);
  }
  const bool outermost = ++thread.destroying_generators == 1;
  handle.destroy();
  while (NestedGenerator* next = outermost ? thread.generators_to_destroy.pop_front() : nullptr)
    std::exchange(next->handle_, nullptr).destroy();
  --thread.destroying_generators;
}

}  // namespace mn::detail
