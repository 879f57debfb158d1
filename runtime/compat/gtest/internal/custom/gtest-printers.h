// GoogleTest includes this after it has defined its macros. In an editor, an async function is an
// ordinary one that returns a task, so there its assertions must not return `void`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma GCC system_header

#if defined(MN_EDITOR) && !defined(__movenext__)
// The loop tells an analyser that nothing runs after a failure. It names a function that is not
// defined, so a test that is compiled like this by mistake does not link.
extern "C" __attribute__((__noreturn__)) void mn_editor_is_not_for_builds();
#define MN_EDITOR_LEAVE for (;; mn_editor_is_not_for_builds())
#undef GTEST_FATAL_FAILURE_
#define GTEST_FATAL_FAILURE_(message) \
  MN_EDITOR_LEAVE GTEST_MESSAGE_(message, ::testing::TestPartResult::kFatalFailure)
#undef GTEST_SKIP_
#define GTEST_SKIP_(message) \
  MN_EDITOR_LEAVE GTEST_MESSAGE_(message, ::testing::TestPartResult::kSkip)
#endif

#include_next <gtest/internal/custom/gtest-printers.h>
