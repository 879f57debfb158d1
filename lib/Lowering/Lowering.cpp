//===- Lowering.cpp - From the AST to plans -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Lowering/Lowering.h"
#include "Rewrites.h"
#include "Signature.h"
#include "Statements.h"
#include "movenext/Analysis/Limits.h"

using namespace clang;

namespace movenext {

static void lowerOne(Subject &Lowered) {
  Locals Hoisted(Lowered);
  HiddenTypes Types(Lowered);
  TemporarySlots Temporaries(Lowered);
  Spiller Spill(Lowered, Temporaries, Types);
  Returns Exits(Lowered, Hoisted);
  Statements Body(Lowered, Hoisted, Temporaries, Spill, Exits);
  Signature Head(Lowered, Hoisted);

  Head.lowerResult();
  Body.lowerBody([&] {
    Head.lowerParameters();
    Types.findKnownTypes();
  });
  rewriteCopiedCode(Lowered, Hoisted, Exits);
}

bool lowerCoroutines(const ParsedUnit &Unit, Program &Into) {
  std::vector<WrittenCoroutine> Found = discoverCoroutines(Unit.Context);
  if (!checkLimits(Found))
    return false;
  for (const WrittenCoroutine &Written : Found) {
    Coroutine &Result = *Into.Coroutines.emplace_back(
        emptyPlan(Written, Unit, *Into.Stream, Into.Limits));
    Subject Lowered(Result, Written, Unit, *Into.Stream);
    lowerOne(Lowered);
  }
  llvm::sort(Into.Coroutines,
             [](const auto &A, const auto &B) { return A->Body < B->Body; });
  return !Unit.Context.getDiagnostics().hasErrorOccurred();
}

} // namespace movenext
