//===- Graph.h - A graph for LLVM's iterators -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_GRAPH_H
#define MOVENEXT_LIB_OPTIMIZE_GRAPH_H

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SmallVector.h"

namespace movenext {

template <class T> struct GraphNode {
  T *Of = nullptr;
  llvm::SmallVector<GraphNode *, 0> Next = {};
};

} // namespace movenext

template <class T> struct llvm::GraphTraits<movenext::GraphNode<T> *> {
  using NodeRef = movenext::GraphNode<T> *;
  using ChildIteratorType = NodeRef *;

  // NOLINTBEGIN(readability-identifier-naming)
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Next.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Next.end(); }
  // NOLINTEND(readability-identifier-naming)
};

#endif // MOVENEXT_LIB_OPTIMIZE_GRAPH_H
