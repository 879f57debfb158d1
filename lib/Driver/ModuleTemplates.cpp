//===- ModuleTemplates.cpp - Templates that cross modules -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTemplates.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext {
namespace {

unsigned countSuspensions(const Stmt *S) {
  unsigned Count = 0;
  forEachPart(S, [&](const Stmt *Part) { Count += isSuspension(Part); });
  return Count;
}

/// Whether a temporary is other than the value of something that is written.
bool isImplied(const MaterializeTemporaryExpr &Temporary) {
  const Expr *Made = Temporary.getSubExpr();
  while (true) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Made);
    if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Made))
      Made = Bound->getSubExpr();
    else if (Cast && Cast->getCastKind() == CK_NoOp)
      Made = Cast->getSubExpr();
    else
      return isa<ImplicitCastExpr, InitListExpr, CXXStdInitializerListExpr>(
                 Made) ||
             (isa<CXXConstructExpr>(Made) &&
              !isa<CXXTemporaryObjectExpr>(Made));
  }
}

/// Finds what a coroutine's text does not show, and that changes its machine:
/// an implied temporary that may outlast a suspension, or an overloaded `&&`.
struct SurpriseFinder {
  void visit(const Stmt *S, unsigned Suspensions, bool InDefault) {
    if (!S || isa<LambdaExpr>(S))
      return;
    if (isa<FullExpr>(S))
      Suspensions = countSuspensions(S);
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
        Temporary && (InDefault || isImplied(*Temporary)) &&
        (Temporary->getExtendingDecl() || countSuspensions(S) < Suspensions))
      Found.push_back(Temporary);
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
        Call &&
        llvm::is_contained({OO_AmpAmp, OO_PipePipe, OO_Comma},
                           Call->getOperator()) &&
        suspends(Call))
      Found.push_back(Call);

    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      visit(Default->getExpr(), Suspensions, true);
    else if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
      visit(Await->getCommonExpr(), Suspensions, InDefault);
    else
      for (const Stmt *Child : S->children())
        visit(Child, Suspensions, InDefault);
  }

  std::vector<const Expr *> Found;
};

std::vector<const Expr *> surprisesOf(const FunctionDecl &Coroutine) {
  SurpriseFinder Finder;
  Finder.visit(writtenBody(Coroutine), 0, false);
  return std::move(Finder.Found);
}

const Inclusion *fileOf(SourceLocation Loc, const ParsedUnit &Unit,
                        const IncludeGraph &Graph) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  FileID File = SM.getFileID(SM.getExpansionLoc(Loc));
  auto Found = llvm::find_if(Graph.Inclusions, [&](const Inclusion &Each) {
    return Each.File == File;
  });
  return Found == Graph.Inclusions.end() ? nullptr : &*Found;
}

/// Whether a module asked for an instantiation, in code that is no template.
bool isModulesOwn(const FunctionDecl &Instantiation, const ParsedUnit &Unit,
                  const IncludeGraph &Graph) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  SourceLocation Point = Instantiation.getPointOfInstantiation();
  const Inclusion *File = fileOf(Point, Unit, Graph);
  return File && File->IsImported &&
         llvm::none_of(
             definedFunctions(Unit.Context), [&](const FunctionDecl *F) {
               return F->isDependentContext() &&
                      SM.isPointWithin(Point, F->getBeginLoc(), F->getEndLoc());
             });
}

} // namespace

bool hasCoroutineTemplates(const ParsedUnit &Unit, const IncludeGraph &Graph) {
  return llvm::any_of(discoverCoroutines(Unit.Context),
                      [&](const WrittenCoroutine &Each) {
                        const Inclusion *File =
                            fileOf(Each.Pattern->getLocation(), Unit, Graph);
                        return Each.Pattern->isDependentContext() && File &&
                               File->By != Author::Toolchain;
                      });
}

void checkImportedTemplates(const ParsedUnit &Unit, const IncludeGraph &Graph) {
  if (Unit.Module.FirstImport.isInvalid())
    return;
  DiagnosticsEngine &Diags = Unit.Context.getDiagnostics();
  for (const WrittenCoroutine &Each : discoverCoroutines(Unit.Context)) {
    const Inclusion *File = fileOf(Each.Pattern->getLocation(), Unit, Graph);
    if (!File || !File->IsImported || !Each.Pattern->isDependentContext())
      continue;
    std::vector<const Expr *> Foreseen = surprisesOf(*Each.Pattern);
    std::vector<std::pair<const FunctionDecl *, const Expr *>> Asked;
    for (const FunctionDecl *Instantiation : Each.Instantiations)
      for (const Expr *Surprise : surprisesOf(*Instantiation))
        if (isModulesOwn(*Instantiation, Unit, Graph))
          Foreseen.push_back(Surprise);
        else
          Asked.emplace_back(Instantiation, Surprise);

    for (auto [Instantiation, Surprise] : Asked) {
      if (llvm::any_of(Foreseen, [&, New = Surprise](const Expr *Old) {
            return Old->getSourceRange() == New->getSourceRange() &&
                   Unit.Context.hasSameType(Old->getType(), New->getType());
          }))
        continue;
      Diags.Report(
          Instantiation->getPointOfInstantiation(),
          Diags.getCustomDiagID(
              DiagnosticsEngine::Error,
              "the module was lowered without this instantiation of %0; "
              "instantiate it in the module too, write the conversion out, or "
              "move the template from the module to a header"))
          << Instantiation;
      Diags.Report(
          Surprise->getExprLoc(),
          Diags.getCustomDiagID(DiagnosticsEngine::Note, "it needs a %0 here"))
          << Surprise->getType();
      break;
    }
  }
}

} // namespace movenext
