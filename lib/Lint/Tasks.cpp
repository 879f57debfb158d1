//===- Tasks.cpp - What the checks know of tasks --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"

using namespace clang;

namespace movenext::checks {

bool isNamed(const NamedDecl *D, StringRef Namespace,
             ArrayRef<StringRef> Names) {
  if (!D || !D->getIdentifier() || !llvm::is_contained(Names, D->getName()))
    return false;
  const DeclContext *Scope = D->getDeclContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent();
  const auto *In = dyn_cast<NamespaceDecl>(Scope);
  return In && In->getName() == Namespace &&
         In->getParent()->getRedeclContext()->isTranslationUnit();
}

StringRef calleeName(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

std::string quoted(const NamedDecl &D) {
  return "'" + D.getNameAsString() + "'";
}

bool isAwaitable(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Type->isDependentType())
    return false;
  ASTContext &Context = Class->getASTContext();
  Class = Class->getDefinition();
  return Class->hasMemberName(&Context.Idents.get("await_ready")) ||
         Class->hasMemberName(
             Context.DeclarationNames.getCXXOperatorName(OO_Coawait));
}

bool isView(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() &&
         llvm::is_contained({"basic_string_view", "string_view", "span", "Span",
                             "initializer_list", "reference_wrapper"},
                            Class->getName());
}

const Expr *asWritten(const Expr *E) {
  for (const Expr *Outer = nullptr; E != Outer;) {
    Outer = std::exchange(E, E->IgnoreImplicit()->IgnoreParens());
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
        Made && Made->getNumArgs() > 0 &&
        Made->getConstructor()->isCopyOrMoveConstructor())
      E = Made->getArg(0);
  }
  return E;
}

const Expr *withoutMove(const Expr *E) {
  E = asWritten(E);
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call && Call->isCallToStdMove() ? asWritten(Call->getArg(0)) : E;
}

bool isName(const Expr *E, const ValueDecl *Variable) {
  E = E->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return (Name && Name->getDecl() == Variable) ||
         (Member && Member->getMemberDecl() == Variable);
}

const ValueDecl *rootOf(const Stmt *S) {
  const ValueDecl *Root = nullptr;
  findPart(S, [&](const Stmt *Part) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Part);
        Name && !isa<FunctionDecl>(Name->getDecl()))
      Root = Name->getDecl();
    else if (const auto *Member = dyn_cast<MemberExpr>(Part);
             Member && isa<FieldDecl>(Member->getMemberDecl()) &&
             isa<CXXThisExpr>(Member->getBase()->IgnoreImplicit()))
      Root = Member->getMemberDecl();
    return Root;
  });
  return Root;
}

bool mentions(const Stmt *S, const ValueDecl *Variable) {
  return findPart(S, [&](const Stmt *Part) {
    return isa<DeclRefExpr, MemberExpr>(Part) &&
           isName(cast<Expr>(Part), Variable);
  });
}

static bool keepsItsArgument(const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  return (Operator && Operator->getOperator() == OO_Equal) ||
         llvm::is_contained({"add", "co_spawn", "detach", "emplace",
                             "emplace_back", "insert", "push", "push_back",
                             "spawn"},
                            calleeName(Call));
}

/// Whether the value of `E` holds the task that a part of it gives.
static bool passesOn(const Expr &E) {
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
    return Made->getConstructor()->isCopyOrMoveConstructor() ||
           Made->getConstructor()->getParent()->isInStdNamespace() ||
           isAwaitable(E.getType());
  if (isa<CallExpr>(E))
    return isAwaitable(E.getType());
  return isa<CastExpr, ParenExpr, FullExpr, MaterializeTemporaryExpr,
             CXXBindTemporaryExpr, MemberExpr, ConditionalOperator,
             InitListExpr, CXXStdInitializerListExpr>(E);
}

Fate fateOf(ArrayRef<const Stmt *> Path) {
  for (size_t I = Path.size() - 1; I > 0; --I) {
    const Stmt *Child = Path[I], *Parent = Path[I - 1];
    if (const auto *Declarations = dyn_cast<DeclStmt>(Parent)) {
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each);
            Variable && Variable->getInit() == Child)
          return {Fate::Outlives, Variable, Parent};
      break;
    }
    // C++23 keeps the temporaries of a range until the loop ends.
    if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent);
        For && For->getRangeInit() == Child)
      return {For->getLoopVariable()->getASTContext().getLangOpts().CPlusPlus23
                  ? Fate::Ends
                  : Fate::Outlives};
    if (isa<ReturnStmt, CoreturnStmt>(Parent))
      return {Fate::Outlives, nullptr, Parent};
    if (const auto *Call = dyn_cast<CallExpr>(Parent);
        Call && keepsItsArgument(*Call)) {
      const Expr *Keeper =
          isa<CXXOperatorCallExpr>(Call) ? Call->getArg(0) : Call->getCallee();
      return {Fate::Outlives, Keeper == Child ? nullptr : rootOf(Keeper), Call};
    }
    if (!isa<Expr>(Parent))
      return {Fate::Discarded};
    if (!passesOn(*cast<Expr>(Parent)))
      break;
  }
  return {Fate::Ends};
}

/// The task that `S` returns or adds to a group, if it does either.
static const Expr *handedOutBy(const Stmt *S) {
  if (const auto *Return = dyn_cast<ReturnStmt>(S))
    return Return->getRetValue();
  if (const auto *Return = dyn_cast<CoreturnStmt>(S))
    return Return->getOperand();
  const auto *Call = dyn_cast<CXXMemberCallExpr>(S);
  return Call && calleeName(*Call) == "add" &&
                 isNamed(Call->getRecordDecl(), "mn", {"TaskGroup"})
             ? Call->getArg(0)
             : nullptr;
}

const Stmt *escapeOf(const Site &At) {
  Fate Goes = fateOf(At.Path);
  if (!Goes.Keeper || !isAwaitable(cast<Expr>(At.Path.back())->getType()))
    return nullptr;
  if (!isa<DeclStmt>(Goes.Keeper))
    return handedOutBy(Goes.Keeper) ? Goes.Keeper : nullptr;

  // Any other use of the variable may wait for the task.
  const Stmt *Escape = nullptr;
  int Uses = 0;
  forEachPart(At.body(), [&](const Stmt *S) {
    Uses += isa<DeclRefExpr>(S) && isName(cast<Expr>(S), Goes.StoredIn);
    if (const Expr *Task = handedOutBy(S);
        Task && isName(withoutMove(Task), Goes.StoredIn))
      Escape = S;
  });
  return Uses == 1 ? Escape : nullptr;
}

namespace {

/// Follows the text, and takes the arms of an `if` apart.
struct SuspensionTracker {
  void walk(const Stmt *S) {
    if (!S || Found)
      return;
    if (Suspended && Test(S)) {
      Found = S;
    } else if (const auto *If = dyn_cast<IfStmt>(S)) {
      walk(If->getInit());
      walk(If->getConditionVariableDeclStmt());
      walk(If->getCond());
      bool Before = Suspended;
      walk(If->getThen());
      bool AfterThen = std::exchange(Suspended, Before);
      walk(If->getElse());
      Suspended |= AfterThen;
    } else {
      walkParts(S);
    }
  }

  void walkParts(const Stmt *S) {
    const auto *For = dyn_cast<ForStmt>(S);
    const auto *Do = dyn_cast<DoStmt>(S);
    bool Repeats = For || isa<WhileStmt, CXXForRangeStmt>(S) ||
                   (Do && !isa<IntegerLiteral, CXXBoolLiteralExpr>(
                              Do->getCond()->IgnoreImplicit()));
    bool Resumes = Repeats && suspends(S);
    // A handler may be entered from anywhere in its try block.
    bool Rejoins = isa<CXXTryStmt, SwitchStmt>(S) && Suspended;
    for (const Stmt *Part : partsOf(S)) {
      Suspended |= Rejoins || (Resumes && (!For || Part != For->getInit()));
      walk(Part);
      if (isa<CXXTryStmt>(S))
        Rejoins |= suspends(cast<CXXTryStmt>(S)->getTryBlock());
    }
    if (isa<CoreturnStmt, CXXThrowExpr>(S))
      Suspended = false;
    else if (Resumes || Rejoins || isSuspension(S))
      Suspended |= alwaysSuspends(S) != false;
  }

  llvm::function_ref<bool(const Stmt *)> Test;
  bool Suspended;
  const Stmt *Found = nullptr;
};

} // namespace

const Stmt *findAfterSuspension(const FunctionDecl &Coroutine,
                                llvm::function_ref<bool(const Stmt *)> Test) {
  SuspensionTracker Tracker{Test, startsSuspended(Coroutine) == true};
  Tracker.walk(ownBody(Coroutine));
  return Tracker.Found;
}

} // namespace movenext::checks
