//===- SimplifyFlow.cpp - Only what bears on the states -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flow.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <map>
#include <numeric>

using namespace llvm;

namespace movenext {

using Kind = Flow::Node::Kind;
using Neighbours = std::vector<SmallVector<unsigned, 2>>;

/// An exception happens in the state that the machine was last in.
static void moveExceptionsToStates(Flow &Graph) {
  Neighbours Before(Graph.Nodes.size());
  std::vector<Flow::Edge> Left;
  for (Flow::Edge &Each : std::exchange(Graph.Edges, {})) {
    if (!Each.IsException)
      Before[Each.To].push_back(Each.From);
    (Each.IsException ? Left : Graph.Edges).push_back(std::move(Each));
  }
  DenseSet<std::pair<unsigned, unsigned>> Seen;
  while (!Left.empty()) {
    Flow::Edge Thrown = Left.back();
    Left.pop_back();
    if (!Seen.insert({Thrown.From, Thrown.To}).second)
      continue;
    if (Graph.Nodes[Thrown.From].Is != Kind::Branch)
      Graph.Edges.push_back(Thrown);
    else
      for (unsigned Earlier : Before[Thrown.From])
        Left.push_back({Earlier, Thrown.To, /*IsException=*/true});
  }
}

static Neighbours successors(const Flow &Graph) {
  Neighbours After(Graph.Nodes.size());
  for (const Flow::Edge &Each : Graph.Edges)
    After[Each.From].push_back(Each.To);
  return After;
}

/// Sends each edge past the branches whose ways all lead to one node, and drops
/// one that leads nowhere, as to a call of abort().
static void skipIdleBranches(Flow &Graph) {
  constexpr unsigned Nowhere = ~0U;
  Neighbours After = successors(Graph);
  std::vector<unsigned> Target(After.size());
  std::iota(Target.begin(), Target.end(), 0);
  auto Resolve = [&](unsigned Node) {
    while (Node != Nowhere && Target[Node] != Node)
      Node = Target[Node];
    return Node;
  };

  for (bool Changed = true; std::exchange(Changed, false);)
    for (unsigned Node : reverse(seq<unsigned>(After.size()))) {
      if (Graph.Nodes[Node].Is != Kind::Branch || Target[Node] != Node)
        continue;
      SmallDenseSet<unsigned> Ends;
      for (unsigned Next : map_range(After[Node], Resolve))
        if (Next != Node && Next != Nowhere)
          Ends.insert(Next);
      if (Ends.size() > 1)
        continue;
      Target[Node] = Ends.empty() ? Nowhere : *Ends.begin();
      Changed = true;
    }

  for (Flow::Edge &Each : Graph.Edges)
    Each.To = Target[Each.From] == Each.From ? Resolve(Each.To) : Nowhere;
  erase_if(Graph.Edges, [](const Flow::Edge &E) { return E.To == Nowhere; });
}

/// The nodes to show, in the order of the text. Every state is among them.
static std::vector<unsigned> reachableNodes(const Flow &Graph) {
  Neighbours After = successors(Graph);
  std::vector<unsigned> Found;
  BitVector Seen(After.size());
  auto Add = [&](unsigned Node) {
    if (!Seen[Node])
      Found.push_back(Node);
    Seen.set(Node);
  };
  for (auto [Number, Each] : enumerate(Graph.Nodes))
    if (Each.Is == Kind::Start || Each.Is == Kind::State)
      Add(Number);
  for (size_t Done = 0; Done < Found.size();)
    for_each(After[Found[Done++]], Add);

  auto Rank = [&](unsigned Node) {
    Kind Is = Graph.Nodes[Node].Is;
    return std::pair(Is == Kind::Done || Is == Kind::Failed, Node);
  };
  sort(Found, [&](unsigned A, unsigned B) { return Rank(A) < Rank(B); });
  return Found;
}

Flow simplify(Flow Traced) {
  moveExceptionsToStates(Traced);
  skipIdleBranches(Traced);

  Flow Result;
  DenseMap<unsigned, unsigned> Numbers;
  for (unsigned Node : reachableNodes(Traced)) {
    Numbers[Node] = Result.Nodes.size();
    Result.Nodes.push_back(std::move(Traced.Nodes[Node]));
  }
  // The cases of a switch that lead to one node make one edge.
  std::map<std::tuple<unsigned, bool, unsigned>, std::string> Labels;
  for (const Flow::Edge &Each : Traced.Edges)
    if (Numbers.contains(Each.From)) {
      std::string &Label =
          Labels[{Numbers[Each.From], Each.IsException, Numbers[Each.To]}];
      Label += (Label.empty() ? "" : ", ") + Each.Label;
    }
  for (auto &[Ends, Label] : Labels) {
    auto [From, IsException, To] = Ends;
    Result.Edges.push_back({From, To, IsException, std::move(Label)});
  }
  return Result;
}

} // namespace movenext
