//===- Walk.h - Async functions as the user wrote them ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For the stages that read a function and do not lower it: the warnings, the
/// views, the optimiser and --emit=c++20. They want neither the calls that Sema
/// implies nor the wrappers that the frontend adds.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_WALK_WALK_H
#define MOVENEXT_WALK_WALK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class CallExpr;
class CXXRecordDecl;
class Expr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace movenext {

/// For each coroutine in the text, the function as written and then its
/// instantiations.
std::vector<std::vector<const clang::FunctionDecl *>>
allCoroutines(clang::ASTContext &Context);

/// The coroutine that has the body of `F`: itself, or the lambda that wraps the
/// body of async void or main. Null if `F` is not async.
const clang::FunctionDecl *coroutineOf(const clang::FunctionDecl &F);

/// The block or function-try-block that the user wrote for `F`, if any.
const clang::Stmt *ownBody(const clang::FunctionDecl &F);

/// Null if `F` is no coroutine, or a template leaves its promise open.
const clang::CXXRecordDecl *promiseOf(const clang::FunctionDecl &F);

/// The parts of `S` that this function evaluates, in that order. A lambda's
/// body is not among them.
llvm::SmallVector<const clang::Stmt *, 4> partsOf(const clang::Stmt *S);

/// Calls `Visit` for `S`, and then for its parts and theirs.
void forEachPart(const clang::Stmt *S,
                 llvm::function_ref<void(const clang::Stmt *)> Visit);
/// The first of those for which `Test` holds, or null.
const clang::Stmt *findPart(const clang::Stmt *S,
                            llvm::function_ref<bool(const clang::Stmt *)> Test);

/// Whether no exception can leave a call of `Callee`, which may be null.
bool isNothrow(const clang::FunctionDecl *Callee);

/// Whether the support would make `Call` as the user's code does: it needs no
/// special access, and has no default argument, which could tell where it is.
bool meansTheSameAnywhere(const clang::CallExpr &Call);

/// Whether `S` may throw, whatever its parts do.
bool mayThrowItself(const clang::Stmt *S);

/// Whether `S` is an await or a yield.
bool isSuspension(const clang::Stmt *S);
inline bool suspends(const clang::Stmt *S) { return findPart(S, isSuspension); }

/// Whether an await suspends, if it does the same every time.
std::optional<bool> alwaysSuspends(const clang::Stmt *Await);
/// The same, for the await that comes before the body of a coroutine.
std::optional<bool> startsSuspended(const clang::FunctionDecl &Coroutine);

} // namespace movenext

#endif // MOVENEXT_WALK_WALK_H
