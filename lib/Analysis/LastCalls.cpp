//===- LastCalls.cpp - Closures that are called only once -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/LastCalls.h"
#include "movenext/Analysis/Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"

using namespace clang;

namespace movenext {
namespace {

/// Counts the mentions of a variable. One that may be reached again counts
/// twice.
struct MentionCounter {
  void visit(const Stmt *S, bool Repeats) {
    if (!S)
      return;
    // The other children of these repeat the first.
    if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
      return visit(Await->getOperand(), Repeats);
    if (const auto *Return = dyn_cast<CoreturnStmt>(S))
      return visit(Return->getOperand(), Repeats);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && Name->getDecl() == &Variable)
      Count += Repeats ? 2 : 1;
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      IsDeclared |= llvm::is_contained(Declarations->decls(), &Variable);
    Count += isa<GotoStmt, IndirectGotoStmt>(S);
    bool IsRange = isa<CXXForRangeStmt>(S);
    bool Loops = isa<ForStmt, WhileStmt, DoStmt, LambdaExpr>(S);
    bool WasDeclared = IsDeclared;
    for (const Stmt *Child : S->children())
      visit(Child,
            Repeats ||
                (Loops && IsDeclared && (WasDeclared || isa<ForStmt>(S))) ||
                (IsRange && IsDeclared &&
                 Child == cast<CXXForRangeStmt>(S)->getBody()));
  }

  const VarDecl &Variable;
  bool IsDeclared = isa<ParmVarDecl>(Variable);
  unsigned Count = 0;
};

bool isLastUse(const Expr &Closure) {
  const Expr *Bare = Closure.IgnoreParenImpCasts();
  if (Bare->getType().isConstQualified())
    return false;
  if (!Bare->isLValue())
    return true;
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || !Variable->hasLocalStorage() ||
      Variable->getType()->isLValueReferenceType() || Variable->isInitCapture())
    return false;
  const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (!Owner || !Owner->getBody())
    return false;
  MentionCounter Mentions{*Variable};
  Mentions.visit(isa<CoroutineBodyStmt>(Owner->getBody()) ? writtenBody(*Owner)
                                                          : Owner->getBody(),
                 /*Repeats=*/false);
  return Mentions.Count == 1;
}

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
/// Stops at the first use of an operator that is no such call.
struct Calls : RecursiveASTVisitor<Calls> {
  bool shouldVisitTemplateInstantiations() const { return true; }
  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc, bool = true) { return true; }

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr *E) {
    return !llvm::is_contained(Operators, E->getDirectCallee()) ||
           isLastUse(*E->getArg(0));
  }
  bool VisitMemberExpr(MemberExpr *E) {
    return !llvm::is_contained(Operators, E->getMemberDecl());
  }

  ArrayRef<const FunctionDecl *> Operators;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

bool isEachCallTheLast(ArrayRef<const FunctionDecl *> Operators,
                       ASTContext &Context) {
  return Calls{{}, Operators}.TraverseAST(Context);
}

} // namespace movenext
