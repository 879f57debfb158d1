//===- Sites.cpp - Calls and loops in the user's code ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sites.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Plan/Plan.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {

/// Visits the statements of a body, but not those of its lambdas.
static void forEachStatement(const FunctionDecl &F,
                             llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *> Pending = {F.getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      Pending.push_back(Each->getInit());
  // An await shares its operand with the calls that it implies.
  llvm::DenseSet<const Stmt *> Seen;
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !Seen.insert(S).second)
      continue;
    Visit(*S);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      llvm::append_range(Pending, Lambda->capture_inits());
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      Pending.push_back(Argument->getExpr());
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
      Pending.push_back(Member->getExpr());
    else
      llvm::append_range(Pending, S->children());
  }
}

Sites findSites(ASTContext &Context, const Program &Coroutines) {
  const SourceManager &SM = Context.getSourceManager();
  const Tokens &Stream = *Coroutines.Stream;
  auto FileOf = [&](SourceLocation Loc) {
    return SM.getFileID(SM.getExpansionLoc(Loc));
  };
  llvm::DenseSet<FileID> Files = {SM.getMainFileID()};
  for (const auto &Each : Coroutines.Coroutines)
    Files.insert(FileOf(Stream.location(Each->Body.Begin)));

  Sites Result;
  for (const FunctionDecl *F : definedFunctions(Context)) {
    if (!Files.contains(FileOf(F->getLocation())))
      continue;
    forEachStatement(*F, [&](const Stmt &S) {
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        if (const FunctionDecl *Callee = Call->getDirectCallee())
          Result.Calls[Callee->getCanonicalDecl()].push_back(Call);
      const auto *For = dyn_cast<CXXForRangeStmt>(&S);
      if (!For || For->getColonLoc().isMacroID() ||
          (F->isConstexpr() && !isLambdaCallOperator(F)))
        return;
      unsigned Colon = Stream.at(For->getColonLoc());
      Loop &Found = Result.Loops[Colon];
      Found.Colon = Colon;
      // A pattern is older than what is instantiated from it.
      if (!Found.Written || For->getID(Context) < Found.Written->getID(Context))
        std::tie(Found.Written, Found.In) = std::pair(For, F);
      if (!F->isDependentContext())
        Found.Instantiations.emplace_back(For, F);
    });
  }
  return Result;
}

CallGraph::Functions CallGraph::calledBy(const FunctionDecl &F) {
  auto [Known, IsNew] = Written.try_emplace(&F);
  auto &Result = Known->second;
  if (!IsNew)
    return Result;
  auto Add = [&](const Decl *D) {
    const FunctionDecl *Definition = nullptr;
    if (const auto *Callee = dyn_cast_or_null<FunctionDecl>(D);
        Callee && Callee->hasBody(Definition))
      Result.push_back(Definition);
  };
  forEachStatement(F, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S)) {
      Add(Name->getDecl());
    } else if (const auto *Access = dyn_cast<MemberExpr>(&S)) {
      Add(Access->getMemberDecl());
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S)) {
      Add(Made->getConstructor());
      Add(Made->getConstructor()->getParent()->getDestructor());
    }
  });
  return Result;
}

const FunctionDecl *patternOf(const FunctionDecl *F) {
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  return Pattern ? Pattern : F;
}

void CallGraph::readWholeUnit(ASTContext &Context) {
  if (!Instantiations.empty())
    return;
  for (const FunctionDecl *F : definedFunctions(Context)) {
    if (F->isDependentContext())
      continue;
    Instantiations[patternOf(F)].push_back(F);
    for (const FunctionDecl *Each : calledBy(*F))
      Callers[Each].push_back(F);
  }
}

CallGraph::Functions CallGraph::callersOf(const FunctionDecl &F) {
  readWholeUnit(F.getASTContext());
  return Callers[&F];
}

CallGraph::Functions CallGraph::instantiationsOf(const FunctionDecl &Pattern) {
  readWholeUnit(Pattern.getASTContext());
  return Instantiations[&Pattern];
}

bool CallGraph::reaches(const FunctionDecl &From, const FunctionDecl &To) {
  llvm::DenseSet<const FunctionDecl *> Seen;
  SmallVector<const FunctionDecl *> Pending = {&From};
  while (!Pending.empty() && !Seen.contains(&To)) {
    const FunctionDecl *F = Pending.pop_back_val();
    for (const FunctionDecl *Each : llvm::concat<const FunctionDecl *const>(
             calledBy(*F), ArrayRef(Added[F])))
      if (Seen.insert(Each).second)
        Pending.push_back(Each);
  }
  return Seen.contains(&To);
}

} // namespace movenext
