//===- Sites.h - Calls and loops in the user's code -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_SITES_H
#define MOVENEXT_LIB_OPTIMIZE_SITES_H

#include "llvm/ADT/ArrayRef.h"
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

struct Sites {
  /// By the token of the colon.
  std::map<unsigned, Loop> Loops;
  /// By the callee's first declaration.
  llvm::DenseMap<const clang::FunctionDecl *,
                 llvm::SmallVector<const clang::CallExpr *, 1>>
      Calls;
};

/// Looks through the main file and the files that hold a coroutine.
Sites findSites(clang::ASTContext &Context, const Program &Coroutines);

/// The function that the user wrote for `F`.
const clang::FunctionDecl *patternOf(const clang::FunctionDecl *F);

/// The calls in the unit, and those that the optimiser adds. clang::CallGraph
/// leaves out destructors and functions that are only named, and visits the
/// operand of an await twice, so that its time doubles with each level of them.
class CallGraph {
public:
  using Functions = llvm::ArrayRef<const clang::FunctionDecl *>;

  void add(const clang::FunctionDecl &From, const clang::FunctionDecl &To) {
    Added[&From].push_back(&To);
  }
  /// Whether a chain of calls leads from one definition to another.
  bool reaches(const clang::FunctionDecl &From, const clang::FunctionDecl &To);

  /// The definitions that `F` names.
  Functions calledBy(const clang::FunctionDecl &F);
  /// The definitions that name `F`.
  Functions callersOf(const clang::FunctionDecl &F);
  /// The definitions that have the text of `Pattern`, with nothing dependent.
  Functions instantiationsOf(const clang::FunctionDecl &Pattern);

private:
  void readWholeUnit(clang::ASTContext &Context);

  using Edges =
      llvm::DenseMap<const clang::FunctionDecl *,
                     llvm::SmallVector<const clang::FunctionDecl *, 0>>;
  Edges Written, Added, Callers, Instantiations;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_SITES_H
