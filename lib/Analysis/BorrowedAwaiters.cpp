//===- BorrowedAwaiters.cpp - Temporaries in join and race ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BorrowedAwaiters.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/AST/TypeOrdering.h"

using namespace clang;

namespace movenext {

using Types = llvm::DenseSet<QualType>;

/// The runtime makes an `AwaitOne<T&&>` for each type that it borrows so.
static Types borrowedTypes(ASTContext &Context) {
  const DeclContext *Scope = Context.getTranslationUnitDecl();
  for (const char *Name : {"mn", "detail"})
    if (Scope)
      Scope =
          Scope->lookup(&Context.Idents.get(Name)).find_first<NamespaceDecl>();
  const auto *Template = Scope ? Scope->lookup(&Context.Idents.get("AwaitOne"))
                                     .find_first<ClassTemplateDecl>()
                               : nullptr;
  Types Found;
  if (Template)
    for (const auto *Each : Template->specializations())
      if (QualType T = Each->getTemplateArgs()[0].getAsType();
          T->isRValueReferenceType())
        Found.insert(T.getCanonicalType());
  return Found;
}

static const CallExpr *asJoinOrRace(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E->IgnoreUnlessSpelledInSource());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return isRuntime(Callee, "join") || isRuntime(Callee, "race") ? Call
                                                                : nullptr;
}

namespace {

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
struct Borrowers : RecursiveASTVisitor<Borrowers> {
  explicit Borrowers(Types Borrowed) : Borrowed(std::move(Borrowed)) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc, bool = true) { return true; }
  bool TraverseDependentCoawaitExpr(DependentCoawaitExpr *) { return true; }
  bool TraverseLambdaExpr(LambdaExpr *E) {
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      for (const FunctionDecl *Each : Generic->specializations())
        TraverseStmt(Each->getBody());
    return RecursiveASTVisitor::TraverseLambdaExpr(E);
  }

  bool VisitCoawaitExpr(CoawaitExpr *E) {
    Awaited.insert(asJoinOrRace(E->getOperand()));
    return true;
  }

  bool VisitCallExpr(CallExpr *E) {
    if (!asJoinOrRace(E))
      return true;
    const FunctionDecl &Callee = *E->getDirectCallee();
    DiagnosticsEngine &Diags = Callee.getASTContext().getDiagnostics();
    for (auto [Argument, Parameter] :
         llvm::zip(E->arguments(), Callee.parameters()))
      if (Awaited.contains(E))
        Awaited.insert(asJoinOrRace(Argument));
      else if (Borrowed.contains(Parameter->getType().getCanonicalType()))
        Diags.Report(Argument->getBeginLoc(),
                     Diags.getCustomDiagID(
                         DiagnosticsEngine::Error,
                         "this awaiter cannot be moved, and would end before "
                         "%0 is awaited; await it in this statement, or put "
                         "the awaiter in a variable"))
            << Callee.getDeclName();
    return true;
  }

  Types Borrowed;
  llvm::DenseSet<const CallExpr *> Awaited;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

void checkBorrowedAwaiters(ASTContext &Context) {
  if (Types Borrowed = borrowedTypes(Context); !Borrowed.empty())
    Borrowers(std::move(Borrowed)).TraverseAST(Context);
}

} // namespace movenext
