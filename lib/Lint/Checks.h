//===- Checks.h - The checks, and what they share ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A noisy warning is worse than none, so a check that is unsure keeps quiet.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LINT_CHECKS_H
#define MOVENEXT_LIB_LINT_CHECKS_H

#include "movenext/Lint/Lint.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace movenext::checks {

struct Message {
  clang::SourceLocation Loc;
  std::string Text;
  /// On a warning, they keep the meaning. On a note, they are one way out.
  std::vector<clang::FixItHint> Fixes = {};
};

struct Finding {
  Warning Which;
  /// The warning, and then its notes.
  std::vector<Message> Messages;
};

/// A function, and a place in its body.
struct Site {
  const ParsedUnit &Unit;
  const clang::FunctionDecl &Function;
  /// Null unless the function is async.
  const clang::FunctionDecl *Coroutine;
  /// It is given to Task::then, so its parameter has finished.
  bool IsContinuation;
  /// From the body down to the place.
  llvm::SmallVector<const clang::Stmt *, 32> Path;
  std::vector<Finding> &Found;

  const clang::Stmt *body() const { return Path.front(); }
  bool isAnnotated() const;
  /// Whether the first of these locations is earlier in the unit.
  bool precedes(clang::SourceLocation A, clang::SourceLocation B) const;
  /// Just after the token at `Loc`.
  clang::SourceLocation after(clang::SourceLocation Loc) const;

  void warn(Warning Which, std::vector<Message> Messages) const {
    Found.push_back({Which, std::move(Messages)});
  }
};

// The checks of a whole function, and then those of one place.
void withoutAwait(const Site &At);
void redundantAwait(const Site &At);
void consumedTask(const Site &At);

void blockingWait(const Site &At, const clang::CXXMemberCallExpr &Call);
void heldLock(const Site &At, const clang::VarDecl &Guard);
void droppedTask(const Site &At, const clang::CallExpr &Call);
void droppedTask(const Site &At, const clang::VarDecl &Variable);
void voidThrows(const Site &At, const clang::Expr &ThrowOrCall);
void danglingBorrow(const Site &At, const clang::CallExpr &Call);
void loopCapture(const Site &At, const clang::CallExpr &Call);

/// Reports the copies that cannot be made, and gives the warnings.
std::vector<Finding> checkValues(const ParsedUnit &Unit,
                                 const Program &Coroutines);

/// Whether `D` is one of `Names` in the top-level `Namespace`.
bool isNamed(const clang::NamedDecl *D, llvm::StringRef Namespace,
             llvm::ArrayRef<llvm::StringRef> Names);
/// Empty unless `Call` is of a function whose name is an identifier.
llvm::StringRef calleeName(const clang::CallExpr &Call);
std::string quoted(const clang::NamedDecl &D);

/// Whether it has the members that an await asks for.
bool isAwaitable(clang::QualType Type);
/// A class that points into another object, as std::string_view does.
bool isView(clang::QualType Type);
/// Without parentheses, implicit conversions and copies.
const clang::Expr *asWritten(const clang::Expr *E);
/// Nor std::move.
const clang::Expr *withoutMove(const clang::Expr *E);
bool isName(const clang::Expr *E, const clang::ValueDecl *Variable);
/// The variable or member that an expression takes its value from.
const clang::ValueDecl *rootOf(const clang::Stmt *S);
bool mentions(const clang::Stmt *S, const clang::ValueDecl *Variable);

/// What becomes of the task that a call makes.
struct Fate {
  enum Kind : std::uint8_t {
    Ends,      ///< Within the statement, for all that is known.
    Discarded, ///< Nothing keeps it.
    Outlives,  ///< It is stored, returned or detached.
  } Is;
  const clang::ValueDecl *StoredIn = nullptr;
  /// The declaration, return statement or call that keeps it.
  const clang::Stmt *Keeper = nullptr;
};
Fate fateOf(llvm::ArrayRef<const clang::Stmt *> PathToCall);

/// The return statement, or the call of TaskGroup::add, through which the task
/// that is made here outlives the function's locals. Null if there is none.
const clang::Stmt *escapeOf(const Site &At);

/// The first part of a coroutine's body that passes `Test` and that may run
/// after its call has returned.
const clang::Stmt *
findAfterSuspension(const clang::FunctionDecl &Coroutine,
                    llvm::function_ref<bool(const clang::Stmt *)> Test);

} // namespace movenext::checks

#endif // MOVENEXT_LIB_LINT_CHECKS_H
