//===- Moving.cpp - Frames that start on the stack ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A function that starts at once needs no heap until it first suspends, if its
/// frame can be moved then. <mn/lowered/moving.h> says what that asks of a
/// library. Before and after:
///
///     if (m.awaiter_1->await_suspend(...)) return step.suspend();
///     if (mnx::suspend_after_moving(step, m.awaiter_1.get(), promise)) return;
///
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {
namespace {

/// Whether the class itself, and not a base, has a member of this name.
bool declares(QualType Type, StringRef Name) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class &&
         !Class->lookup(&Class->getASTContext().Idents.get(Name)).empty();
}

/// Looks for anything in a body that could point into the frame.
class Mobility {
public:
  Mobility(const Coroutine &Planned, const Tokens &Stream)
      : Planned(Planned), Stream(Stream) {}

  bool canMove(const Stmt *Body) {
    SmallVector<unsigned> Temporaries;
    for (const Slot &Each : Planned.Slots) {
      if (Each.Is == Slot::Role::Promise || Each.Is == Slot::Role::Awaiter ||
          (Each.Is != Slot::Role::Parameter && !Each.inFrame()))
        continue;
      if (Each.Is == Slot::Role::Temporary)
        Temporaries.push_back(pastParentheses(Each.Token));
      else if (!addVariable(Each))
        return false;
    }
    // The frame may keep what is awaited, and no other temporary.
    return visit(Body, /*ValueOnly=*/true) &&
           Awaits == Planned.Suspensions.size() &&
           llvm::all_of(Temporaries, [&](unsigned Token) {
             return AwaitedTemporaries.erase(Token);
           });
  }

private:
  unsigned pastParentheses(unsigned Token) const {
    while (Stream.is(Token, tok::l_paren))
      ++Token;
    return Token;
  }

  /// A reference that is not a parameter may keep a temporary alive.
  bool addVariable(const Slot &Variable) {
    const auto *Declared = dyn_cast_or_null<VarDecl>(Variable.Declaration);
    if (!Declared || Declared->hasAttrs())
      return false;
    if (Declared->getType()->isReferenceType())
      return Variable.Is == Slot::Role::Parameter;
    Scalars.insert(Declared);
    return Declared->getType()->isScalarType();
  }

  /// With `ValueOnly`, the address of what `S` designates is not kept.
  bool visit(const Stmt *S, bool ValueOnly) {
    if (!S)
      return true;
    if (isa<CXXTryStmt, CoyieldExpr>(S))
      return false;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return ValueOnly || !Scalars.contains(Name->getDecl());
    if (const auto *Await = dyn_cast<CoawaitExpr>(S))
      return visitAwait(*Await);
    // No suspension that could move the frame follows a return.
    if (const auto *Return = dyn_cast<CoreturnStmt>(S))
      return !Return->getOperand() ||
             visit(Return->getOperand()->IgnoreImplicit(), true);
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->isAssignmentOp())
      return visit(Binary->getLHS(), ValueOnly) &&
             visit(Binary->getRHS(), false);

    bool ForChildren = !isa<Expr, DeclStmt, AsmStmt, ReturnStmt>(S);
    if (isa<ParenExpr, FullExpr>(S))
      ForChildren = ValueOnly;
    else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
      ForChildren = Cast->getCastKind() == CK_LValueToRValue ||
                    (Cast->getCastKind() == CK_NoOp && ValueOnly);
    else if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      ForChildren = Unary->isPostfix() || (Unary->isPrefix() && ValueOnly);
    return llvm::all_of(S->children(), [&](const Stmt *Child) {
      return visit(Child, ForChildren);
    });
  }

  bool visitAwait(const CoawaitExpr &Await) {
    const Expr *Operand = Await.getOperand()->IgnoreUnlessSpelledInSource();
    Operand = Operand->IgnoreParens();
    ++Awaits;
    for (const Stmt *Part : partsOf(Operand))
      if (findPart(Part, llvm::IsaPred<MaterializeTemporaryExpr>))
        return false;
    if (Operand->isPRValue()) {
      if (!declares(Operand->getType(), "moves_by_copy"))
        return false;
      AwaitedTemporaries.insert(pastParentheses(Stream.of(Operand).Begin));
    }
    return declares(Await.getCommonExpr()->getType(), "moves_by_copy") &&
           visit(Operand, false);
  }

  const Coroutine &Planned;
  const Tokens &Stream;
  llvm::DenseSet<const ValueDecl *> Scalars;
  unsigned Awaits = 0;
  /// By their first tokens.
  llvm::DenseSet<unsigned> AwaitedTemporaries;
};

} // namespace

bool startOnStack(Callee &Each, const Tokens &Stream) {
  Coroutine &Planned = Each.Planned;
  if (Planned.Templated || Planned.MayTransfer ||
      Planned.PromiseMayTakeParameters || !Each.Tuned.GuessedAs.empty())
    return false;
  const CoroutineBodyStmt &Body = coroutineBody(*Planned.Instantiations[0]);
  if (!declares(Body.getPromiseDecl()->getType(), "end_unsuspended") ||
      !Mobility(Planned, Stream).canMove(Body.getBody()))
    return false;

  for (Suspension &Point : Planned.Suspensions)
    Point.Runs = Suspension::Strategy::MoveFrame;
  return true;
}

} // namespace movenext
