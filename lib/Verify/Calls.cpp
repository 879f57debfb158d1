//===- Calls.cpp - The functions that a body calls, written or not --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace movenext::verification {

bool isSupport(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *In = D ? D->getDeclContext() : nullptr; In;
       In = In->getParent())
    if (isa<NamespaceDecl>(In))
      Outermost = cast<NamespaceDecl>(In);
  return Outermost && Outermost->getName() == "mnx";
}

const FunctionDecl *calleeOf(const Expr &E) {
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E))
    return calleeOf(*Rewritten->getDecomposedForm().InnerBinOp);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
    return Made->getConstructor();
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return Call->getDirectCallee();
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&E))
    return Delete->getOperatorDelete();
  return nullptr;
}

bool asksIfConstant(const Expr &E) {
  const FunctionDecl *Callee = calleeOf(E);
  return Callee && Callee->getBuiltinID() == Builtin::BI__builtin_constant_p;
}

/// Visits what has a callee in `S`, but not in its lambdas' bodies.
static void forEachCall(const Stmt *S, const ASTContext &Context,
                        llvm::function_ref<void(const Expr &)> Visit) {
  if (!S)
    return;
  if (const auto *E = dyn_cast<Expr>(S); E && calleeOf(*E)) {
    if (asksIfConstant(*E))
      return;
    Visit(*E);
  }
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    forEachCall(Default->getExpr(), Context, Visit);
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    for (const Decl *Each : Declarations->decls())
      if (const auto *Whole = dyn_cast<DecompositionDecl>(Each))
        for (const BindingDecl *Part : Whole->bindings())
          if (const VarDecl *Holder = Part->getHoldingVar())
            forEachCall(Holder->getInit(), Context, Visit);
  // What a discarded branch calls is not instantiated.
  if (const auto *If = dyn_cast<IfStmt>(S))
    if (std::optional<const Stmt *> Taken = If->getNondiscardedCase(Context)) {
      forEachCall(If->getInit(), Context, Visit);
      return forEachCall(*Taken, Context, Visit);
    }
  const auto *Lambda = dyn_cast<LambdaExpr>(S);
  for (const Stmt *Part : S->children())
    if (!Lambda || Part != Lambda->getBody())
      forEachCall(Part, Context, Visit);
}

/// A machine makes its handle in its own way, may embed a coroutine, and takes
/// a standard tuple apart as an lvalue.
static bool mayVanish(const FunctionDecl &Callee) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Callee.getParent());
  return Callee.getBuiltinID() ||
         isa_and_nonnull<CoroutineBodyStmt>(Callee.getBody()) ||
         (Class && Class->getName() == "coroutine_handle") ||
         ((Callee.isInStdNamespace() || isRuntime(Class, "Joined")) &&
          Callee.getNameAsString() == "get");
}

/// A value polls an awaiter of mn::bare, and does not call these.
static bool isBareProtocol(const FunctionDecl &Callee) {
  std::string Name = Callee.getQualifiedNameAsString();
  StringRef Rest = Name;
  return Rest.starts_with("mn::bare::") &&
         (Rest.contains("::await_") || Rest.ends_with("co_await"));
}

/// A value has another type than its stand-in, and awaits nothing to end a
/// step.
static bool vanishesWithValues(const FunctionDecl &Callee,
                               const FunctionDecl &Caller) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Callee.getParent());
  return involvesValue(&Callee) ||
         (isValue(Caller.getReturnType()) &&
          (isRuntime(&Callee, "next_step") || isBareProtocol(Callee) ||
           (Class && Class->getName().starts_with("suspend_"))));
}

/// Such a callee is saved in a slot, if another instantiation has an object.
static bool callsStaticByObject(const CallExpr &Call) {
  return !isa<CXXMemberCallExpr>(Call) &&
         isa<MemberExpr>(Call.getCallee()->IgnoreParenImpCasts());
}

std::vector<const Expr *> callsToKeep(const FunctionDecl &F) {
  const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(F.getBody());
  std::vector<const Expr *> Result;
  forEachCall(Coroutine ? Coroutine->getBody() : F.getBody(), F.getASTContext(),
              [&](const Expr &Call) {
                if (isa<CallExpr>(Call) && !mayVanish(*calleeOf(Call)) &&
                    !vanishesWithValues(*calleeOf(Call), F) &&
                    !(F.isTemplateInstantiation() &&
                      callsStaticByObject(cast<CallExpr>(Call))))
                  Result.push_back(&Call);
              });
  return Result;
}

void collectCallees(const FunctionDecl &F, Identities &Ids,
                    llvm::DenseSet<Identity> &Into) {
  llvm::SetVector<const FunctionDecl *> Reached;
  auto Follow = [&](const Expr &Call) {
    if (const FunctionDecl *Callee = calleeOf(Call); isSupport(Callee))
      Reached.insert(Callee);
    else
      Into.insert(Ids.of(Callee));
  };
  Reached.insert(&F);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (const auto *Made = dyn_cast<CXXConstructorDecl>(Reached[Next]))
      for (const CXXCtorInitializer *Each : Made->inits())
        forEachCall(Each->getInit(), F.getASTContext(), Follow);
    forEachCall(Reached[Next]->getBody(), F.getASTContext(), Follow);
  }
}

} // namespace movenext::verification
