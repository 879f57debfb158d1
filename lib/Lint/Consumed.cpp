//===- Consumed.cpp - A task that is awaited twice ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "llvm/ADT/SetOperations.h"
#include <map>

using namespace clang;

namespace movenext::checks {
namespace {

/// The variable of type mn::Task that `S` names, if it does.
const VarDecl *taskNamedBy(const Stmt *S) {
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
                 isNamed(Name->getType()->getAsCXXRecordDecl(), "mn", {"Task"})
             ? Variable
             : nullptr;
}

/// The operands that `S` leaves empty, if they are tasks.
SmallVector<const Expr *, 2> consumedBy(const Stmt *S) {
  if (const auto *Await = dyn_cast<CoawaitExpr>(S))
    return {Await->getOperand()};
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || Call->getDirectCallee() == nullptr)
    return {};
  if (isNamed(Call->getDirectCallee(), "mn", {"when_all", "when_any"}))
    return SmallVector<const Expr *, 2>(Call->arguments());
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  if (!Member)
    return {};
  StringRef Name = calleeName(*Call);
  if (Name == "add" && isNamed(Member->getRecordDecl(), "mn", {"TaskGroup"}))
    return {Call->getArg(0)};
  if (llvm::is_contained({"configure_await", "detach", "get", "share", "then"},
                         Name))
    return {Member->getImplicitObjectArgument()};
  return {};
}

/// What is known of the tasks at a place in the text.
struct Known {
  /// Where each was consumed, if it has been on every path.
  std::map<const VarDecl *, const Expr *> Consumed;
  bool Reachable = true;

  void join(const Known &Other) {
    if (!Reachable)
      *this = Other;
    else if (Other.Reachable)
      for (const VarDecl *Task :
           llvm::to_vector(llvm::make_first_range(Consumed)))
        if (!Other.Consumed.count(Task))
          Consumed.erase(Task);
  }
};

const Known Nowhere{{}, false};

/// Follows the text. Any use of a task that it does not understand may refill
/// the task, and so makes it forget.
class Tracker {
public:
  Tracker(const Site &At, llvm::DenseSet<const VarDecl *> Tasks)
      : At(At), Tasks(std::move(Tasks)) {}

  void walk(const Stmt *S) {
    if (!S)
      return;
    if (const auto *If = dyn_cast<IfStmt>(S)) {
      walk(If->getInit());
      walk(If->getConditionVariableDeclStmt());
      walkEither(If->getCond(), If->getThen(), If->getElse());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
      walkEither(Choice->getCond(), Choice->getLHS(), Choice->getRHS());
    } else if (const auto *Logic = dyn_cast<BinaryOperator>(S);
               Logic && Logic->isLogicalOp()) {
      walkEither(Logic->getLHS(), Logic->getRHS(), nullptr);
    } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
      walkTry(*Try);
    } else if (!walkLoop(S)) {
      walkStraight(S);
    }
  }

private:
  void walkEither(const Stmt *Test, const Stmt *First, const Stmt *Second) {
    walk(Test);
    Known Other = Now;
    walk(First);
    std::swap(Now, Other);
    walk(Second);
    Now.join(Other);
  }

  void walkTry(const CXXTryStmt &Try) {
    walk(Try.getTryBlock());
    for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
      Known Others = std::exchange(Now, {});
      walk(Try.getHandler(I)->getHandlerBlock());
      Now.join(Others);
    }
  }

  bool walkLoop(const Stmt *S) {
    if (const auto *For = dyn_cast<ForStmt>(S)) {
      walk(For->getInit());
      repeat(
          {For->getConditionVariableDeclStmt(), For->getCond(), For->getBody()},
          For->getInc());
    } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
      walk(Range->getInit());
      walk(Range->getRangeInit());
      repeat({Range->getLoopVarStmt(), Range->getBody()}, nullptr);
    } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
      repeat({While->getConditionVariableDeclStmt(), While->getCond(),
              While->getBody()},
             nullptr);
    } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
      bool IsOnce = isa<IntegerLiteral, CXXBoolLiteralExpr>(
                        Do->getCond()->IgnoreImplicit()) &&
                    Do->getCond()->EvaluateKnownConstInt(
                        At.Function.getASTContext()) == 0;
      repeat({Do->getBody()}, Do->getCond(), IsOnce);
    } else {
      return false;
    }
    return true;
  }

  /// In a second turn, inner loops get only one, so that nesting costs little.
  void repeat(ArrayRef<const Stmt *> Turn, const Stmt *Step,
              bool IsOnce = false) {
    Known Outer = std::exchange(Continued, Nowhere);
    bool WasRepeating = Repeating;
    for (int Turns = IsOnce || Repeating ? 1 : 2; Turns > 0; --Turns) {
      for (const Stmt *Part : Turn)
        walk(Part);
      Now.join(std::exchange(Continued, Nowhere));
      walk(Step);
      Repeating = true;
    }
    Repeating = WasRepeating;
    Continued = std::move(Outer);
    Now = {};
  }

  void walkStraight(const Stmt *S) {
    if (isa<SwitchCase, LabelStmt>(S))
      Now = {};
    SmallVector<const Expr *, 2> Taken;
    for (const Expr *Operand : consumedBy(S))
      if (const Expr *Name = withoutMove(Operand);
          Tasks.contains(taskNamedBy(Name)))
        Taken.push_back(Name);
    Skipped.insert(Taken.begin(), Taken.end());

    for (const Stmt *Part : partsOf(S))
      walk(Part);
    for (const Expr *Name : Taken)
      consume(*Name);

    if (const auto *Assign = dyn_cast<CXXOperatorCallExpr>(S);
        Assign && Assign->isAssignmentOp())
      walk(Assign->getArg(0));
    else if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declarations->decls())
        Now.Consumed.erase(dyn_cast<VarDecl>(Each));
    else if (!Skipped.contains(S))
      Now.Consumed.erase(taskNamedBy(S));

    if (isa<ContinueStmt>(S))
      Continued.join(Now);
    if (isa<BreakStmt, ContinueStmt, CoreturnStmt, CXXThrowExpr, GotoStmt,
            ReturnStmt>(S))
      Now = Nowhere;
    else if (isa<SwitchStmt>(S))
      Now = {};
  }

  void consume(const Expr &Name) {
    const VarDecl *Task = taskNamedBy(&Name);
    const Expr *Earlier = std::exchange(Now.Consumed[Task], &Name);
    if (!Earlier || !Now.Reachable)
      return;
    At.warn(Warning::ConsumedTask,
            {{Name.getExprLoc(),
              "the task " + quoted(*Task) +
                  " has been consumed already, so this throws; keep its "
                  "result, or call share() to use it twice"},
             {Earlier->getExprLoc(),
              Earlier == &Name ? "the last turn of the loop consumed it"
                               : "it was consumed here"}});
  }

  const Site &At;
  llvm::DenseSet<const VarDecl *> Tasks;
  llvm::DenseSet<const Stmt *> Skipped;
  Known Now;
  Known Continued = Nowhere;
  bool Repeating = false;
};

/// The task that `S` lets other code reach, and so refill unseen.
const VarDecl *taskExposedBy(const Stmt *S) {
  const auto *Address = dyn_cast<UnaryOperator>(S);
  return Address && Address->getOpcode() == UO_AddrOf
             ? taskNamedBy(Address->getSubExpr()->IgnoreParens())
             : nullptr;
}

} // namespace

void consumedTask(const Site &At) {
  llvm::DenseSet<const VarDecl *> Tasks, Exposed;
  forEachPart(At.body(), [&](const Stmt *S) {
    for (const Expr *Operand : consumedBy(S))
      if (const VarDecl *Task = taskNamedBy(withoutMove(Operand)))
        Tasks.insert(Task);
    Exposed.insert(taskExposedBy(S));
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      for (const LambdaCapture &Each : Lambda->captures())
        if (Each.capturesVariable())
          Exposed.insert(dyn_cast<VarDecl>(Each.getCapturedVar()));
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Alias = dyn_cast<VarDecl>(Each);
            Alias && Alias->getType()->isReferenceType() && Alias->getInit())
          Exposed.insert(taskNamedBy(Alias->getInit()->IgnoreParenImpCasts()));
  });
  llvm::set_subtract(Tasks, Exposed);
  if (!Tasks.empty())
    Tracker(At, std::move(Tasks)).walk(At.body());
}

} // namespace movenext::checks
