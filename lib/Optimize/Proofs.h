//===- Proofs.h - What a library does with a frame --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_PROOFS_H
#define MOVENEXT_LIB_OPTIMIZE_PROOFS_H

#include "movenext/Optimize/Optimize.h"

namespace clang {
class CallExpr;
class CoawaitExpr;
class CXXForRangeStmt;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace movenext {

/// What holds on every path of the statement that uses the result of a call.
struct Ownership {
  /// The callee's frame is destroyed by the end of the statement.
  bool Destroys = false;
  /// The destructor of the call's result does that, and nothing else.
  bool OnlyDestroys = false;
};

struct AwaitProof : Ownership {
  /// await_suspend returns the callee, which has not started and which nobody
  /// else knows.
  bool StartsCallee = false;
};

/// `co_await` of `Call`, in a coroutine with the promise `Promise`.
struct AwaitedCall {
  const clang::CoawaitExpr &Await;
  const clang::VarDecl &Promise;
  const clang::CallExpr &Call;
  const clang::FunctionDecl &Callee;
};

AwaitProof proveAwait(const AwaitedCall &Site, Interposable Symbols);

/// For a callee whose body never suspends: whether it always transfers straight
/// back, with the caller's promise untouched and its handle given to no other.
bool comesStraightBack(const AwaitedCall &Site, Interposable Symbols);

struct LoopProof : Ownership {
  /// Each increment resumes the callee, which therefore has not finished.
  bool AlwaysResumes = false;
};

LoopProof proveLoop(const clang::CXXForRangeStmt &Loop,
                    const clang::CallExpr &Call,
                    const clang::FunctionDecl &Callee, Interposable Symbols);

/// Whether no exception leaves a call, once the frame has its memory.
bool startsQuietly(const clang::FunctionDecl &Coroutine, Interposable Symbols);

/// Whether no exception leaves a resumption, and the final suspension always
/// suspends and calls nothing unknown.
bool endsQuietly(const clang::FunctionDecl &Coroutine, Interposable Symbols);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_PROOFS_H
