//===- LastCalls.cpp - Closures that are called only once -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/LastCalls.h"
#include "movenext/Analysis/Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace movenext {

SoleUses::SoleUses(const FunctionDecl &F) {
  visit(isa_and_nonnull<CoroutineBodyStmt>(F.getBody()) ? writtenBody(F)
                                                        : F.getBody(),
        0);
}

void SoleUses::visit(const Stmt *S, unsigned Depth) {
  if (!S)
    return;
  // The other children of these repeat the first.
  if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
    return visit(Await->getOperand(), Depth);
  if (const auto *Return = dyn_cast<CoreturnStmt>(S))
    return visit(Return->getOperand(), Depth);
  if (const auto *Name = dyn_cast<DeclRefExpr>(S);
      Name && (!Mentioned.insert(Name->getDecl()).second ||
               Depths.lookup(Name->getDecl()) != Depth))
    Repeated.insert(Name->getDecl());
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    for (const Decl *Each : Declarations->decls())
      Depths[Each] = Depth;
  HasGoto |= isa<GotoStmt, IndirectGotoStmt>(S);
  const auto *For = dyn_cast<ForStmt>(S);
  const auto *Range = dyn_cast<CXXForRangeStmt>(S);
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (const Stmt *Child : S->children()) {
    bool Repeats =
        For      ? Child != For->getInit()
        : Range  ? Child == Range->getBody() || Child == Range->getLoopVarStmt()
        : Lambda ? Child == Lambda->getBody()
                 : isa<WhileStmt, DoStmt>(S);
    visit(Child, Depth + Repeats);
  }
}

namespace {

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
struct Calls : RecursiveASTVisitor<Calls> {
  bool shouldVisitTemplateInstantiations() const { return true; }
  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc, bool = true) { return true; }

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr *E) {
    if (isLambdaCallOperator(E->getDirectCallee()) && !isLastUse(*E->getArg(0)))
      Reused.insert(E->getDirectCallee());
    return true;
  }
  bool VisitMemberExpr(MemberExpr *E) {
    if (isLambdaCallOperator(dyn_cast<FunctionDecl>(E->getMemberDecl())))
      Reused.insert(E->getMemberDecl());
    return true;
  }

  bool isLastUse(const Expr &Closure) {
    const Expr *Bare = Closure.IgnoreParenImpCasts();
    if (Bare->getType().isConstQualified())
      return false;
    if (!Bare->isLValue())
      return true;
    const auto *Name = dyn_cast<DeclRefExpr>(Bare);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Variable || !Variable->hasLocalStorage() ||
        Variable->getType()->isLValueReferenceType() ||
        Variable->isInitCapture())
      return false;
    const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext());
    return Owner && Owner->getBody() &&
           !Bodies.try_emplace(Owner, *Owner)
                .first->second.mayRepeat(*Variable);
  }

  llvm::DenseMap<const FunctionDecl *, SoleUses> Bodies;
  llvm::DenseSet<const Decl *> Reused;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

bool LastCalls::isEachTheLast(ArrayRef<const FunctionDecl *> Operators) {
  if (!Reused) {
    Calls All;
    All.TraverseAST(Context);
    Reused = std::move(All.Reused);
  }
  return llvm::none_of(Operators, [&](const FunctionDecl *Each) {
    return Reused->contains(Each);
  });
}

} // namespace movenext
