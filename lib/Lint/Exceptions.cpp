//===- Exceptions.cpp - Exceptions that nobody can catch ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"

using namespace clang;

namespace movenext::checks {

/// Where the types do not say, it is taken that the handler catches.
static bool catches(const CXXCatchStmt &Handler, const CXXThrowExpr &Throw) {
  if (!Handler.getExceptionDecl() || !Throw.getSubExpr())
    return true;
  QualType Caught = Handler.getCaughtType().getNonReferenceType();
  QualType Thrown = Throw.getSubExpr()->getType();
  if (Caught->isDependentType() || Thrown->isDependentType() ||
      (Caught->isPointerType() && Thrown->isPointerType()))
    return true;
  const CXXRecordDecl *Base = Caught->getAsCXXRecordDecl();
  const CXXRecordDecl *Class = Thrown->getAsCXXRecordDecl();
  return Caught->getCanonicalTypeUnqualified() ==
             Thrown->getCanonicalTypeUnqualified() ||
         (Base && Class && Class->isDerivedFrom(Base));
}

/// A throw that ends every call of the function, or its task if that is
/// awaited here.
static const CXXThrowExpr *certainThrow(const Site &At, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Callee ? ownBody(*Callee) : nullptr);
  if (!Body || Body->body_empty() || !isa<Expr>(Body->body_back()) ||
      (isa<CXXMethodDecl>(Callee) &&
       cast<CXXMethodDecl>(Callee)->isVirtual()) ||
      findPart(Body, llvm::IsaPred<ReturnStmt, CoreturnStmt>))
    return nullptr;
  if (coroutineOf(*Callee) && llvm::none_of(At.Path, [&](const Stmt *S) {
        const auto *Await = dyn_cast<CoawaitExpr>(S);
        return Await && asWritten(Await->getOperand()) == &Call;
      }))
    return nullptr;
  return dyn_cast<CXXThrowExpr>(asWritten(cast<Expr>(Body->body_back())));
}

/// Whether nothing can receive an exception of `Coroutine`: it is our async
/// void, or another whose result is empty and whose promise ends the program.
static bool hasNoReceiver(const FunctionDecl &Coroutine) {
  const CXXRecordDecl *Result = Coroutine.getReturnType()->getAsCXXRecordDecl();
  if (!Coroutine.getReturnType()->isVoidType() &&
      !(Result && Result->hasDefinition() && Result->isEmpty()))
    return false;
  const auto *Handle = cast_or_null<CallExpr>(findPart(
      cast<CoroutineBodyStmt>(Coroutine.getBody())->getExceptionHandler(),
      llvm::IsaPred<CallExpr>));
  return Handle && Handle->getDirectCallee() &&
         findPart(Handle->getDirectCallee()->getBody(), [](const Stmt *S) {
           return isa<CallExpr>(S) &&
                  llvm::is_contained({"abort", "rethrow_on", "terminate"},
                                     calleeName(*cast<CallExpr>(S)));
         });
}

void voidThrows(const Site &At, const Expr &ThrowOrCall) {
  if (!At.Coroutine || !hasNoReceiver(*At.Coroutine))
    return;
  const auto *Call = dyn_cast<CallExpr>(&ThrowOrCall);
  const CXXThrowExpr *Throw =
      Call ? certainThrow(At, *Call) : cast<CXXThrowExpr>(&ThrowOrCall);
  if (!Throw)
    return;
  for (auto [Parent, Child] : zip(At.Path, llvm::drop_begin(At.Path)))
    if (const auto *Try = dyn_cast<CXXTryStmt>(Parent);
        Try && Try->getTryBlock() == Child)
      for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
        if (catches(*Try->getHandler(I), *Throw))
          return;

  std::vector<Message> Messages = {
      {ThrowOrCall.getExprLoc(),
       "this exception escapes an async function that returns no task, whose "
       "caller cannot catch it; catch it here, or return a task"}};
  if (Call)
    Messages.push_back({Throw->getThrowLoc(), "it is thrown here"});
  At.warn(Warning::VoidThrows, std::move(Messages));
}

} // namespace movenext::checks
