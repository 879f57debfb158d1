//===- Lint.cpp - One walk that runs every check --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace movenext {
namespace checks {

bool Site::isAnnotated() const {
  return Unit.AnnotatedBodies.contains(body()->getBeginLoc());
}

bool Site::precedes(SourceLocation A, SourceLocation B) const {
  return Unit.Context.getSourceManager().isBeforeInTranslationUnit(A, B);
}

SourceLocation Site::after(SourceLocation Loc) const {
  return Lexer::getLocForEndOfToken(Loc, 0, Unit.Context.getSourceManager(),
                                    Unit.Context.getLangOpts());
}

namespace {

/// Templates are checked as written, and again in each instantiation.
class Walker {
public:
  explicit Walker(const ParsedUnit &Unit)
      : Unit(Unit), SM(Unit.Context.getSourceManager()) {}

  void visit(const Decl *D) {
    if (!D || SM.isInSystemHeader(D->getLocation()) || !Seen.insert(D).second)
      return;
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      visit(Friend->getFriendDecl());
    else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      visitTemplate(*Template);
    else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
      visitTemplate(*Template);
    else if (const auto *Function = dyn_cast<FunctionDecl>(D))
      check(*Function);
    // A closure's class is a member of the function that it stands in.
    if (const auto *Context = dyn_cast<DeclContext>(D))
      for (const Decl *Member : Context->decls())
        visit(Member);
  }

  std::vector<Finding> Found;

private:
  template <class Template> void visitTemplate(const Template &T) {
    visit(T.getTemplatedDecl());
    for (const Decl *Each : T.specializations())
      visit(Each);
  }

  void check(const FunctionDecl &F) {
    if (!F.doesThisDeclarationHaveABody() || !F.getBody() ||
        Wrappers.contains(&F))
      return;
    bool IsContinuation = Continuations.contains(cast<Decl>(F.getParent()));
    Site At{Unit, F, coroutineOf(F), IsContinuation, {ownBody(F)}, Found};
    if (At.Coroutine && At.Coroutine != &F)
      Wrappers.insert(At.Coroutine);
    if (At.Coroutine && !F.isTemplateInstantiation()) {
      withoutAwait(At);
      redundantAwait(At);
    }
    consumedTask(At);

    // Without recursion, since an ordinary function's sums may be very long.
    SmallVector<std::pair<const Stmt *, size_t>> Left = {{At.body(), 0}};
    while (!Left.empty()) {
      auto [S, Depth] = Left.pop_back_val();
      At.Path.truncate(Depth);
      At.Path.push_back(S);
      checkPlace(At);
      for (const Stmt *Part : partsOf(S))
        Left.emplace_back(Part, Depth + 1);
    }
  }

  void checkPlace(const Site &At) {
    const Stmt *S = At.Path.back();
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each)) {
          heldLock(At, *Variable);
          droppedTask(At, *Variable);
        }
    if (isa<CXXThrowExpr, CallExpr>(S))
      voidThrows(At, *cast<Expr>(S));
    const auto *Call = dyn_cast<CallExpr>(S);
    if (!Call || !Call->getDirectCallee() || Call->isTypeDependent())
      return;
    droppedTask(At, *Call);
    danglingBorrow(At, *Call);
    loopCapture(At, *Call);
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call)) {
      blockingWait(At, *Member);
      if (calleeName(*Call) == "then" && Call->getNumArgs() == 1)
        Continuations.insert(Call->getArg(0)->getType()->getAsCXXRecordDecl());
    }
  }

  const ParsedUnit &Unit;
  const SourceManager &SM;
  llvm::DenseSet<const Decl *> Seen, Wrappers, Continuations;
};

/// Whether the line has the comment `mn-allow(NAME)`.
bool isAllowed(const Finding &F, const SourceManager &SM) {
  auto [File, Offset] = SM.getDecomposedLoc(SM.getFileLoc(F.Messages[0].Loc));
  return SM.getBufferData(File).substr(Offset).split('\n').first.contains(
      ("mn-allow(" + nameOf(F.Which) + ")").str());
}

void report(const Finding &F, bool IsError, DiagnosticsEngine &Diags) {
  auto Level = IsError ? DiagnosticsEngine::Error : DiagnosticsEngine::Warning;
  std::string Switch =
      ((IsError ? " [-Werror=" : " [-W") + nameOf(F.Which) + "]").str();
  for (const Message &Each : F.Messages) {
    // Clang drops all the fix-its of a message if one is in a macro.
    Diags.Report(Each.Loc, Diags.getCustomDiagID(Level, "%0"))
        << Each.Text + std::exchange(Switch, "") << ArrayRef(Each.Fixes);
    Level = DiagnosticsEngine::Note;
  }
}

void reportAll(std::vector<Finding> Found, const ParsedUnit &Unit,
               const Warnings &Wanted) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  llvm::DenseSet<std::pair<SourceLocation, unsigned>> Reported;
  llvm::erase_if(Found, [&](const Finding &F) {
    SourceLocation Loc = SM.getFileLoc(F.Messages[0].Loc);
    return !Wanted.isOn(F.Which) || Loc.isInvalid() || isAllowed(F, SM) ||
           !Reported.insert({Loc, unsigned(F.Which)}).second;
  });
  llvm::stable_sort(Found, [&](const auto &A, const auto &B) {
    return SM.isBeforeInTranslationUnit(A.Messages[0].Loc, B.Messages[0].Loc);
  });
  for (const Finding &Each : Found)
    report(Each, Wanted.isError(Each.Which), Unit.Context.getDiagnostics());
}

} // namespace
} // namespace checks

void lint(const ParsedUnit &Unit, const Warnings &Wanted) {
  checks::Walker Walk(Unit);
  Walk.visit(Unit.Context.getTranslationUnitDecl());
  checks::reportAll(std::move(Walk.Found), Unit, Wanted);
}

void lintValues(const ParsedUnit &Unit, const Program &Coroutines,
                const Warnings &Wanted) {
  checks::reportAll(checks::checkValues(Unit, Coroutines), Unit, Wanted);
}

} // namespace movenext
