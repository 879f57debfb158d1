//===- LastCalls.h - Closures that are called only once ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_LASTCALLS_H
#define MOVENEXT_ANALYSIS_LASTCALLS_H

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace movenext {

/// Whether each call in the unit of one of these call operators is the last use
/// of its closure, which may therefore give up its captures.
bool isEachCallTheLast(llvm::ArrayRef<const clang::FunctionDecl *> Operators,
                       clang::ASTContext &Context);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_LASTCALLS_H
