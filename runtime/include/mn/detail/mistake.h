// Turns a common mistake into a plain message at the user's line.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_DETAIL_MISTAKE_H
#define MN_DETAIL_MISTAKE_H

// Marks an overload that only a mistake selects. It is never defined.
#if defined(__clang__) || __GNUC__ >= 12
#define MN_MISTAKE(message) __attribute__((__unavailable__(message)))
#else
#define MN_MISTAKE(message) __attribute__((__error__(message)))
#endif

#endif  // MN_DETAIL_MISTAKE_H
