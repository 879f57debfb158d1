//===- ValueUses.cpp - How a value's function may be used -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The two names become `auto`, so they follow its rules. The parse knows
/// nothing of that, and the user's compiler would speak of an `auto` that the
/// user never wrote.
///
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/ValueUses.h"
#include "BorrowedAwaiters.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {
namespace {

template <unsigned N>
DiagnosticBuilder
report(const ASTContext &Context, SourceLocation Loc, const char (&Message)[N],
       DiagnosticsEngine::Level Level = DiagnosticsEngine::Error) {
  DiagnosticsEngine &Diags = Context.getDiagnostics();
  return Diags.Report(Loc, Diags.getCustomDiagID(Level, Message));
}

const FunctionDecl *namedFunction(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  const auto *Member = dyn_cast<MemberExpr>(S);
  const auto *F =
      dyn_cast_or_null<FunctionDecl>(Name     ? Name->getDecl()
                                     : Member ? Member->getMemberDecl()
                                              : nullptr);
  return F && namesValue(F->getDeclaredReturnType()) ? F : nullptr;
}

/// Finds the functions whose structs would have to hold themselves.
class Recursion {
public:
  void check(const FunctionDecl &F) {
    if (!Finished.try_emplace(&F, false).second)
      return;
    visit(writtenBody(F));
    Finished[&F] = true;
  }

  bool Found = false;

private:
  void visit(const Stmt *S) {
    if (!S)
      return;
    // The other children of an await repeat its operand.
    if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
      return visit(Await->getOperand());
    for (const Stmt *Child : S->children())
      visit(Child);
    const FunctionDecl *Named = namedFunction(S);
    const FunctionDecl *Callee = Named ? Named->getDefinition() : nullptr;
    if (!Callee || !isa_and_nonnull<CoroutineBodyStmt>(Callee->getBody()))
      return;
    check(*Callee);
    if (!Finished[Callee] && Reported.insert(S->getBeginLoc()).second) {
      Found = true;
      report(Callee->getASTContext(), cast<Expr>(S)->getExprLoc(),
             "%0 is recursive, and a machine cannot hold itself; return an "
             "mn::Task or an mn::Generator, or keep a stack in a variable")
          << Callee;
    }
  }

  llvm::DenseMap<const FunctionDecl *, bool> Finished;
  llvm::DenseSet<SourceLocation> Reported;
};

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
class Uses : public RecursiveASTVisitor<Uses> {
public:
  Uses(const ASTContext &Context, bool ChecksOrder)
      : Context(Context), SM(Context.getSourceManager()),
        ChecksOrder(ChecksOrder) {}

  bool TraverseDecl(Decl *D) {
    if (isLibraryNamespace(D))
      return true;
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    llvm::SaveAndRestore Inside(Function, F && F->hasBody() ? F : Function);
    return RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitLambdaExpr(LambdaExpr *E) {
    return VisitFunctionDecl(E->getCallOperator());
  }

  bool VisitFunctionDecl(FunctionDecl *F) {
    if (!namesValue(F->getDeclaredReturnType()) || isa<CXXConversionDecl>(F) ||
        !F->getFunctionTypeLoc())
      return true;
    Declarations.insert(F);
    if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
        Method && Method->isVirtual() && F->isFirstDecl())
      report(Context, F->getLocation(),
             "a virtual function cannot return a machine, whose type is that "
             "of one function; return an mn::AnyMachine from a plain function "
             "that calls this one, or an mn::Task");
    else if (F->doesThisDeclarationHaveABody() &&
             !isa_and_nonnull<CoroutineBodyStmt>(F->getBody()))
      report(Context, F->getFunctionTypeLoc().getReturnLoc().getBeginLoc(),
             "only an async function returns %0; return 'auto' from a plain "
             "function, or mark this one MN_ASYNC")
          << F->getDeclaredReturnType();
    return true;
  }

  bool VisitCXXMemberCallExpr(CXXMemberCallExpr *E) {
    bool IsReported = Function && namesValue(Function->getReturnType()) &&
                      !isa<CoroutineBodyStmt>(Function->getBody());
    if (!IsReported && isa_and_nonnull<CXXConversionDecl>(E->getMethodDecl()) &&
        numberOf(E->getType()) && numberOf(E->getObjectType()))
      report(Context, E->getImplicitObjectArgument()->getBeginLoc(),
             "the machines of two functions have different types; hold either "
             "in an 'mn::AnyMachine<T, Bytes>' or a 'std::variant'");
    return true;
  }

  bool VisitExpr(Expr *E) {
    const FunctionDecl *Named = namedFunction(E);
    if (!Named || !ChecksOrder || isDefinedAt(*Named, E->getExprLoc()) ||
        !Early.insert(Named).second)
      return true;
    report(Context, E->getExprLoc(),
           "%0 is used before its definition, which gives its machine a type; "
           "define it first, or return an mn::AnyMachine from a plain function")
        << Named;
    if (const FunctionDecl *Definition = definitionOf(*Named))
      report(Context, Definition->getLocation(),
             "it is defined here; in a class, only the bodies of later members "
             "can use it",
             DiagnosticsEngine::Note);
    return true;
  }

  llvm::SetVector<const FunctionDecl *> Declarations;

private:
  static const FunctionDecl *definitionOf(const FunctionDecl &F) {
    const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
    return (Pattern ? *Pattern : F).getDefinition();
  }

  bool isBefore(SourceLocation A, SourceLocation B) const {
    return SM.isBeforeInTranslationUnit(A, B);
  }

  bool isDefinedAt(const FunctionDecl &F, SourceLocation Use) const {
    const FunctionDecl *Definition = definitionOf(F);
    if (!Definition || Definition->isDeleted())
      return Definition;
    // A template's call of another waits for its own instantiation.
    if (Definition->isDependentContext() &&
        (!Function || Function->isDependentContext()))
      return true;
    // The bodies in a class are read at its end.
    const auto *Class = dyn_cast<CXXRecordDecl>(Definition->getLexicalParent());
    bool InBody =
        Function && isBefore(Function->getFunctionTypeLoc()
                                 ? Function->getFunctionTypeLoc().getEndLoc()
                                 : Function->getLocation(),
                             Use);
    return isBefore(Class && !InBody ? Class->getEndLoc()
                                     : Definition->getEndLoc(),
                    Use) ||
           (Class && Class->isLambda());
  }

  const ASTContext &Context;
  const SourceManager &SM;
  bool ChecksOrder;
  const FunctionDecl *Function = nullptr;
  llvm::DenseSet<const FunctionDecl *> Early;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

// NOLINTBEGIN(readability-identifier-naming, *-derived-method-shadowing-*)
/// Stops at the first thing whose value the parse cannot know.
struct ValueFinder : RecursiveASTVisitor<ValueFinder> {
  bool VisitType(Type *T) { return !involvesValue(QualType(T, 0)); }
  bool VisitExpr(Expr *E) {
    return E->getType().isNull() || !involvesValue(E->getType());
  }
  bool VisitDeclRefExpr(DeclRefExpr *E) {
    auto *Constant = dyn_cast<VarDecl>(E->getDecl());
    return !Constant || !Seen.insert(Constant).second ||
           TraverseStmt(Constant->getInit());
  }

  llvm::DenseSet<const VarDecl *> Seen;
};
// NOLINTEND(readability-identifier-naming, *-derived-method-shadowing-*)

} // namespace

bool asksAboutValue(const Expr &E) {
  return !ValueFinder().TraverseStmt(const_cast<Expr *>(&E));
}

std::vector<const FunctionDecl *> checkValueUses(ASTContext &Context) {
  if (!declaresValues(Context))
    return {};
  checkValueNames(Context);
  Recursion Cycles;
  // Those whose return type only an instantiation shows to be a value.
  std::vector<const FunctionDecl *> Dependent;
  for (const WrittenCoroutine &Each : discoverCoroutines(Context)) {
    auto Count = [&](bool (*Test)(QualType)) -> size_t {
      return llvm::count_if(Each.Instantiations, [&](const FunctionDecl *F) {
        return Test(F->getDeclaredReturnType());
      });
    };
    if (!isValue(Each.Pattern->getDeclaredReturnType()) && !Count(isValue))
      continue;
    if (Count(namesValue) != Each.Instantiations.size())
      report(Context, Each.Pattern->getLocation(),
             "an async function cannot return another function's machine, nor "
             "a machine in only some instantiations; write 'mn::Machine<T>' or "
             "'mn::Sequence<T>'");
    llvm::append_range(Dependent, Each.Pattern->redecls());
    for (const FunctionDecl *F : Each.Instantiations)
      Cycles.check(*F);
  }
  Uses Found(Context, /*ChecksOrder=*/!Cycles.Found);
  Found.TraverseAST(Context);
  checkBorrowedAwaiters(Context);
  Found.Declarations.insert(Dependent.begin(), Dependent.end());
  return {Found.Declarations.begin(), Found.Declarations.end()};
}

} // namespace movenext
