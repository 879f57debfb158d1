// Marks a type that does nothing unless it is kept or awaited.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_BARE_NODISCARD_H
#define MN_BARE_NODISCARD_H

#if __cplusplus >= 201703L
#define MN_BARE_NODISCARD [[nodiscard]]
#else
#define MN_BARE_NODISCARD
#endif

#endif  // MN_BARE_NODISCARD_H
