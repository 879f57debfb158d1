//===- Lifetimes.cpp - What a task borrows and outlives -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Values.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::checks {

static bool ownsElements(QualType Type) {
  return isNamed(Type->getAsCXXRecordDecl(), "std",
                 {"array", "basic_string", "vector"});
}

/// Whether it is a variable that ends with the function whose text names it.
static bool isOwnLocal(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType() &&
         !Name->refersToEnclosingVariableOrCapture();
}

/// The temporary or local that `E`, a glvalue, is or is a part of.
static const Expr *objectOf(const Expr *E) {
  E = E->IgnoreParens();
  if (isa<MaterializeTemporaryExpr>(E) || isOwnLocal(E))
    return E;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return objectOf(Default->getExpr()) ? E : nullptr;
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return objectOf(Full->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return objectOf(Cast->getSubExpr());
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow() && isa<FieldDecl>(Member->getMemberDecl()) &&
      !Member->getMemberDecl()->getType()->isReferenceType())
    return objectOf(Member->getBase());
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && Call->isCallToStdMove())
    return objectOf(Call->getArg(0));
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
      Element && Element->getBase()->IgnoreImpCasts()->getType()->isArrayType())
    return objectOf(Element->getBase());
  if (const auto *Element = dyn_cast<CXXOperatorCallExpr>(E);
      Element && Element->getOperator() == OO_Subscript &&
      ownsElements(Element->getArg(0)->getType()))
    return objectOf(Element->getArg(0));
  return nullptr;
}

/// The temporary or local that `E`, a view or a pointer, points into.
static const Expr *ownerOf(const Expr *E) {
  E = asWritten(E)->IgnoreParenCasts();
  if (isa<CXXStdInitializerListExpr>(E))
    return E;
  if (E->getType()->isArrayType())
    return objectOf(E);
  if (const auto *Address = dyn_cast<UnaryOperator>(E))
    return Address->getOpcode() == UO_AddrOf ? objectOf(Address->getSubExpr())
                                             : nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && isNamed(Call->getDirectCallee(), "std", {"cref", "ref"}))
    return isView(Call->getArg(0)->getType()) ? nullptr
                                              : objectOf(Call->getArg(0));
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
  return ownsElements(From->getType()) ? objectOf(From) : ownerOf(From);
}

static const Stmt *lateUseOfCapture(const CXXRecordDecl &Closure,
                                    const FunctionDecl &Coroutine) {
  return findAfterSuspension(Coroutine, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return llvm::any_of(Closure.captures(), [&](const LambdaCapture &Each) {
      return Each.capturesThis() ? isa<CXXThisExpr>(S)
                                 : Name && Each.capturesVariable() &&
                                       Name->getDecl() == Each.getCapturedVar();
    });
  });
}

static void danglingCapture(const Site &At, const LambdaExpr &Lambda,
                            const FunctionDecl &Callee) {
  const Stmt *Use = lateUseOfCapture(*Lambda.getLambdaClass(), Callee);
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

/// Warns if the task that is made here outlives `Local`. `Use` may be null.
static void danglingLocal(const Site &At, SourceLocation Loc,
                          const ValueDecl &Local, const Stmt *Use) {
  const Stmt *Escape = escapeOf(At);
  if (!Escape)
    return;
  std::vector<Message> Messages = {
      {Loc, isa<CallExpr>(Escape)
                ? "the task borrows " + quoted(Local) +
                      ", which may end while the group still waits for the "
                      "task; pass it by value, or declare it outside the "
                      "group's function"
                : "the task borrows " + quoted(Local) +
                      ", which ends when this function returns the task; pass "
                      "it by value, or await the task here"}};
  if (Use)
    Messages.push_back(
        {Use->getBeginLoc(), "it is used here, after a suspension"});
  At.warn(Warning::DanglingLocal, std::move(Messages));
}

/// With no `Coroutine` to read, every parameter is taken to be used late.
static void danglingArgument(const Site &At, const Expr *Lent,
                             const FunctionDecl *Coroutine,
                             const ParmVarDecl *Parameter) {
  const CXXRecordDecl *Class =
      Lent ? Lent->getType()->getAsCXXRecordDecl() : nullptr;
  if (!Lent || (Class && Class->hasDefinition() && Class->isEmpty()))
    return;
  const Stmt *Use = nullptr;
  if (Coroutine) {
    Use = findAfterSuspension(*Coroutine, [&](const Stmt *S) {
      const auto *Named = dyn_cast<DeclRefExpr>(S);
      return Parameter ? Named && Named->getDecl() == Parameter
                       : isa<CXXThisExpr>(S);
    });
    if (!Use)
      return;
  }
  if (const auto *Local = dyn_cast<DeclRefExpr>(Lent))
    return danglingLocal(At, Local->getLocation(), *Local->getDecl(), Use);

  std::string Name = !Parameter                   ? "'this'"
                     : Parameter->getIdentifier() ? quoted(*Parameter)
                                                  : "a parameter";
  std::vector<Message> Messages = {
      {Lent->getExprLoc(),
       "this temporary ends with the statement, but the task goes on and "
       "borrows it as " +
           Name + "; give it a name" +
           (Parameter ? ", or take it by value" : "")}};
  if (Use)
    Messages.push_back(
        {Use->getBeginLoc(), Name + " is used here, after a suspension"});
  At.warn(Warning::DanglingArgument, std::move(Messages));
}

/// Checks what a lambda that the runtime is given captures by reference.
static void danglingReferences(const Site &At, const LambdaExpr &Lambda,
                               bool IsCalledLater) {
  const FunctionDecl *Coroutine = coroutineOf(*Lambda.getCallOperator());
  if (!IsCalledLater && !Coroutine)
    return;
  for (auto [Capture, Init] : zip(Lambda.captures(), Lambda.capture_inits())) {
    if (!Capture.capturesVariable() || Capture.getCaptureKind() != LCK_ByRef ||
        !Init || !isOwnLocal(Init->IgnoreImpCasts()))
      continue;
    const ValueDecl *Variable = Capture.getCapturedVar();
    const Stmt *Use =
        IsCalledLater
            ? nullptr
            : findAfterSuspension(*Coroutine, [&](const Stmt *S) {
                return isa<DeclRefExpr>(S) && isName(cast<Expr>(S), Variable);
              });
    if (IsCalledLater || Use)
      danglingLocal(At, Capture.getLocation(), *Variable, Use);
  }
}

static void danglingCallbacks(const Site &At, const CallExpr &Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  const FunctionDecl *Callee = Call.getDirectCallee();
  bool IsLater =
      isNamed(Callee, "mn", {"for_each_async", "run"}) ||
      (Member && calleeName(Call) == "then" &&
       isNamed(Member->getRecordDecl(), "mn", {"SharedTask", "Task"}));
  bool HasCleanup = isNamed(Callee, "mn", {"with_cleanup"});
  if (!IsLater && !HasCleanup &&
      !isNamed(Callee, "mn", {"with_task_group", "with_timeout"}))
    return;
  for (auto [Index, Argument] : llvm::enumerate(Call.arguments()))
    if (const auto *Lambda = dyn_cast<LambdaExpr>(asWritten(Argument)))
      danglingReferences(At, *Lambda, IsLater || (HasCleanup && Index == 1));
  if (calleeName(Call) == "for_each_async")
    if (const auto *Range =
            dyn_cast_or_null<DeclRefExpr>(objectOf(Call.getArg(0)));
        Range && Call.getArg(0)->isLValue())
      danglingLocal(At, Range->getLocation(), *Range->getDecl(), nullptr);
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
  danglingCallbacks(At, Call);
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
  const CXXRecordDecl *Class =
      Object ? cast<CXXMethodDecl>(Callee)->getParent() : nullptr;
  if (Class && !Class->isLambda()) {
    if (!Object->getType()->isPointerType())
      danglingArgument(At, objectOf(Object), Coroutine, nullptr);
  } else if (Class && Coroutine && !isValue(Callee->getReturnType())) {
    const Expr *Closure = asWritten(Object);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Closure))
      danglingCapture(At, *Lambda, *Coroutine);
    else if (const Stmt *Use = isOwnLocal(Closure)
                                   ? lateUseOfCapture(*Class, *Coroutine)
                                   : nullptr)
      danglingLocal(At, Closure->getExprLoc(),
                    *cast<DeclRefExpr>(Closure)->getDecl(), Use);
  }

  for (auto [Argument, Parameter] : zip(Arguments, Callee->parameters())) {
    QualType Type = Parameter->getType();
    if (Type->isReferenceType())
      danglingArgument(At, objectOf(Argument), Coroutine, Parameter);
    else if (Type->isPointerType() || isView(Type))
      danglingArgument(At, ownerOf(Argument), Coroutine, Parameter);
  }
}

} // namespace movenext::checks
