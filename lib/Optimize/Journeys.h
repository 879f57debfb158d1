//===- Journeys.h - Where the result of a call goes -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_JOURNEYS_H
#define MOVENEXT_LIB_OPTIMIZE_JOURNEYS_H

#include "movenext/Plan/TokenRange.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <map>

namespace clang {
class CallExpr;
class CoawaitExpr;
class CXXForRangeStmt;
class Expr;
class FunctionDecl;
class ParmVarDecl;
class Stmt;
class VarDecl;
} // namespace clang

namespace movenext {

class Callees;

/// A call takes the object for `Parameter`, by value or by reference.
struct Handover {
  const clang::CallExpr *Call;
  const clang::Expr *Argument;
  const clang::FunctionDecl *Taker;
  const clang::ParmVarDecl *Parameter;
};

/// The result of one call of a coroutine, in one instantiation. It may be kept
/// in a variable, then handed to other functions, and then awaited or looped
/// over. Each variable on the way is mentioned once at most.
struct Journey {
  const clang::CallExpr *Call;
  const clang::FunctionDecl *Caller;
  /// The function that makes the result, past any that only pass it on. Null if
  /// it is not in sight.
  const clang::FunctionDecl *Callee;

  const clang::VarDecl *Variable = nullptr;
  llvm::SmallVector<Handover, 0> Handovers = {};
  const clang::CoawaitExpr *Await = nullptr;
  const clang::CXXForRangeStmt *Loop = nullptr;

  /// The caller's tokens during which the result is alive.
  TokenRange Extent = {};
  /// Why the result cannot be followed, if it cannot.
  llvm::StringRef Lost = {};

  /// The function in which the journey ends.
  const clang::FunctionDecl &last() const {
    return Handovers.empty() ? *Caller : *Handovers.back().Taker;
  }
};

class Tracer {
public:
  explicit Tracer(const Callees &Known) : Known(Known) {}

  Journey trace(const clang::CallExpr &Call, const clang::FunctionDecl &Caller);

private:
  struct Body {
    llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
    llvm::DenseMap<const clang::VarDecl *,
                   llvm::SmallVector<const clang::Expr *, 1>>
        Mentions;
    /// It may run a statement again without a loop, or hide a mention.
    bool IsIrregular = false;

    const clang::Stmt *scopeOf(const clang::Stmt *Declaration) const;
  };

  const Body &bodyOf(const clang::FunctionDecl &F);
  void follow(const clang::Expr &Object, Journey &Path);
  void follow(const clang::VarDecl &Variable, const clang::Stmt *Scope,
              Journey &Path);
  void handOver(const clang::CallExpr &Call, const clang::Expr &Argument,
                Journey &Path);
  TokenRange extentOf(const clang::Stmt *S, const Body &In) const;

  const Callees &Known;
  std::map<const clang::FunctionDecl *, Body> Bodies;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_JOURNEYS_H
