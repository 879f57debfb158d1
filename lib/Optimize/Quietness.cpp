//===- Quietness.cpp - Code that calls nothing unknown --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Quietness.h"
#include "CallGraph.h"
#include "Functions.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

static constexpr unsigned MaxDepth = 12;

static bool isQuietBuiltin(const FunctionDecl &F) {
  unsigned Id = F.getBuiltinID();
  const Builtin::Context &Builtins = F.getASTContext().BuiltinInfo;
  return Id &&
         (Builtins.isConst(Id) || Builtins.isPure(Id) ||
          Builtins.isConstantEvaluated(Id) ||
          F.getMemoryFunctionKind() == Builtin::BImemset) &&
         Id != Builtin::BI__builtin_operator_new &&
         Id != Builtin::BI__builtin_operator_delete;
}

/// Whether `F` is how the system's libraries stop at a failed assertion.
/// Another function that does not return may jump, or run the handlers of
/// exit().
static bool stopsProgram(const FunctionDecl &F) {
  StringRef Name = F.getIdentifier() ? F.getName() : "";
  return F.isNoReturn() && isNothrow(&F) &&
         (F.isImplicit() ||
          F.getASTContext().getSourceManager().isInSystemHeader(
              F.getLocation())) &&
         llvm::any_of(
             std::array{"assert", "abort", "terminate", "trap", "unreachable"},
             [&](StringRef Word) { return Name.contains(Word); });
}

/// Whether `S` makes an object whose end runs code.
static bool needsEnding(const Stmt &S) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
    return llvm::any_of(Declarations->decls(), [](const Decl *Each) {
      const auto *Variable = dyn_cast<VarDecl>(Each);
      return Variable && (Variable->getType().isDestructedType() ||
                          Variable->hasAttr<CleanupAttr>());
    });
  return isa<CXXBindTemporaryExpr>(S);
}

bool Quietness::holdsFor(const FunctionDecl *F) {
  if (!F)
    return false;
  if (F->isTrivial() || isQuietBuiltin(*F) || stopsProgram(*F))
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if ((Method && Method->isVirtual()) || isa<CXXDestructorDecl>(F) ||
      mayBeReplaced(*F, Symbols) || !F->hasBody(F) || Depth == MaxDepth)
    return false;
  if (auto [Known, IsNew] = Functions.try_emplace(F, false); !IsNew)
    return Known->second;
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  bool IsQuiet = true;
  forEachStatement(*F, [&](const Stmt &S) {
    IsQuiet = IsQuiet && !needsEnding(S) && holdsForItself(S);
  });
  return Functions[F] = IsQuiet;
}

bool Quietness::holdsForItself(const Stmt &S) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return holdsFor(Call->getDirectCallee());
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&S))
    return holdsFor(Made->getConstructor());
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&S))
    return holdsFor(Inherited->getConstructor());
  if (const auto *List = dyn_cast<InitListExpr>(&S))
    return holdsFor(List->getArrayFiller(), [](const Stmt *) { return false; });
  if (const auto *New = dyn_cast<CXXNewExpr>(&S))
    return New->getOperatorNew()->isReservedGlobalPlacementOperator();
  // The first use of one may run its initialiser.
  auto IsPerThread = [](const ValueDecl *Named) {
    const auto *Variable = dyn_cast<VarDecl>(Named);
    return Variable && Variable->getTLSKind() == VarDecl::TLS_Dynamic;
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return !IsPerThread(Name->getDecl());
  if (const auto *Access = dyn_cast<MemberExpr>(&S))
    return !IsPerThread(Access->getMemberDecl());
  return !isa<CoroutineBodyStmt, CoroutineSuspendExpr, CXXDeleteExpr,
              CXXThrowExpr, CXXDynamicCastExpr, CXXTypeidExpr, AsmStmt,
              StmtExpr, CXXParenListInitExpr>(S);
}

bool Quietness::holdsFor(const Stmt *S,
                         llvm::function_ref<bool(const Stmt *)> Skips) {
  if (!S || Skips(S))
    return true;
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    return holdsFor(Argument->getExpr(), Skips);
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
    return holdsFor(Member->getExpr(), Skips);
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S);
      Copy && !holdsFor(Copy->getSubExpr(), Skips))
    return false;
  return holdsForItself(*S) && llvm::all_of(partsOf(S), [&](const Stmt *Part) {
           return holdsFor(Part, Skips);
         });
}

} // namespace movenext
