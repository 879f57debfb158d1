//===- Walk.cpp - Async functions as the user wrote them ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Walk/Walk.h"
#include "movenext/Analysis/Discover.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {

std::vector<std::vector<const FunctionDecl *>>
allCoroutines(ASTContext &Context) {
  std::vector<std::vector<const FunctionDecl *>> All;
  for (const WrittenCoroutine &Written : discoverCoroutines(Context)) {
    All.push_back({Written.Pattern});
    if (Written.Pattern->isDependentContext())
      llvm::append_range(All.back(), Written.Instantiations);
  }
  return All;
}

const FunctionDecl *coroutineOf(const FunctionDecl &F) {
  const FunctionDecl *Definition = nullptr;
  const Stmt *Body = F.getBody(Definition);
  if (isa_and_nonnull<CoroutineBodyStmt>(Body))
    return Definition;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Body);
  const auto *Only = Block && Block->size() == 1
                         ? dyn_cast<Expr>(Block->body_front())
                         : nullptr;
  const auto *Wrapper =
      Only ? dyn_cast<LambdaExpr>(Only->IgnoreImplicit()) : nullptr;
  return Wrapper && Wrapper->getBeginLoc() == Block->getLBracLoc()
             ? coroutineOf(*Wrapper->getCallOperator())
             : nullptr;
}

const Stmt *ownBody(const FunctionDecl &F) {
  const FunctionDecl *Coroutine = coroutineOf(F);
  return Coroutine ? writtenBody(*Coroutine) : F.getBody();
}

const CXXRecordDecl *promiseOf(const FunctionDecl &F) {
  const FunctionDecl *Coroutine = coroutineOf(F);
  if (!Coroutine)
    return nullptr;
  QualType Promise = coroutineBody(*Coroutine).getPromiseDecl()->getType();
  return Promise->isDependentType() ? nullptr : Promise->getAsCXXRecordDecl();
}

static SmallVector<const Stmt *, 4> partsOrNull(const Stmt *S) {
  if (const auto *Suspend = dyn_cast<CoroutineSuspendExpr>(S))
    return {Suspend->getOperand()};
  if (const auto *Await = dyn_cast<DependentCoawaitExpr>(S))
    return {Await->getOperand()};
  if (const auto *Return = dyn_cast<CoreturnStmt>(S))
    return {Return->getOperand()};
  if (const auto *For = dyn_cast<CXXForRangeStmt>(S))
    return {For->getInit(), For->getRangeInit(), For->getBody()};
  if (const auto *For = dyn_cast<ForStmt>(S))
    return {For->getInit(), For->getConditionVariableDeclStmt(), For->getCond(),
            For->getBody(), For->getInc()};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return {Lambda->capture_init_begin(), Lambda->capture_init_end()};
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(S))
    return {Elvis->getCommon(), Elvis->getFalseExpr()};
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S))
    return {Copy->getCommonExpr()->getSourceExpr()};
  if (const auto *Assign = dyn_cast<BinaryOperator>(S);
      Assign && Assign->isAssignmentOp())
    return {Assign->getRHS(), Assign->getLHS()};
  if (const auto *Assign = dyn_cast<CXXOperatorCallExpr>(S);
      Assign && Assign->isAssignmentOp())
    return {Assign->getArg(1), Assign->getArg(0)};
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S))
    return {};
  return {S->child_begin(), S->child_end()};
}

SmallVector<const Stmt *, 4> partsOf(const Stmt *S) {
  SmallVector<const Stmt *, 4> Parts = partsOrNull(S);
  llvm::erase(Parts, nullptr);
  return Parts;
}

const Stmt *findPart(const Stmt *S,
                     llvm::function_ref<bool(const Stmt *)> Test) {
  for (SmallVector<const Stmt *, 32> Left = {S}; !Left.empty();) {
    const Stmt *Next = Left.pop_back_val();
    if (!Next)
      continue;
    if (Test(Next))
      return Next;
    SmallVector<const Stmt *, 4> Parts = partsOrNull(Next);
    Left.append(Parts.rbegin(), Parts.rend());
  }
  return nullptr;
}

void forEachPart(const Stmt *S, llvm::function_ref<void(const Stmt *)> Visit) {
  findPart(S, [&](const Stmt *Part) { return Visit(Part), false; });
}

bool isNothrow(const FunctionDecl *Callee) {
  const auto *Type =
      Callee ? Callee->getType()->getAs<FunctionProtoType>() : nullptr;
  return Type && (Callee->isTrivial() || Callee->hasAttr<NoThrowAttr>() ||
                  (!isUnresolvedExceptionSpec(Type->getExceptionSpecType()) &&
                   Type->isNothrow()));
}

/// Whether anyone may make the conversions to a base that `E` ends with.
static bool convertsPublicly(const Expr *E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  return !Cast ||
         (llvm::all_of(Cast->path(),
                       [](const CXXBaseSpecifier *Base) {
                         return Base->getAccessSpecifier() == AS_public;
                       }) &&
          convertsPublicly(Cast->getSubExpr()));
}

bool meansTheSameAnywhere(const CallExpr &Call) {
  const FunctionDecl *Called = Call.getDirectCallee();
  if (!Called ||
      (isa<CXXMethodDecl>(Called) && Called->getAccess() != AS_public))
    return false;
  if (const auto *Access = dyn_cast<MemberExpr>(Call.getCallee());
      Access && Access->getFoundDecl().getAccess() != AS_public)
    return false;
  return llvm::all_of(Call.arguments(), [](const Expr *Each) {
    return !Each->isDefaultArgument() && convertsPublicly(Each);
  });
}

bool mayThrowItself(const Stmt *S) {
  if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
    return !Await->getResumeExpr() ||
           findPart(Await->getReadyExpr(), mayThrowItself) ||
           findPart(Await->getSuspendExpr(), mayThrowItself) ||
           findPart(Await->getResumeExpr(), mayThrowItself);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return !isNothrow(Call->getDirectCallee());
  if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    return !isNothrow(Made->getConstructor());
  if (const auto *TypeId = dyn_cast<CXXTypeidExpr>(S))
    return TypeId->isPotentiallyEvaluated();
  return isa<CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, CXXDynamicCastExpr>(S) ||
         (isa<Expr>(S) && cast<Expr>(S)->isTypeDependent());
}

bool isSuspension(const Stmt *S) {
  return isa<CoroutineSuspendExpr, DependentCoawaitExpr>(S);
}

/// The value of `Call`, if the function is no more than `return true;` or
/// `return false;`.
static std::optional<bool> literalResult(const Expr *Call) {
  const auto *Made = dyn_cast<CallExpr>(Call->IgnoreImplicit());
  const FunctionDecl *Callee = Made ? Made->getDirectCallee() : nullptr;
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Callee ? Callee->getBody() : nullptr);
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  if (const auto *Literal = dyn_cast_or_null<CXXBoolLiteralExpr>(
          Return ? Return->getRetValue() : nullptr))
    return Literal->getValue();
  return std::nullopt;
}

std::optional<bool> alwaysSuspends(const Stmt *Await) {
  const auto *Known = dyn_cast_or_null<CoroutineSuspendExpr>(Await);
  if (!Known || !Known->getReadyExpr() || !Known->getSuspendExpr())
    return std::nullopt;
  std::optional<bool> Ready = literalResult(Known->getReadyExpr());
  if (Ready == true)
    return false;
  if (Ready == false && !Known->getSuspendExpr()->getType()->isBooleanType())
    return true;
  return std::nullopt;
}

std::optional<bool> startsSuspended(const FunctionDecl &Coroutine) {
  const auto *Initial =
      dyn_cast_or_null<Expr>(coroutineBody(Coroutine).getInitSuspendStmt());
  return alwaysSuspends(Initial ? Initial->IgnoreImplicit() : nullptr);
}

} // namespace movenext
