//===- LastCalls.h - Closures that are called only once ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_LASTCALLS_H
#define MOVENEXT_ANALYSIS_LASTCALLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace movenext {

/// Which local variables of a function are reached at most once in their lives.
class SoleUses {
public:
  explicit SoleUses(const clang::FunctionDecl &F);

  /// Whether `Variable` is mentioned more than once, or in a loop or a lambda
  /// that it outlives, or in a function with a goto.
  bool mayRepeat(const clang::VarDecl &Variable) const {
    return HasGoto || Repeated.contains(&Variable);
  }

private:
  void visit(const clang::Stmt *S, unsigned Depth);

  /// How many loops and lambdas are around each declaration.
  llvm::DenseMap<const clang::Decl *, unsigned> Depths;
  llvm::DenseSet<const clang::Decl *> Mentioned, Repeated;
  bool HasGoto = false;
};

/// The calls of a unit's closures, which are read on the first question.
class LastCalls {
public:
  explicit LastCalls(clang::ASTContext &Context) : Context(Context) {}

  /// Whether each call of one of these call operators is the last use of its
  /// closure, which may therefore give up its captures.
  bool isEachTheLast(llvm::ArrayRef<const clang::FunctionDecl *> Operators);

private:
  clang::ASTContext &Context;
  /// The operators that have some other use.
  std::optional<llvm::DenseSet<const clang::Decl *>> Reused;
};

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_LASTCALLS_H
