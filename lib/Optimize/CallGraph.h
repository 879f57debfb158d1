//===- CallGraph.h - Which functions name which -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_CALLGRAPH_H
#define MOVENEXT_LIB_OPTIMIZE_CALLGRAPH_H

#include "Graph.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <deque>

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace movenext {

/// Visits all that a call of `F` evaluates in `F` itself, implied or not.
void forEachStatement(const clang::FunctionDecl &F,
                      llvm::function_ref<void(const clang::Stmt &)> Visit);

/// clang::CallGraph leaves out destructors and functions that are only named,
/// and visits the operand of an await twice, so that its time doubles with each
/// level of them.
class CallGraph {
public:
  using Functions = llvm::ArrayRef<const clang::FunctionDecl *>;

  /// Holds `Roots`, and all that they lead to.
  explicit CallGraph(Functions Roots);

  bool isRecursive(const clang::FunctionDecl &F) const {
    return Recursive.contains(&F);
  }
  /// Whether a compiler could inline `F`, and all that it names, at small cost.
  bool isSmall(const clang::FunctionDecl &F) const;
  /// Visits each function, with the definitions that it names.
  void forEach(llvm::function_ref<void(const clang::FunctionDecl &, Functions)>
                   Visit) const;

private:
  using Node = GraphNode<const clang::FunctionDecl>;

  std::deque<Node> Nodes;
  llvm::DenseMap<const clang::FunctionDecl *, Node *> ByFunction;
  llvm::DenseSet<const clang::FunctionDecl *> Recursive;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_CALLGRAPH_H
