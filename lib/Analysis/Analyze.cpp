//===- Analyze.cpp - From the AST to the model ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Analyze.h"
#include "Limits.h"
#include "Planner.h"
#include "clang/AST/ASTContext.h"

namespace movenext {

std::optional<Program> analyze(const ParsedUnit &Unit) {
  std::vector<WrittenCoroutine> Found = discoverCoroutines(Unit.Context);
  if (!checkLimits(Found))
    return std::nullopt;
  Program Result{std::make_unique<Tokens>(Unit)};
  for (const WrittenCoroutine &Written : Found)
    Result.Coroutines.push_back(Planner::plan(Written, Unit, *Result.Stream));
  if (Unit.Context.getDiagnostics().hasErrorOccurred())
    return std::nullopt;
  llvm::sort(Result.Coroutines,
             [](const auto &A, const auto &B) { return A->Body < B->Body; });
  return Result;
}

} // namespace movenext
