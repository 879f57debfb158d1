// Who is waiting for the code that is running.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BACKTRACE_H
#define MN_BACKTRACE_H

#include <iosfwd>
#include <vector>

namespace mn {

/// An async function, and one of its awaits. The strings last as long as the program.
struct AsyncFrame {
  const char* function = nullptr;
  const char* file = nullptr;
  int line = 0;
};

namespace detail {

/// Calls `add(frames, frame)` for each frame of the backtrace.
void list_frames(void* frames, void (*add)(void*, const AsyncFrame&));

}  // namespace detail

/// The async function that this thread resumed last, then the one that awaits it, and so on.
/// A function that has yet to suspend is not listed: it is still on the ordinary stack.
inline std::vector<AsyncFrame> async_backtrace() {
  std::vector<AsyncFrame> frames;
  detail::list_frames(&frames, [](void* list, const AsyncFrame& frame) {
    static_cast<std::vector<AsyncFrame>*>(list)->push_back(frame);
  });
  return frames;
}

/// Writes "function at file:line".
std::ostream& operator<<(std::ostream& out, const AsyncFrame& frame);

}  // namespace mn

#endif  // MN_BACKTRACE_H
