// The values of AsyncLocals.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/async_local.h>

#include <vector>

#include "process.h"

namespace mn::detail {

/// What a thread had before the call that is running changed a value.
struct SavedFlow {
  Ref<Flow> flow;
  int unsaved_calls;
  SavedFlow* outer;
};

namespace {

struct LocalValue {
  const void* key;
  std::weak_ptr<const void> owner;  // It also keeps the key's address from being reused.
  std::shared_ptr<const void> value;
};

struct LocalValues final : Flow {
  std::vector<LocalValue> values;
};

const std::vector<LocalValue>& values_of(const Flow& flow) noexcept {
  return static_cast<const LocalValues&>(flow).values;
}

}  // namespace

void Flow::release() noexcept {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1)
    delete static_cast<LocalValues*>(this);
}

void restore_flow() noexcept {
  ThreadData& thread = thread_data();
  const std::unique_ptr<SavedFlow> saved(thread.saved_flow);
  thread.saved_flow = saved ? saved->outer : nullptr;
  thread.unsaved_calls = saved ? saved->unsaved_calls - 1 : 0;
  thread.flow = saved ? std::move(saved->flow) : Ref<Flow>();
}

const void* find_local(const void* key) noexcept {
  if (const Ref<Flow>& flow = this_thread().flow)
    for (const LocalValue& each : values_of(*flow))
      if (each.key == key) return each.value.get();
  return nullptr;
}

void set_local(const std::shared_ptr<const void>& key, std::shared_ptr<const void> value) {
  ThreadData& thread = thread_data();
  if (!thread.process.all_count_calls) start_counting_calls();
  auto changed = std::make_unique<LocalValues>();
  changed->values.push_back({key.get(), key, std::move(value)});
  if (thread.flow)
    for (const LocalValue& each : values_of(*thread.flow))
      if (each.key != key.get() && !each.owner.expired()) changed->values.push_back(each);
  if (thread.unsaved_calls > 0) {
    thread.saved_flow = new SavedFlow{thread.flow, thread.unsaved_calls, thread.saved_flow};
    thread.unsaved_calls = 0;
  }
  thread.flow = Ref<Flow>::adopt(changed.release());
}

}  // namespace mn::detail
