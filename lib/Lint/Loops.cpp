//===- Loops.cpp - Loop variables lent to the pool ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::checks {

static bool changes(const Stmt *Code, const ValueDecl *Variable) {
  return findPart(Code, [&](const Stmt *S) {
    if (const auto *Step = dyn_cast<UnaryOperator>(S))
      return Step->isIncrementDecrementOp() &&
             isName(Step->getSubExpr(), Variable);
    if (const auto *Assign = dyn_cast<BinaryOperator>(S))
      return Assign->isAssignmentOp() && isName(Assign->getLHS(), Variable);
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
    return Call &&
           (Call->isAssignmentOp() || Call->getOperator() == OO_PlusPlus ||
            Call->getOperator() == OO_MinusMinus) &&
           isName(Call->getArg(0), Variable);
  });
}

/// Whether each turn of `Loop` changes `Variable`, or makes it anew.
static bool isLoopVariable(const Stmt *Loop, const ValueDecl *Variable) {
  // A reference stays bound to its element.
  if (Variable->getType()->isReferenceType())
    return false;
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Loop)) {
    const auto *Binding = dyn_cast<BindingDecl>(Variable);
    return For->getLoopVariable() ==
               (Binding ? Binding->getDecomposedDecl() : Variable) &&
           !For->getLoopVariable()->getType()->isReferenceType();
  }
  if (const auto *For = dyn_cast<ForStmt>(Loop))
    return changes(For->getInc(), Variable) ||
           (mentions(For->getCond(), Variable) && changes(For, Variable));
  const Expr *Condition = isa<WhileStmt>(Loop)
                              ? cast<WhileStmt>(Loop)->getCond()
                          : isa<DoStmt>(Loop) ? cast<DoStmt>(Loop)->getCond()
                                              : nullptr;
  return mentions(Condition, Variable) && changes(Loop, Variable);
}

/// Whether the same turn of `Loop` waits for something after `Call`. It must
/// name the variable or container that the task went to, if there is one.
static bool waitsAfter(const Site &At, const Stmt *Loop, const CallExpr &Call,
                       const ValueDecl *Task) {
  return findPart(Loop, [&](const Stmt *S) {
    const auto *Member = dyn_cast<CXXMemberCallExpr>(S);
    bool Blocks = Member &&
                  llvm::is_contained({"get", "wait"}, calleeName(*Member)) &&
                  isAwaitable(Member->getObjectType());
    return (Blocks || isSuspension(S)) &&
           At.precedes(Call.getEndLoc(), S->getBeginLoc()) &&
           (!Task || mentions(S, Task));
  });
}

// [&] { use(i); }  =>  [&, i] { use(i); }
static std::vector<FixItHint> captureByValue(const LambdaExpr &Lambda,
                                             const LambdaCapture &Capture) {
  const ValueDecl *Variable = Capture.getCapturedVar();
  int Others = 0;
  forEachPart(ownBody(*Lambda.getCallOperator()), [&](const Stmt *S) {
    const auto *Read = dyn_cast<ImplicitCastExpr>(S);
    Others += isa<DeclRefExpr>(S) && isName(cast<Expr>(S), Variable);
    Others -= Read && Read->getCastKind() == CK_LValueToRValue &&
              isName(Read, Variable);
  });
  // Only a variable that is read, and no more, is sure to bear a copy.
  if (Others != 0)
    return {};
  if (Capture.isImplicit())
    return {FixItHint::CreateInsertion(Lambda.getIntroducerRange().getEnd(),
                                       ", " + Variable->getNameAsString())};
  SourceLocation Sign = Capture.getLocation().getLocWithOffset(-1);
  const SourceManager &SM = Variable->getASTContext().getSourceManager();
  if (Lambda.getCaptureDefault() != LCD_None || Sign.isMacroID() ||
      *SM.getCharacterData(Sign) != '&')
    return {};
  return {FixItHint::CreateRemoval(Sign)};
}

void loopCapture(const Site &At, const CallExpr &Call) {
  if (!isNamed(Call.getDirectCallee(), "mn", {"run"}))
    return;
  const auto *Lambda = dyn_cast<LambdaExpr>(asWritten(Call.getArg(0)));
  Fate Goes = fateOf(At.Path);
  // A generator's consumer may keep the task, and ask for the next.
  auto Consumer = llvm::find_if(llvm::reverse(At.Path), isSuspension);
  bool IsYielded =
      Consumer != At.Path.rend() && isa<CoyieldExpr>(*Consumer) &&
      llvm::none_of(
          llvm::make_range(At.Path.rbegin(), Consumer), [](const Stmt *S) {
            return isa<CallExpr>(S) && calleeName(*cast<CallExpr>(S)) == "get";
          });
  if (!Lambda || (Goes.Is == Fate::Ends && !IsYielded))
    return;
  for (const LambdaCapture &Each : Lambda->captures()) {
    if (!Each.capturesVariable() || Each.getCaptureKind() != LCK_ByRef)
      continue;
    const ValueDecl *Variable = Each.getCapturedVar();
    if (llvm::any_of(At.Path, [&](const Stmt *Loop) {
          return isLoopVariable(Loop, Variable) &&
                 !waitsAfter(At, Loop, Call, Goes.StoredIn);
        }))
      At.warn(Warning::LoopCapture,
              {{Each.getLocation(),
                "the loop variable " + quoted(*Variable) +
                    " is captured by reference, and changes while the task "
                    "runs; capture it by value",
                captureByValue(*Lambda, Each)}});
  }
}

} // namespace movenext::checks
