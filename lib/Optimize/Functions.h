//===- Functions.h - What a function lets the optimiser do ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_FUNCTIONS_H
#define MOVENEXT_LIB_OPTIMIZE_FUNCTIONS_H

#include "movenext/Optimize/Optimize.h"
#include "movenext/Plan/TokenRange.h"

namespace clang {
class CallExpr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace movenext {

class Tokens;

/// Whether a call of `F` may run a definition from another file, which need not
/// be like this one.
bool mayBeReplaced(const clang::FunctionDecl &F, Interposable Symbols);

/// Whether `F` has no attribute that speaks of how it is compiled or called.
bool isOrdinary(const clang::FunctionDecl &F);

/// Whether `F` has the target and the options of the unit, as the support does.
/// GCC will not inline one kind of function into another.
bool isCompiledAsUsual(const clang::FunctionDecl &F, const ParsedUnit &Unit,
                       const Tokens &Stream);

/// Whether the body has something that GCC refuses to inline.
bool resistsInlining(const clang::FunctionDecl &F);

bool callsAlloca(const clang::Stmt *S);

/// Whether the body has a pragma that must begin its block, or that may run a
/// part of it on several threads.
bool hasDelicatePragma(const clang::FunctionDecl &F, const ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_FUNCTIONS_H
