//===- Temporaries.h - Temporaries that nobody wrote ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_TEMPORARIES_H
#define MOVENEXT_ANALYSIS_TEMPORARIES_H

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Expr;
class QualType;
class Stmt;
} // namespace clang

namespace movenext {

llvm::ArrayRef<const clang::Expr *> argumentsOf(const clang::Expr *Call);
const clang::Expr *defaultTemporary(const clang::Expr *Argument);
bool mustLast(const clang::Stmt *Part, clang::QualType Whole);
bool makesTemporaries(const clang::Expr *Argument);
bool hasDefaultTemporaries(const clang::Expr *Call);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_TEMPORARIES_H
