// DEFINE: %{flags} = -std=c++17 -I%inputs

// Warnings print during ordinary lowering, which still writes its output.
// RUN: rm -f %t.o && %movenext-cc %cxx %{flags} -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOCK --implicit-check-not=warning:
// RUN: test -s %t.o
// RUN: %movenext-cc %cxx %{flags} -Wno-async-held-lock -fsyntax-only %s 2>&1 | count 0

// RUN: %movenext --check -Wno-async-held-lock -Wasync-without-await %s -- %{flags} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=IDLE --implicit-check-not=warning:
// RUN: %movenext --check -Wall -Werror -w %s -- %{flags} 2>&1 | count 0

// An error leaves no output, and --check goes on to the next file.
// RUN: rm -f %t && not %movenext -Wall -Werror -Wno-error=async-without-await %s -o %t -- %{flags} \
// RUN:   2>&1 | FileCheck %s --check-prefixes=ERROR,IDLE
// RUN: test ! -e %t
// RUN: not %movenext --check -Wno-all -Werror=async-held-lock %s %s -- %{flags} 2>&1 \
// RUN:   | grep -c 'error:' | grep -x 2

// RUN: not %movenext -Wasync-held %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: '-Wasync-held' names no warning
// UNKNOWN: async-held-lock

#include <mutex>
#include <sequence.h>

MN_ASYNC Sequence locked(std::mutex& mutex) {
  std::lock_guard<std::mutex> guard(mutex);
  // LOCK: [[@LINE+2]]:3: warning: 'guard' holds its mutex {{.*}} [-Wasync-held-lock]
  // ERROR: [[@LINE+1]]:3: error: 'guard' holds its mutex {{.*}} [-Werror=async-held-lock]
  yield(1);
}

template <class Result>
// IDLE: [[@LINE+1]]:17: warning: this async function never awaits
MN_ASYNC Result idle() {}
