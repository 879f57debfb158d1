//===- Blocking.cpp - What holds up a thread ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace movenext::checks {

/// Whether the function has waited for `Task`, or asked about it, by `Loc`.
static bool wasLookedAt(const Site &At, const ValueDecl *Task,
                        SourceLocation Loc) {
  return findPart(At.body(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(S);
    bool Asks = Call && llvm::is_contained(
                            {"is_completed", "wait", "wait_for", "wait_until"},
                            calleeName(*Call));
    return (Asks || isSuspension(S)) && At.precedes(S->getEndLoc(), Loc) &&
           mentions(S, Task);
  });
}

/// Whether the task that `Object` gives has probably finished by `Loc`.
static bool hasFinished(const Site &At, const Expr *Object,
                        SourceLocation Loc) {
  llvm::SmallPtrSet<const ValueDecl *, 4> Seen;
  while (Object) {
    if (findPart(Object, [](const Stmt *S) {
          return isa<Expr>(S) && !cast<Expr>(S)->getType().isNull() &&
                 isNamed(cast<Expr>(S)->getType()->getAsCXXRecordDecl(), "mn",
                         {"WhenAnyResult"});
        }))
      return true;
    // A task that is made here is a new one, whatever it is made from.
    const Expr *Written = asWritten(Object);
    if (Written->isPRValue() && isa<CallExpr>(Written) &&
        !llvm::is_contained({"begin", "share"},
                            calleeName(*cast<CallExpr>(Written))))
      return false;
    const ValueDecl *Root = rootOf(Object);
    if (!Root || !Seen.insert(Root).second)
      return false;
    if (wasLookedAt(At, Root, Loc) ||
        (At.IsContinuation && isa<ParmVarDecl>(Root)))
      return true;
    if (const auto *Binding = dyn_cast<BindingDecl>(Root))
      Root = Binding->getDecomposedDecl();
    Object = isa<VarDecl>(Root) ? cast<VarDecl>(Root)->getInit() : nullptr;
  }
  return false;
}

// task.get()  =>  await(task)
static std::vector<FixItHint> awaitInstead(const Site &At,
                                           const CXXMemberCallExpr &Call) {
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee());
  const CXXRecordDecl *Promise = promiseOf(At.Function);
  if (!Member || Member->isArrow() || calleeName(Call) != "get" || !Promise ||
      !isNamed(Call.getRecordDecl(), "mn", {"Task", "SharedTask"}) ||
      !(At.Function.getReturnType()->isVoidType() || At.Function.isMain() ||
        isNamed(At.Function.getReturnType()->getAsCXXRecordDecl(), "mn",
                {"Task", "AsyncGenerator"})) ||
      (!At.isAnnotated() && llvm::any_of(At.Path, llvm::IsaPred<CXXCatchStmt>)))
    return {};
  return {FixItHint::CreateInsertion(
              Call.getBeginLoc(), At.isAnnotated() ? "await(" : "(co_await "),
          FixItHint::CreateReplacement(
              SourceRange(Member->getOperatorLoc(), Call.getEndLoc()), ")")};
}

void blockingWait(const Site &At, const CXXMemberCallExpr &Call) {
  StringRef Name = calleeName(Call);
  if (!At.Coroutine || (Name != "get" && Name != "wait"))
    return;
  const Expr *Object = Call.getImplicitObjectArgument();
  QualType Type = Object->IgnoreImpCasts()->getType();
  const CXXRecordDecl *Class = Type->isPointerType()
                                   ? Type->getPointeeCXXRecordDecl()
                                   : Type->getAsCXXRecordDecl();
  bool IsTask = isNamed(Class, "mn", {"Task", "SharedTask"});
  if ((!IsTask && !isNamed(Class, "std", {"future", "shared_future"})) ||
      hasFinished(At, Object, Call.getExprLoc()))
    return;
  At.warn(Warning::BlockingWait,
          {{Call.getExprLoc(),
            "'" + Name.str() +
                "()' blocks the thread inside an async function, and may "
                "deadlock; await " +
                (IsTask ? "the task" : "a task") + " instead",
            awaitInstead(At, Call)}});
}

/// Whether `Guard` begins by holding a mutex that belongs to a thread.
static bool locksThreadMutex(const VarDecl &Guard) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Guard.getType()->getAsCXXRecordDecl());
  if (!isNamed(Class, "std",
               {"lock_guard", "scoped_lock", "shared_lock", "unique_lock"}) ||
      !Guard.hasLocalStorage() || !Guard.getInit() || suspends(Guard.getInit()))
    return false;
  const auto *Made = dyn_cast<CXXConstructExpr>(
      asWritten(Guard.getInit())->IgnoreCasts()->IgnoreImplicit());
  if (!Made || Made->getNumArgs() == 0)
    return false;
  auto Takes = [&](ArrayRef<StringRef> Names) {
    return llvm::any_of(Made->arguments(), [&](const Expr *Each) {
      return isNamed(Each->getType()->getAsCXXRecordDecl(), "std", Names);
    });
  };
  // An async mutex is locked by an await, and then adopted.
  return !Takes({"defer_lock_t"}) &&
         (!Takes({"adopt_lock_t", "try_to_lock_t"}) ||
          Takes({"mutex", "recursive_mutex", "shared_mutex", "timed_mutex"}));
}

/// Whether a call in `S` is given the mutex itself, as a condition's wait is.
static bool takesMutex(const Stmt *S, const VarDecl &Guard) {
  const ValueDecl *Mutex = rootOf(Guard.getInit());
  return Mutex && findPart(S, [&](const Stmt *Part) {
           const auto *Call = dyn_cast<CallExpr>(Part);
           return Call &&
                  llvm::any_of(Call->arguments(), [&](const Expr *Each) {
                    return isName(Each, Mutex);
                  });
         });
}

/// Whether `S` may unlock `Guard`, or hand it to something that may.
static bool mayRelease(const Stmt *S, const VarDecl &Guard) {
  if (isSuspension(S) || isa<LambdaExpr>(S))
    return mentions(S, &Guard) || (isSuspension(S) && takesMutex(S, Guard));
  const auto *Call = dyn_cast<CallExpr>(S);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(S);
  if (Member && isName(Member->getImplicitObjectArgument(), &Guard))
    return llvm::is_contained({"release", "swap", "unlock"}, calleeName(*Call));
  // A condition variable gives the lock back.
  if (!Call || (Member && isNamed(Member->getRecordDecl(), "std",
                                  {"condition_variable"})))
    return false;
  return llvm::any_of(Call->arguments(),
                      [&](const Expr *Each) { return isName(Each, &Guard); });
}

void heldLock(const Site &At, const VarDecl &Guard) {
  if (!At.Coroutine || !locksThreadMutex(Guard))
    return;
  auto Scope = partsOf(At.Path.end()[-2]);
  for (const Stmt *Later :
       llvm::make_range(llvm::find(Scope, At.Path.back()) + 1, Scope.end())) {
    const Stmt *Next = findPart(Later, [&](const Stmt *S) {
      return mayRelease(S, Guard) ||
             (isSuspension(S) && alwaysSuspends(S) != false);
    });
    if (!Next)
      continue;
    if (!mayRelease(Next, Guard))
      At.warn(Warning::HeldLock,
              {{Next->getBeginLoc(),
                quoted(Guard) +
                    " holds its mutex across this suspension, after which "
                    "another thread may run the function; end its scope first"},
               {Guard.getLocation(), "the mutex is locked here"}});
    return;
  }
}

} // namespace movenext::checks
