//===- Lifetimes.cpp - What a task borrows and outlives -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::checks {

/// The temporary that `E`, a glvalue, is or is a part of.
static const Expr *temporaryOf(const Expr *E) {
  E = E->IgnoreParens();
  if (isa<MaterializeTemporaryExpr>(E))
    return E;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return temporaryOf(Default->getExpr()) ? E : nullptr;
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return temporaryOf(Full->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return temporaryOf(Cast->getSubExpr());
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow() && isa<FieldDecl>(Member->getMemberDecl()) &&
      !Member->getMemberDecl()->getType()->isReferenceType())
    return temporaryOf(Member->getBase());
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && Call->isCallToStdMove())
    return temporaryOf(Call->getArg(0));
  return nullptr;
}

/// The temporary that `E`, a view or a pointer, points into.
static const Expr *ownerOf(const Expr *E) {
  E = asWritten(E)->IgnoreParenCasts();
  if (isa<CXXStdInitializerListExpr>(E))
    return E;
  const Expr *From = nullptr;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
      Made && isView(E->getType()) && Made->getNumArgs() > 0)
    From = Made->getArg(0);
  else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
           Call && (isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()) ||
                    llvm::is_contained({"c_str", "data"}, calleeName(*Call))))
    From = Call->getImplicitObjectArgument();
  if (!From)
    return nullptr;
  const CXXRecordDecl *Class = From->getType()->getAsCXXRecordDecl();
  return isNamed(Class, "std", {"array", "basic_string", "vector"})
             ? temporaryOf(From)
             : ownerOf(From);
}

static void danglingCapture(const Site &At, const LambdaExpr &Lambda,
                            const FunctionDecl &Callee) {
  const Stmt *Use = findAfterSuspension(Callee, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return llvm::any_of(Lambda.captures(), [&](const LambdaCapture &Each) {
      return Each.capturesThis() ? isa<CXXThisExpr>(S)
                                 : Name && Each.capturesVariable() &&
                                       Name->getDecl() == Each.getCapturedVar();
    });
  });
  if (!Use)
    return;
  const auto *Name = dyn_cast<DeclRefExpr>(Use);
  At.warn(Warning::DanglingCapture,
          {{Use->getBeginLoc(),
            "the capture " + (Name ? quoted(*Name->getDecl()) : "'this'") +
                " is used after a suspension, when the closure is gone; pass "
                "it as a parameter"},
           {Lambda.getBeginLoc(), "the closure is a temporary, which ends with "
                                  "this statement, before its task does"}});
}

/// With no `Coroutine` to read, every parameter is taken to be used late.
static void danglingArgument(const Site &At, const Expr *Temporary,
                             const FunctionDecl *Coroutine,
                             const ParmVarDecl *Parameter) {
  const CXXRecordDecl *Class =
      Temporary ? Temporary->getType()->getAsCXXRecordDecl() : nullptr;
  if (!Temporary || (Class && Class->isEmpty()))
    return;
  std::string Name = !Parameter                   ? "'this'"
                     : Parameter->getIdentifier() ? quoted(*Parameter)
                                                  : "a parameter";
  std::vector<Message> Messages = {
      {Temporary->getExprLoc(),
       "this temporary ends with the statement, but the task goes on and "
       "borrows it as " +
           Name + "; give it a name" +
           (Parameter ? ", or take it by value" : "")}};
  if (Coroutine) {
    const Stmt *Use = findAfterSuspension(*Coroutine, [&](const Stmt *S) {
      const auto *Named = dyn_cast<DeclRefExpr>(S);
      return Parameter ? Named && Named->getDecl() == Parameter
                       : isa<CXXThisExpr>(S);
    });
    if (!Use)
      return;
    Messages.push_back(
        {Use->getBeginLoc(), Name + " is used here, after a suspension"});
  }
  At.warn(Warning::DanglingArgument, std::move(Messages));
}

/// Whether MN_ASYNC stands in the declaration of `F`, or just before it.
static bool isDeclaredAsync(const Site &At, const FunctionDecl &F) {
  if (At.Unit.Markers.empty() || !F.getBeginLoc().isFileID() ||
      !(F.getReturnType()->isVoidType() || F.getReturnType()->isRecordType()))
    return false;
  const SourceManager &SM = At.Unit.Context.getSourceManager();
  auto [File, Begin] = SM.getDecomposedLoc(F.getBeginLoc());
  StringRef Buffer = SM.getBufferData(File);
  return Buffer.take_front(Begin).rtrim().ends_with("MN_ASYNC") ||
         Buffer.substr(Begin).split('(').first.contains("MN_ASYNC");
}

void danglingBorrow(const Site &At, const CallExpr &Call) {
  const FunctionDecl *Defined = Call.getDirectCallee()->getDefinition();
  const FunctionDecl *Callee = Defined ? Defined : Call.getDirectCallee();
  const FunctionDecl *Coroutine = coroutineOf(*Callee);
  if (!Coroutine && (Defined || !isDeclaredAsync(At, *Callee)))
    return;
  Fate::Kind Goes = fateOf(At.Path).Is;
  if (Goes == Fate::Ends || (Goes == Fate::Discarded && Coroutine &&
                             startsSuspended(*Coroutine) != false))
    return;

  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call)) {
    Object = Member->getImplicitObjectArgument();
  } else if (isa<CXXMethodDecl>(Callee) && isa<CXXOperatorCallExpr>(Call) &&
             Arguments.size() > Callee->getNumParams()) {
    Object = Arguments.front();
    Arguments = Arguments.drop_front();
  }
  if (const auto *Lambda = Object && Coroutine
                               ? dyn_cast<LambdaExpr>(asWritten(Object))
                               : nullptr)
    danglingCapture(At, *Lambda, *Coroutine);
  else if (Object && !Object->getType()->isPointerType() &&
           !cast<CXXMethodDecl>(Callee)->getParent()->isLambda())
    danglingArgument(At, temporaryOf(Object), Coroutine, nullptr);

  for (auto [Argument, Parameter] : zip(Arguments, Callee->parameters())) {
    QualType Type = Parameter->getType();
    if (Type->isReferenceType())
      danglingArgument(At, temporaryOf(Argument), Coroutine, Parameter);
    else if (Type->isPointerType() || isView(Type))
      danglingArgument(At, ownerOf(Argument), Coroutine, Parameter);
  }
}

} // namespace movenext::checks
