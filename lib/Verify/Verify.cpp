//===- Verify.cpp - Comparing the output with the input -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Verify/Verify.h"
#include "Calls.h"
#include "Compare.h"
#include "Provenance.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"
#include <set>

using namespace clang;

namespace movenext {
namespace verification {
namespace {

/// One instantiation of a coroutine, or of a function that is defined in one.
struct Function {
  const FunctionDecl *Original = nullptr;
  Meanings Before, After;
  std::vector<Identified<const Expr *>> OldCalls;
  llvm::DenseSet<Identity> NewCallees;
  bool IsInOutput = false;
};

bool isCoroutine(const DeclContext *Scope) {
  return isa<FunctionDecl>(Scope) && isa_and_nonnull<CoroutineBodyStmt>(
                                         cast<FunctionDecl>(Scope)->getBody());
}

bool isInCoroutine(const DeclContext *Scope) {
  return Scope && (isCoroutine(Scope) || isInCoroutine(Scope->getParent()));
}

/// A machine that is a value has only a stand-in in the input.
bool concernsValue(const Meaning &Old) {
  auto Involves = [](QualType T) { return !T.isNull() && involvesValue(T); };
  return Involves(Old.Type.Is) || involvesValue(Old.Target.Is) ||
         involvesValue(Old.Consumer.Is) ||
         isRuntime(Old.Target.Is, "next_step") ||
         llvm::any_of(Old.Operands, [&](const Operand &Each) {
           return Involves(Each.Type.Is);
         });
}

class Checker {
public:
  explicit Checker(const Provenance &Input)
      : Input(Input), Diags(Input.Unit.Context.getDiagnostics()),
        Policy(Input.Unit.Context.getPrintingPolicy()) {}

  void check(const Function &F) {
    // A lambda inside a type is written out with no origins.
    if (!F.IsInOutput && !isCoroutine(F.Original))
      return;
    for (const auto &[At, Before] : F.Before) {
      if (llvm::any_of(Before, concernsValue))
        continue;
      SourceLocation Loc = Input.Stream.location(At.Token);
      auto After = F.After.find(At);
      if (After != F.After.end()) {
        if (std::optional<std::string> Change = compare(Before, After->second))
          report(F, Loc, "changes " + *Change);
      } else if (At.As == Anchor::Call) {
        report(F, Loc, "loses this call");
      }
    }
    for (const auto &[Call, Callee] : F.OldCalls)
      if (!F.NewCallees.contains(Callee))
        report(F, Call->getExprLoc(),
               "loses the call of " + describe(*calleeOf(*Call), Policy));
  }

private:
  /// Each meaning must have its like on the other side.
  std::optional<std::string> compare(ArrayRef<Meaning> Before,
                                     ArrayRef<Meaning> After) const {
    auto Agree = [&](const Meaning &Old, const Meaning &New) {
      return !difference(Old, New, Policy);
    };
    for (auto [Position, Old] : llvm::enumerate(Before))
      if (llvm::none_of(After,
                        [&, &Old = Old](auto &New) { return Agree(Old, New); }))
        return difference(Old, After[Position % After.size()], Policy);
    for (const Meaning &New : After)
      if (llvm::none_of(Before, [&](auto &Old) { return Agree(Old, New); }))
        return difference(Before.front(), New, Policy);
    return std::nullopt;
  }

  void report(const Function &F, SourceLocation Loc, const std::string &What) {
    // One change makes others all around it.

    const SourceManager &SM = Diags.getSourceManager();
    if (!Lines
             .emplace(SM.getFileID(SM.getExpansionLoc(Loc)),
                      SM.getExpansionLineNumber(Loc))
             .second)
      return;
    Diags.Report(Loc, Diags.getCustomDiagID(
                          DiagnosticsEngine::Error,
                          "the lowering %0; this is a fault in movenext"))
        << What;
    if (F.Original->isTemplateInstantiation())
      Diags.Report(F.Original->getLocation(),
                   Diags.getCustomDiagID(DiagnosticsEngine::Note,
                                         "in the instantiation %q0"))
          << F.Original;
  }

  const Provenance &Input;
  DiagnosticsEngine &Diags;
  PrintingPolicy Policy;
  std::set<std::pair<FileID, unsigned>> Lines;
};

} // namespace
} // namespace verification

void verify(const ParsedUnit &Input, const ParsedUnit &Output,
            ArrayRef<Origin> Origins) {
  using namespace verification;
  Provenance OldText(Input), NewText(Output, Origins, OldText);
  Identities::Table Shared;
  Identities OldIds(OldText, Shared), NewIds(NewText, Shared);

  llvm::MapVector<Identity, Function> Functions;
  for (const FunctionDecl *F : definedFunctions(Input.Context))
    if (!F->isDependentContext() && isInCoroutine(F)) {
      Function &Found = Functions[OldIds.of(OldIds.writtenScope(F))];
      Found.Original = F;
      collectMeanings(*F, OldText, OldIds, Found.Before);
      for (const Expr *Call : callsToKeep(*F))
        Found.OldCalls.push_back({Call, OldIds.of(calleeOf(*Call))});
    }

  const SourceManager &SM = Output.Context.getSourceManager();
  for (const FunctionDecl *F : definedFunctions(Output.Context))
    if (!F->isDependentContext() &&
        SM.isWrittenInMainFile(SM.getExpansionLoc(F->getBody()->getEndLoc())))
      if (auto *Found = Functions.find(NewIds.of(NewIds.writtenScope(F)));
          Found != Functions.end()) {
        Found->second.IsInOutput = true;
        collectMeanings(*F, NewText, NewIds, Found->second.After);
        collectCallees(*F, NewIds, Found->second.NewCallees);
      }

  Checker Compare(OldText);
  for (const auto &[Id, Each] : Functions)
    Compare.check(Each);
}

} // namespace movenext
