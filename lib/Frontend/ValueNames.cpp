//===- ValueNames.cpp - Where Machine and Sequence may stand --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {
namespace {

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
class Names : public RecursiveASTVisitor<Names> {
public:
  explicit Names(const ASTContext &Context)
      : SM(Context.getSourceManager()), Diags(Context.getDiagnostics()) {}

  bool TraverseDecl(Decl *D) {
    return isLibraryNamespace(D) || RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitTypedefNameDecl(TypedefNameDecl *D) {
    allow(D->getTypeSourceInfo()->getTypeLoc());
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *E) {
    return VisitFunctionDecl(E->getCallOperator());
  }

  bool VisitFunctionDecl(FunctionDecl *F) {
    if (isa<CXXConversionDecl>(F) || !F->getFunctionTypeLoc())
      return true;
    TypeLoc Written = F->getFunctionTypeLoc().getReturnLoc();
    allow(Written);
    if (Written.getType()->isDependentType() &&
        StringRef(Written.getType().getAsString()).contains("enable_if"))
      Conditional = Written.getSourceRange();
    return true;
  }

  bool VisitTypeLoc(TypeLoc Written) {
    if (namesValue(Written.getType()) &&
        !(Conditional.isValid() &&
          SM.isPointWithin(Written.getEndLoc(), Conditional.getBegin(),
                           Conditional.getEnd())))
      report(Written, Written.getType());
    return true;
  }

  /// `mn::Machine m = f();`
  bool VisitVarDecl(VarDecl *D) {
    if (isa<DeducedTemplateSpecializationType>(D->getType()) &&
        isValue(D->getType()))
      report(D->getTypeSourceInfo()->getTypeLoc(), D->getType());
    return true;
  }

private:
  void allow(TypeLoc Written) {
    if (namesValue(Written.getType()))
      Settled.insert(Written.getEndLoc());
  }

  void report(TypeLoc Written, QualType T) {
    if (Settled.insert(Written.getEndLoc()).second)
      Diags.Report(
          Written.getBeginLoc(),
          Diags.getCustomDiagID(
              DiagnosticsEngine::Error,
              "%0 can only be the return type of an async function, for which "
              "it means 'auto'; write 'auto', a template parameter, "
              "'decltype(f(...))' or 'mn::AnyMachine<T, Bytes>'"))
          << T;
  }

  const SourceManager &SM;
  DiagnosticsEngine &Diags;
  /// The last return type that is an enable_if.
  SourceRange Conditional;
  /// The last tokens of the names that are allowed, or have been reported.
  llvm::DenseSet<SourceLocation> Settled;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

void checkValueNames(ASTContext &Context) {
  if (declaresValues(Context))
    Names(Context).TraverseAST(Context);
}

} // namespace movenext
