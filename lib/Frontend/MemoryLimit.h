//===- MemoryLimit.h - A bound on a parse that runs away --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_MEMORYLIMIT_H
#define MOVENEXT_LIB_FRONTEND_MEMORYLIMIT_H

#include <algorithm>
#include <sys/resource.h>
#include <unistd.h>

namespace movenext {

/// While it lives, the process may have 8 GB of data, or half of the machine's
/// memory if that is less. A limit that the user has set stays as it is.
class MemoryLimit {
public:
  MemoryLimit() {
    getrlimit(RLIMIT_DATA, &Before);
    rlimit Bounded = Before;
    if (Before.rlim_cur == RLIM_INFINITY)
      Bounded.rlim_cur =
          std::min(rlim_t(8) << 30,
                   rlim_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2);
    setrlimit(RLIMIT_DATA, &Bounded);
  }
  MemoryLimit(const MemoryLimit &) = delete;
  MemoryLimit &operator=(const MemoryLimit &) = delete;
  ~MemoryLimit() { setrlimit(RLIMIT_DATA, &Before); }

private:
  rlimit Before{};
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_MEMORYLIMIT_H
