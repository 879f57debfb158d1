//===- Unseen.h - What Clang misses in coroutines ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_RELAY_UNSEEN_H
#define MOVENEXT_LIB_RELAY_UNSEEN_H

#include <vector>

namespace movenext {

struct NotedWarning;
class Tokens;
struct WrittenCoroutine;

/// Adds the warnings that Clang would give if the coroutine were a plain
/// function, but does not, because of the calls that a coroutine implies.
void addUnseen(const WrittenCoroutine &Coroutine, const Tokens &Stream,
               std::vector<NotedWarning> &Warnings);

} // namespace movenext

#endif // MOVENEXT_LIB_RELAY_UNSEEN_H
