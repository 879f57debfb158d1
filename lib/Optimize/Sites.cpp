//===- Sites.cpp - The calls and loops in the user's text -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sites.h"
#include "Callees.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace movenext {
namespace {

class SiteFinder {
public:
  SiteFinder(Callees &Known, Tracer &Paths) : Known(Known), Paths(Paths) {}

  /// Reads the instantiations of one function.
  void read(ArrayRef<const FunctionDecl *> Alike) {
    llvm::SmallSetVector<CallSite *, 4> Own;
    for (const FunctionDecl *F : Alike)
      forEachPart(ownBody(*F), [&](const Stmt *S) {
        if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
          addLoop(*For, *F);
        const auto *Call = dyn_cast<CallExpr>(S);
        if (Call && Known.of(*Call) && !Stream.of(Call).empty())
          Own.insert(&addCall(*Call, *F));
      });
    if (!Own.empty() && Alike.size() > 1)
      checkAllCall(Own.getArrayRef(), Alike);
  }

  Sites finish() {
    for (auto &[Last, Site] : Found.Calls) {
      for (const Journey &Each : Site.Journeys)
        if (Each.Loop)
          if (auto Loop = Found.Loops.find(Stream.at(Each.Loop->getColonLoc()));
              Loop != Found.Loops.end())
            Loop->second.Sources.insert(&Site);
      if (const Journey &First = Site.Journeys[0]; !First.Handovers.empty())
        if (auto Taker = Found.Calls.find(
                Stream.at(First.Handovers[0].Call->getEndLoc()));
            Taker != Found.Calls.end())
          Taker->second.Given.push_back(&Site);
    }
    return std::move(Found);
  }

private:
  void addLoop(const CXXForRangeStmt &For, const FunctionDecl &In) {
    unsigned Colon = Stream.at(For.getColonLoc());
    if (Colon != Tokens::None && For.getBeginStmt())
      Found.Loops.try_emplace(Colon, LoopSite{Colon, &In, Known.of(In)})
          .first->second.Instantiations.push_back(&For);
  }

  CallSite &addCall(const CallExpr &Call, const FunctionDecl &In) {
    TokenRange Range = Stream.of(&Call);
    CallSite &Site =
        Found.Calls.try_emplace(Range.End - 1, CallSite{Range, Known.of(In)})
            .first->second;
    if ((!Site.Journeys.empty() && Site.Journeys.back().Caller == &In) ||
        isMadeByFold(Call, Stream))
      Site.Obstacle = "it is called in a pack expansion";
    if (In.isTemplateInstantiation() && !Known.owns(Range.Begin))
      Site.Obstacle = "other files may instantiate this template";
    const Journey &Added = Site.Journeys.emplace_back(Paths.trace(Call, In));
    Site.Called.insert(Known.of(Call));
    if (!Added.Lost.empty())
      Site.Obstacle = Added.Lost;
    return Site;
  }

  /// The same tokens may mean something else in another instantiation, unless
  /// that discards them.
  void checkAllCall(ArrayRef<CallSite *> Own,
                    ArrayRef<const FunctionDecl *> Alike) {
    llvm::DenseMap<unsigned, unsigned> Reached;
    for (const FunctionDecl *F : Alike) {
      llvm::DenseSet<unsigned> Ends;
      forEachPart(ownBody(*F), [&](const Stmt *S) {
        if (unsigned Last = Stream.at(S->getEndLoc());
            isa<Expr>(S) && Last != Tokens::None && Ends.insert(Last).second)
          ++Reached[Last];
      });
    }
    for (CallSite *Each : Own)
      if (Reached[Each->Range.End - 1] > Each->Journeys.size())
        Each->Obstacle = "another instantiation calls something else here";
  }

  Callees &Known;
  const Tokens &Stream = Known.Stream;
  Tracer &Paths;
  Sites Found;
};

} // namespace

Sites findSites(ArrayRef<const FunctionDecl *> Functions, Callees &Known,
                Tracer &Paths) {
  llvm::MapVector<SourceLocation, SmallVector<const FunctionDecl *, 1>> ByText;
  for (const FunctionDecl *F : Functions)
    ByText[ownBody(*F)->getBeginLoc()].push_back(F);
  SiteFinder Finder(Known, Paths);
  for (const auto &[Start, Alike] : ByText)
    Finder.read(Alike);
  return Finder.finish();
}

} // namespace movenext
