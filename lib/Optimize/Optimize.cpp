//===- Optimize.cpp - From a model to a faster one ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "Proofs.h"

#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

static void tune(Callee &Each, Optimizations Enabled) {
  const Coroutine &Planned = Each.Planned;
  Tuning &Tuned = Each.Tuned;
  Tuned.InlinesMoveNext = Each.CanInline;
  // A compiler would write out each end once for every way out of its scope.
  for (Slot *Child : Each.Uncopied)
    Child->EndsByCall = Each.Uncopied.size() > 1;
  Tuned.Pooled = Enabled.has(Optimization::Pool);
  Tuned.NoTransfers = Enabled.has(Optimization::Direct) && !Planned.MayTransfer;
  if (Each.CanInline && Each.Weight <= Planned.Limits.CopiedWeight &&
      !Planned.Instantiations.empty() &&
      startsAtOnce(*Planned.Instantiations[0]))
    Tuned.Starts = Enabled.has(Optimization::Embed) &&
                           Enabled.has(Optimization::Direct) &&
                           startOnStack(Each)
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
  Callees Known(Coroutines, Enabled);
  Uses Found;
  if (llvm::any_of(Known.all(), yields))
    Found = findUses(Unit.Context, Coroutines);

  // In the order of the text, a callee is finished before a caller embeds it.
  auto Next = Found.Loops.begin();
  std::vector<const Loop *> Rest;
  auto EmbedUpTo = [&](unsigned Token) {
    for (; Next != Found.Loops.end() && Next->first < Token; ++Next)
      if (!Known.staysPlain(Next->first) &&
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
    tune(Each, Enabled);
}

} // namespace movenext
