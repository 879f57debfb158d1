//===- Proofs.h - What a library does with a frame --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_PROOFS_H
#define MOVENEXT_LIB_OPTIMIZE_PROOFS_H

#include "Journeys.h"
#include "movenext/Optimize/Optimize.h"
#include "clang/AST/Type.h"

namespace movenext {

/// What holds on every path of a journey.
struct Fate {
  /// The callee's frame is destroyed by the end of the journey's extent, given
  /// that the coroutines to which it is handed are.
  bool Destroys = false;
  /// The destructors of the await's own objects, or of the variable, do that
  /// and nothing else.
  bool OnlyDestroys = false;
  /// await_suspend returns the callee, which has not started and which nobody
  /// else knows.
  bool StartsCallee = false;
  /// The awaiter is the handle of such a callee, and await_suspend resumes it.
  bool ResumesCallee = false;

  Fate &operator&=(const Fate &Other);
};

Fate proveFate(const Journey &Path, Interposable Symbols);

/// Whether an object of type `T` is a coroutine_handle and no more.
bool isOneHandle(clang::QualType T);

/// For a call whose result is one handle, whichever frame that has: whether
/// await_suspend returns the frame, and the journey's end destroys it.
bool transfersToOwnFrame(Journey Route, Interposable Symbols);

/// For a callee whose body never suspends: whether it always transfers straight
/// back, with the caller's promise untouched and its handle given to no other.
bool comesStraightBack(const Journey &Path, Interposable Symbols);

/// What holds of a loop, whichever frame its range has.
struct LoopProof {
  /// The range and the iterator are each one handle, and the iterator's address
  /// goes nowhere. Neither calls anything unknown before it resumes the frame.
  bool ResumesAtOnce = false;
  /// Each increment resumes the range's frame, which therefore has not
  /// finished. The support notices a first step that changes the range.
  bool AlwaysResumes = false;
};

LoopProof proveLoop(const clang::CXXForRangeStmt &Loop, Interposable Symbols);

/// Whether no exception leaves a resumption, and the final suspension always
/// suspends and calls nothing unknown.
bool endsQuietly(const clang::FunctionDecl &Coroutine, Interposable Symbols);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_PROOFS_H
