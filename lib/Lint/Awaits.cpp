//===- Awaits.cpp - Awaits that are missing or needless -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace movenext::checks {

/// Whether the place is a whole expression statement.
static bool isStatement(const Site &At) {
  ArrayRef<const Stmt *> Path = At.Path;
  while (isa<ExprWithCleanups, CXXBindTemporaryExpr, ParenExpr>(Path.end()[-2]))
    Path = Path.drop_back();
  const Stmt *Self = Path.back(), *Parent = Path.end()[-2];
  if (isa<CompoundStmt>(Parent))
    return Path.size() < 3 || !isa<StmtExpr>(Path.end()[-3]);
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent))
    return For->getBody() == Self;
  // A task that is a condition stands inside a conversion.
  return isa<IfStmt, ForStmt, WhileStmt, DoStmt, LabelStmt, SwitchCase>(Parent);
}

static bool isOurTask(QualType Type) {
  return isNamed(Type->getAsCXXRecordDecl(), "mn", {"Task"});
}

/// Whether the initial awaiter may hand the coroutine to something that runs
/// it.
static bool mayScheduleItself(const FunctionDecl &Coroutine) {
  const auto *Initial = cast<CoroutineSuspendExpr>(
      cast<Expr>(coroutineBody(Coroutine).getInitSuspendStmt())
          ->IgnoreImplicit());
  const auto *Call =
      dyn_cast<CallExpr>(Initial->getSuspendExpr()->IgnoreImplicit());
  const FunctionDecl *Suspend = Call ? Call->getDirectCallee() : nullptr;
  const auto *Body =
      dyn_cast_or_null<CompoundStmt>(Suspend ? Suspend->getBody() : nullptr);
  return !Body || !Body->body_empty();
}

void droppedTask(const Site &At, const CallExpr &Call) {
  if (!Call.isPRValue() || !Call.getType()->isRecordType() ||
      !isStatement(At) || !isAwaitable(Call.getType()))
    return;
  // Another library's eager task may be meant to be dropped.
  const FunctionDecl *Callee = coroutineOf(*Call.getDirectCallee());
  bool IsLazy =
      Callee && startsSuspended(*Callee) == true && !mayScheduleItself(*Callee);
  bool IsOurs = isOurTask(Call.getType());
  if (!IsLazy && !IsOurs &&
      !isNamed(Call.getDirectCallee(), "mn", {"yield_now"}))
    return;

  SourceLocation Begin = Call.getBeginLoc(), End = At.after(Call.getEndLoc());
  std::vector<Message> Messages = {
      {Call.getExprLoc(),
       IsOurs ? "this task is neither awaited nor detached, so nothing waits "
                "for its work or sees it fail"
              : "this does nothing unless it is awaited"}};
  if (At.Coroutine)
    Messages.push_back(
        {Begin,
         "await it",
         {FixItHint::CreateInsertion(Begin,
                                     At.isAnnotated() ? "await(" : "co_await "),
          FixItHint::CreateInsertion(End, At.isAnnotated() ? ")" : "")}});
  if (IsOurs)
    Messages.push_back({Begin,
                        "detach it, if that is meant",
                        {FixItHint::CreateInsertion(End, ".detach()")}});
  At.warn(Warning::DroppedTask, std::move(Messages));
}

void droppedTask(const Site &At, const VarDecl &Variable) {
  if (!Variable.isReferenced() && isOurTask(Variable.getType()) &&
      !Variable.getDeclContext()->isDependentContext() &&
      Variable.hasLocalStorage() && !Variable.hasAttr<UnusedAttr>() &&
      Variable.getInit() && isa<CallExpr>(asWritten(Variable.getInit())))
    At.warn(Warning::DroppedTask,
            {{Variable.getLocation(),
              "the task " + quoted(Variable) +
                  " is neither awaited nor detached, so nothing waits for its "
                  "work or sees it fail"}});
}

void withoutAwait(const Site &At) {
  // An overrider has no choice of type, and a generator may be empty.
  const auto *Method = dyn_cast<CXXMethodDecl>(&At.Function);
  const CXXRecordDecl *Promise = promiseOf(At.Function);
  if (suspends(At.body()) || (Method && Method->isVirtual()) ||
      (Promise && !isAwaitable(At.Function.getReturnType()) &&
       Promise->hasMemberName(&At.Unit.Context.Idents.get("yield_value"))))
    return;
  At.warn(Warning::WithoutAwait,
          {{At.Function.getLocation(),
            "this async function never awaits, so all of it runs in one step; "
            "an await may be missing"}});
}

/// Whether something that ends with the function may be in use while `Call`'s
/// task runs: a temporary or a variable that is lent, and not copied or moved.
static bool lendsAnything(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || isa<CXXOperatorCallExpr>(Call))
    return true;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
      Member &&
      !isa<CXXThisExpr>(Member->getImplicitObjectArgument()->IgnoreImplicit()))
    return true;
  return llvm::any_of(Call.arguments(), [](const Expr *Each) {
    bool IsLiteral = isa<StringLiteral>(Each->IgnoreImplicit());
    return Each->isGLValue() || isView(Each->getType()) ||
           (Each->getType()->isPointerType() && !IsLiteral) ||
           findPart(Each, [](const Stmt *S) {
             const auto *Operator = dyn_cast<UnaryOperator>(S);
             return isa<LambdaExpr>(S) ||
                    (Operator && Operator->getOpcode() == UO_AddrOf);
           });
  });
}

/// Whether the await keeps a local or a parameter alive to some purpose.
static bool keepsAnything(const Site &At, const CallExpr &Call) {
  auto IsMovedOn = [&](const VarDecl *Variable) {
    return findPart(&Call, [&](const Stmt *S) {
      const auto *Move = dyn_cast<CallExpr>(S);
      return Move && Move->isCallToStdMove() && mentions(Move, Variable);
    });
  };
  auto Matters = [&](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    return Variable && !Variable->getType()->isScalarType() &&
           !IsMovedOn(Variable);
  };
  return llvm::any_of(At.Function.parameters(), Matters) ||
         findPart(At.body(), [&](const Stmt *S) {
           return isa<CXXTryStmt>(S) ||
                  (isa<DeclStmt>(S) &&
                   llvm::any_of(cast<DeclStmt>(S)->decls(), Matters));
         });
}

// MN_ASYNC Task<int> f() { return await(g()); }  =>  Task<int> f() { return
// g(); }
static std::vector<FixItHint> returnTheTask(const Site &At,
                                            const CoreturnStmt &Return,
                                            const CoawaitExpr &Await,
                                            const CallExpr &Call) {
  // What threw before the call would no longer fail the task.
  if (cast<CompoundStmt>(At.body())->size() != 1 ||
      llvm::any_of(Call.arguments(), [&](const Expr *Each) {
        return Each->HasSideEffects(At.Unit.Context);
      }))
    return {};
  auto Remove = [](SourceLocation Begin, SourceLocation End) {
    return FixItHint::CreateRemoval(CharSourceRange::getCharRange(Begin, End));
  };
  std::vector<FixItHint> Fixes = {
      FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Return.getBeginLoc(),
                                        Call.getBeginLoc()),
          "return "),
      Remove(At.after(Call.getEndLoc()), At.after(Return.getEndLoc()))};
  if (At.isAnnotated()) {
    auto Marker = llvm::partition_point(At.Unit.Markers, [&](auto Each) {
      return At.precedes(Each, Await.getBeginLoc());
    });
    Fixes.push_back(FixItHint::CreateRemoval(Marker[-1]));
  }
  return Fixes;
}

void redundantAwait(const Site &At) {
  const auto *Block = dyn_cast<CompoundStmt>(At.body());
  const auto *Return = Block && !Block->body_empty()
                           ? dyn_cast<CoreturnStmt>(Block->body_back())
                           : nullptr;
  const auto *Await =
      Return && Return->getOperand()
          ? dyn_cast<CoawaitExpr>(asWritten(Return->getOperand()))
          : nullptr;
  const auto *Call =
      Await ? dyn_cast<CallExpr>(asWritten(Await->getOperand())) : nullptr;
  if (!Call || !Call->isPRValue() || Call->isTypeDependent() ||
      !At.Unit.Context.hasSameType(Call->getType(),
                                   At.Function.getReturnType()) ||
      findPart(Block,
               [&](const Stmt *S) {
                 return (isSuspension(S) && S != Await) ||
                        (isa<CoreturnStmt>(S) && S != Return);
               }) ||
      lendsAnything(*Call) || keepsAnything(At, *Call))
    return;
  // A lazy function puts off its other statements too.
  if (startsSuspended(*At.Coroutine) != false && Block->size() > 1)
    return;
  At.warn(Warning::RedundantAwait,
          {{Await->getBeginLoc(),
            "this await only passes a result on; an ordinary function that "
            "returns the task would save a frame",
            startsSuspended(*At.Coroutine) == false
                ? returnTheTask(At, *Return, *Await, *Call)
                : std::vector<FixItHint>()}});
}

} // namespace movenext::checks
