//===- Limits.cpp - How deep and how long a coroutine may be --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Limits.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace movenext {
namespace {

// docs/testing.md states these.
constexpr unsigned MaxDepth = 1000;
constexpr unsigned MaxCoroutineDepth = 32;
constexpr unsigned MaxSuspensions = 10000;

/// Whether `S` is a level that the user can see.
bool isWritten(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  return !E || E->IgnoreImplicit() == E;
}

/// Stops at the first excess, so its own recursion is bounded too.
class Checker : public RecursiveASTVisitor<Checker> {
public:
  explicit Checker(DiagnosticsEngine &Diagnostics) : Diagnostics(Diagnostics) {}

  // NOLINTNEXTLINE(readability-identifier-naming, *-derived-method-shadowing-*)
  bool TraverseStmt(Stmt *S) {
    if (!S)
      return true;
    if (isa<CoroutineBodyStmt>(S))
      return traverseCoroutine(S);
    SaveAndRestore Deeper(Depth, Depth + isWritten(S));
    if (Depth > MaxDepth)
      return refuse(S,
                    "an async function may nest at most %0 statements and "
                    "expressions; move a part into a variable or a function",
                    MaxDepth);
    if (isa<CoroutineSuspendExpr, DependentCoawaitExpr>(S) &&
        ++Suspensions > MaxSuspensions)
      return refuse(S,
                    "an async function may have at most %0 awaits and "
                    "yields; move some into another function",
                    MaxSuspensions);
    return RecursiveASTVisitor::TraverseStmt(S);
  }

private:
  bool traverseCoroutine(Stmt *Body) {
    SaveAndRestore Deeper(CoroutineDepth, CoroutineDepth + 1);
    SaveAndRestore Afresh(Suspensions, 0U);
    if (CoroutineDepth > MaxCoroutineDepth)
      return refuse(Body,
                    "at most %0 async functions may nest in each other; "
                    "define this one outside",
                    MaxCoroutineDepth);
    return RecursiveASTVisitor::TraverseStmt(Body);
  }

  template <unsigned N>
  bool refuse(const Stmt *S, const char (&Message)[N], unsigned Limit) {
    Diagnostics.Report(S->getBeginLoc(), Diagnostics.getCustomDiagID(
                                             DiagnosticsEngine::Error, Message))
        << Limit;
    return false;
  }

  DiagnosticsEngine &Diagnostics;
  unsigned Depth = 0;
  unsigned CoroutineDepth = 0;
  unsigned Suspensions = 0;
};

} // namespace

bool checkLimits(ArrayRef<WrittenCoroutine> Coroutines) {
  return llvm::all_of(Coroutines, [](const WrittenCoroutine &Each) {
    return Checker(Each.Pattern->getASTContext().getDiagnostics())
        .TraverseStmt(Each.Pattern->getBody());
  });
}

} // namespace movenext
