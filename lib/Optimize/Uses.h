//===- Uses.h - Calls and loops in the user's code --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_USES_H
#define MOVENEXT_LIB_OPTIMIZE_USES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <map>

namespace clang {
class ASTContext;
class CallExpr;
class CXXForRangeStmt;
class FunctionDecl;
} // namespace clang

namespace movenext {

struct Program;

/// One range-for in the user's text.
struct Loop {
  unsigned Colon = 0;
  const clang::CXXForRangeStmt *Written = nullptr;
  const clang::FunctionDecl *In = nullptr;
  /// The same loop in each function in which nothing is dependent.
  llvm::SmallVector<
      std::pair<const clang::CXXForRangeStmt *, const clang::FunctionDecl *>, 1>
      Instantiations;
};

struct Uses {
  /// By the token of the colon.
  std::map<unsigned, Loop> Loops;
  /// By the callee's first declaration.
  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::SmallVector<const clang::CallExpr *, 1>>
      Calls;
};

/// Looks through the main file and the files that hold a coroutine.
Uses findUses(clang::ASTContext &Context, const Program &Coroutines);

/// The calls in the unit, and those that the optimiser adds.
class CallGraph {
public:
  void add(const clang::FunctionDecl &From, const clang::FunctionDecl &To) {
    Added[&From].push_back(&To);
  }
  /// Whether a chain of calls leads from one definition to another.
  bool reaches(const clang::FunctionDecl &From, const clang::FunctionDecl &To);

  /// The definitions that `F` names.
  llvm::ArrayRef<const clang::FunctionDecl *>
  calledBy(const clang::FunctionDecl &F);

private:
  using Edges =
      llvm::DenseMap<const clang::FunctionDecl *,
                     llvm::SmallVector<const clang::FunctionDecl *, 0>>;
  Edges Written, Added;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_USES_H
