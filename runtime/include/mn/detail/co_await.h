// The name under which the runtime declares and calls `operator co_await`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_CO_AWAIT_H
#define MN_DETAIL_CO_AWAIT_H

#include <coroutine>

// A compiler with no coroutines knows the operator by the name that lowered code gives it.
#if defined(__movenext__) || !defined(MN_OPERATOR_CO_AWAIT)
#define MN_CO_AWAIT operator co_await
#else
#define MN_CO_AWAIT MN_OPERATOR_CO_AWAIT
#endif

#endif  // MN_DETAIL_CO_AWAIT_H
