//===- ShortAwaits.cpp - When an await needs no guard ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ShortAwaits.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {
namespace {

bool anyPart(const Expr *E, llvm::function_ref<bool(const Stmt *)> Test) {
  return Test(E) || llvm::any_of(evaluatedParts(E), [&](const Expr *Part) {
           return Part && anyPart(Part, Test);
         });
}

/// Whether control could leave the expression where no call of the field sees.
bool leavesUnseen(const Stmt *S) {
  const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(S);
  return isa<StmtExpr>(S) ||
         (Bound && !isNothrow(Bound->getTemporary()->getDestructor()));
}

/// Whether the first part of `E` is evaluated before the others.
bool isSequenced(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  return isa<AbstractConditionalOperator>(E) ||
         (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()));
}

class ResidualWalk {
public:
  /// Notes the operands of `Consumer` that the residual only reads from slots.
  void noteSpilled(const Node &Consumer, const Code &Residual,
                   const Traits &Query) {
    for (const Node &Each : Consumer.Operands)
      if (!Residual.overlaps(Each.Range))
        for (const Evaluation &E : Query.evaluationsOf(Each))
          if (const Expr *Saved = E.Of->Written;
              Saved->isGLValue() || Saved->getType()->isScalarType())
            Spilled.insert(Saved);
  }

  /// `E` holds the await.
  bool reachesAwaitFirst(const Expr *E) const {
    if (isSuspension(E))
      return true;
    if (isa<CXXNewExpr>(E))
      return false;
    for (const Expr *Part : evaluatedParts(E)) {
      bool Awaits = anyPart(Part, isSuspension);
      if (Awaits ? !reachesAwaitFirst(Part) : !isHarmless(Part))
        return false;
      if (Awaits && isSequenced(E))
        break;
    }
    return true;
  }

private:
  bool isHarmless(const Expr *E) const {
    if (Spilled.contains(E))
      return true;
    const auto *Made = dyn_cast<CXXConstructExpr>(E);
    bool IsName = isa<DeclRefExpr, CXXThisExpr>(E);
    if (isa<CXXBindTemporaryExpr>(E) ||
        (mayThrowItself(E) && !IsName && !(Made && Made->isElidable())))
      return false;
    return llvm::all_of(evaluatedParts(E),
                        [&](const Expr *Part) { return isHarmless(Part); });
  }

  llvm::DenseSet<const Expr *> Spilled;
};

} // namespace

bool isResumedFirst(const Node &Await, const Code &Residual,
                    const Traits &Query) {
  ResidualWalk Walk;
  const Node *Root = &Await, *Evaluated = Root;
  while (const Node *Consumer = Query.consumerOf(Root->Range)) {
    if (Consumer == Root)
      return false;
    Root = Consumer;
    Walk.noteSpilled(*Root, Residual, Query);
    if (!Query.evaluationsOf(*Root).empty())
      Evaluated = Root;
  }
  auto IsSafe = [&](const Node &N) {
    return !anyPart(N.Used, leavesUnseen) && Walk.reachesAwaitFirst(N.Used);
  };
  ArrayRef<Evaluation> All = Query.evaluationsOf(*Evaluated);
  return All.empty() ? IsSafe(*Root)
                     : llvm::all_of(All, [&](const Evaluation &E) {
                         return IsSafe(*E.Of);
                       });
}

} // namespace movenext
