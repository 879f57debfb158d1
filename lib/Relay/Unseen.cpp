//===- Unseen.cpp - What Clang misses in coroutines -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Unseen.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/Analyses/UninitializedValues.h"
#include "clang/Analysis/AnalysisDeclContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {
namespace {

/// A promise's constructor or `operator new` may be given every parameter.
void addUnusedParameters(const FunctionDecl &Function, const Tokens &Stream,
                         std::vector<NotedWarning> &Warnings) {
  TokenRange Body = Stream.of(writtenBody(Function));
  for (const ParmVarDecl *Parameter : Function.parameters()) {
    if (!Parameter->getIdentifier() || Parameter->hasAttr<UnusedAttr>() ||
        Body.Begin == Body.End)
      continue;
    unsigned At = Body.Begin;
    while (At < Body.End && Stream.word(At) != Parameter->getName())
      ++At;
    if (At == Body.End)
      Warnings.push_back(
          {"unused-parameter",
           Parameter,
           {{Parameter->getLocation(),
             "unused parameter '" + Parameter->getNameAsString() + "'"}}});
  }
}

/// `co_return n;` lends `n` to the promise, which for all that Clang knows may
/// set it. So we run Clang's analysis again, with each such call made a read.
class ReturnedValues : public UninitVariablesHandler {
public:
  ReturnedValues(const FunctionDecl &Function,
                 std::vector<NotedWarning> &Warnings)
      : Function(Function), Warnings(Warnings) {}

  void run() {
    forEachPart(writtenBody(Function), [&](const Stmt *Part) {
      if (const auto *Return = dyn_cast<CoreturnStmt>(Part))
        makeRead(const_cast<CoreturnStmt &>(*Return));
    });
    if (Calls.empty())
      return;
    AnalysisDeclContext Analysis(nullptr, &Function);
    Analysis.getCFGBuildOptions().setAllAlwaysAdd();
    UninitVariablesAnalysisStats Unused{};
    if (const CFG *Graph = Analysis.getCFG())
      runUninitializedVariablesAnalysis(Function, *Graph, Analysis, *this,
                                        Unused);
    for (auto [Place, Call] : Calls)
      *Place = Call;
  }

  void handleUseOfUninitVariable(const VarDecl *Variable,
                                 const UninitUse &Use) override {
    if (!Reads.contains(Use.getUser()) || Use.getKind() == UninitUse::Maybe)
      return;
    bool Always = Use.getKind() != UninitUse::Sometimes;
    std::string Name = "variable '" + Variable->getNameAsString() + "' ";
    NotedWarning &New = Warnings.emplace_back();
    New.Group = Always ? "uninitialized" : "sometimes-uninitialized";
    New.Messages = {
        {Use.getUser()->getExprLoc(),
         Name + (Always ? "is" : "may be") + " uninitialized when used here"}};
  }

private:
  void makeRead(CoreturnStmt &Return) {
    Expr *Operand = Return.getOperand();
    auto *Name = dyn_cast_or_null<DeclRefExpr>(
        Operand ? Operand->IgnoreParenImpCasts() : nullptr);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || Variable->hasInit() || !Variable->isLocalVarDecl() ||
        !Variable->getType()->isScalarType())
      return;
    for (Stmt *&Child : Return.children())
      if (Child && Child == Return.getPromiseCall()) {
        Calls.emplace_back(&Child, Child);
        Child = ImplicitCastExpr::Create(Function.getASTContext(),
                                         Name->getType(), CK_LValueToRValue,
                                         Name, nullptr, VK_PRValue, {});
        Reads.insert(Name);
      }
  }

  const FunctionDecl &Function;
  std::vector<NotedWarning> &Warnings;
  /// The calls that have been taken out of the AST, and where they belong.
  SmallVector<std::pair<Stmt **, Stmt *>> Calls;
  llvm::DenseSet<const Expr *> Reads;
};

} // namespace

void addUnseen(const WrittenCoroutine &Coroutine, const Tokens &Stream,
               std::vector<NotedWarning> &Warnings) {
  const FunctionDecl &Pattern = *Coroutine.Pattern;
  const SourceManager &SM = Pattern.getASTContext().getSourceManager();
  if (SM.isInSystemHeader(Pattern.getLocation()) ||
      SM.isInSystemMacro(Pattern.getLocation()))
    return;
  addUnusedParameters(Pattern, Stream, Warnings);
  for (const FunctionDecl *Instance : Coroutine.Instantiations)
    ReturnedValues(*Instance, Warnings).run();
}

} // namespace movenext
