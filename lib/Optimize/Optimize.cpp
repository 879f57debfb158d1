//===- Optimize.cpp - From a plan to a faster one -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace clang;

namespace movenext {

static void tune(Callee &Each, const Callees &Known) {
  Optimizations Enabled = Known.Enabled;
  const Coroutine &Planned = Each.Planned;
  Tuning &Tuned = Each.Tuned;
  Tuned.InlinesMoveNext = Each.CanInline;
  Tuned.Pooled = Enabled.has(Optimization::Pool) &&
                 llvm::all_of(Planned.Instantiations,
                              [](auto *F) { return allocatesPlainly(*F); });
  Tuned.NoTransfers = Enabled.has(Optimization::Direct) && !Planned.MayTransfer;
  bool IsSmall = Each.CanInline && Each.Weight <= Planned.Limits.CopiedWeight;
  if (Enabled.has(Optimization::Direct) && Planned.MayTransfer) {
    Tuned.Jumps =
        IsSmall && !Planned.Suspensions.empty() &&
        llvm::all_of(Planned.Suspensions, [](const Suspension &Point) {
          return isa<CoyieldExpr>(Point.Expression);
        });
    Tuned.EndsQuietly =
        (!Planned.Templated || Known.owns(Planned.Body.Begin)) &&
        Known.endsQuietly(Each);
  }
  // A function that is forced inline must not hold a call of itself.
  if (IsSmall && Each.startsAtOnce() && !Tuned.TakesOffers)
    Tuned.Starts = Enabled.has(Optimization::Embed) &&
                           Enabled.has(Optimization::Direct) &&
                           startOnStack(Each, Known.Stream)
                       ? Tuning::Start::OnStack
                       : Tuning::Start::Eager;
}

namespace {

struct Functions {
  explicit Functions(const Callees &Known) {
    const SourceManager &SM = Known.Unit.Context.getSourceManager();
    auto FileOf = [&](SourceLocation Loc) {
      return SM.getFileID(SM.getExpansionLoc(Loc));
    };
    llvm::DenseSet<FileID> Files = {SM.getMainFileID()};
    for (const auto &Each : Known.Coroutines.Coroutines)
      Files.insert(FileOf(Known.Stream.location(Each->Body.Begin)));

    for (const FunctionDecl *F : definedFunctions(Known.Unit.Context)) {
      SourceLocation Body = F->getBody()->getBeginLoc();
      if (F->isDependentContext() || Body.isInvalid())
        continue;
      bool IsEdited = Files.contains(FileOf(Body));
      if (IsEdited || !SM.isInSystemHeader(Body))
        Users.push_back(F);
      if (IsEdited && !Known.staysPlain(Known.Stream.at(Body)) &&
          (!coroutineOf(*F) || Known.of(*F)))
        Editable.push_back(F);
    }
  }

  /// Those outside the system's headers, and those in the files that are
  /// lowered anyway.
  std::vector<const FunctionDecl *> Users, Editable;
};

/// What there is to do in one coroutine, or in all the plain functions.
struct Work {
  Callee *In = nullptr;
  std::vector<CallSite *> Calls = {};
  std::vector<const LoopSite *> Loops = {};
  GraphNode<Work> Node = {};
  bool IsNeeded = false;
};

} // namespace

/// Visits each coroutine after those that it runs. Recursion is broken where it
/// returns to the function by which it was entered, whatever the text's order.
static void inOrder(Callees &Known, Sites &Found,
                    llvm::function_ref<void(Work &)> Visit) {
  Work Plain;
  std::map<const Callee *, Work> All;
  auto Of = [&](Callee *Each) -> Work & { return Each ? All[Each] : Plain; };
  auto Needs = [&](Callee *Caller, const CallSite &Site) {
    for (Callee *Each : Site.Called) {
      Of(Caller).Node.Next.push_back(&Of(Each).Node);
      Of(Each).IsNeeded = true;
    }
  };
  for (auto &[Last, Site] : Found.Calls) {
    Of(Site.Caller).Calls.push_back(&Site);
    if (Site.Obstacle.empty())
      Needs(Site.Caller, Site);
  }
  for (const auto &[Colon, Loop] : Found.Loops) {
    Of(Loop.Around).Loops.push_back(&Loop);
    for (const CallSite *Each : Loop.Sources)
      Needs(Loop.Around, *Each);
  }
  Plain.Node.Of = &Plain;
  for (bool IsNeeded : {false, true})
    for (Callee &Each : Known.all())
      if (Work &Own = Of(&Each); Own.IsNeeded == IsNeeded) {
        Own.In = &Each;
        Own.Node.Of = &Own;
        Plain.Node.Next.push_back(&Own.Node);
      }
  for (GraphNode<Work> *Each : llvm::post_order(&Plain.Node))
    Visit(*Each->Of);
}

void optimize(Program &Coroutines, const ParsedUnit &Unit,
              Optimizations Enabled) {
  if (Coroutines.Coroutines.empty())
    return;
  Callees Known(Coroutines, Unit, Enabled);
  Functions Seen(Known);
  Tracer Paths(Known);
  Sites Found = findSites(Seen.Editable, Known, Paths);
  Remarks Said(Known);

  if (!Found.Calls.empty()) {
    CallGraph Graph(Seen.Users);
    CallOptimizer Calls(Known, Graph, Paths, Said);
    inOrder(Known, Found, [&](Work &Next) {
      Calls.optimize(Next.Calls);
      for (const LoopSite *Each : Next.Loops)
        optimizeLoop(*Each, Known, Graph, Said);
      if (Next.In) {
        moveToStack(*Next.In);
        Next.In->Frame = frameOf(Next.In->Planned);
      }
    });
  }
  for (Callee &Each : Known.all()) {
    tune(Each, Known);
    callUnknown(Each, Known, Paths, Found);
  }
  if (Enabled.Remarks)
    Said.print(Found);
}

} // namespace movenext
