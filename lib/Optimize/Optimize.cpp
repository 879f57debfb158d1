//===- Optimize.cpp - From a plan to a faster one -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "Passes.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

static void tune(Callee &Each, const Callees &Known) {
  Optimizations Enabled = Known.Enabled;
  const Coroutine &Planned = Each.Planned;
  Tuning &Tuned = Each.Tuned;
  Tuned.InlinesMoveNext = Each.CanInline;
  // A compiler would write out each end once for every way out of its scope.
  for (Slot *Child : Each.Uncopied)
    Child->EndsByCall = Each.Uncopied.size() > 1;
  Tuned.Pooled = Enabled.has(Optimization::Pool) &&
                 llvm::all_of(Planned.Instantiations,
                              [](auto *F) { return allocatesPlainly(*F); });
  Tuned.NoTransfers = Enabled.has(Optimization::Direct) && !Planned.MayTransfer;
  if (Each.CanInline && Each.Weight <= Planned.Limits.CopiedWeight &&
      Each.startsAtOnce())
    Tuned.Starts = Enabled.has(Optimization::Embed) &&
                           Enabled.has(Optimization::Direct) &&
                           startOnStack(Each, Known.Stream)
                       ? Tuning::Start::OnStack
                       : Tuning::Start::Eager;
}

static bool yields(const Callee &Each) {
  return llvm::any_of(Each.Planned.Suspensions, [](const Suspension &Point) {
    return isa<CoyieldExpr>(Point.Expression);
  });
}

void optimize(Program &Coroutines, const ParsedUnit &Unit,
              Optimizations Enabled) {
  Callees Known(Coroutines, Unit, Enabled);
  Sites Found;
  if (llvm::any_of(Known.all(), yields))
    Found = findSites(Unit.Context, Coroutines);

  // In the order of the text, a callee is finished before a caller embeds it.
  auto Next = Found.Loops.begin();
  std::vector<const Loop *> Rest;
  auto EmbedUpTo = [&](unsigned Token) {
    for (; Next != Found.Loops.end() && Next->first < Token; ++Next)
      if (!Known.staysPlain(Next->first) &&
          isCompiledAsUsual(*Next->second.In, Unit, Known.Stream) &&
          !embedGenerator(Next->second, Known))
        Rest.push_back(&Next->second);
  };
  for (Callee &Each : Known.all()) {
    EmbedUpTo(Each.Planned.Body.End);
    optimizeAwaits(Each, Known);
  }
  EmbedUpTo(Tokens::None);
  guessGenerators(Rest, Found, Known);

  for (Callee &Each : Known.all())
    tune(Each, Known);
}

} // namespace movenext
