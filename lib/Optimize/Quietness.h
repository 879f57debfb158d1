//===- Quietness.h - Code that calls nothing unknown ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_QUIETNESS_H
#define MOVENEXT_LIB_OPTIMIZE_QUIETNESS_H

#include "movenext/Optimize/Optimize.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace movenext {

/// Quiet code throws nothing, starts no coroutine, and calls only quiet code
/// that the unit shows. So it cannot switch to another fibre either.
class Quietness {
public:
  explicit Quietness(Interposable Symbols) : Symbols(Symbols) {}

  /// Leaves out the parts for which `Skips` holds, and the destructors of the
  /// temporaries.
  bool holdsFor(const clang::Stmt *S,
                llvm::function_ref<bool(const clang::Stmt *)> Skips);

private:
  bool holdsFor(const clang::FunctionDecl *F);
  bool holdsForItself(const clang::Stmt &S);

  Interposable Symbols;
  llvm::DenseMap<const clang::FunctionDecl *, bool> Functions;
  unsigned Depth = 0;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_QUIETNESS_H
