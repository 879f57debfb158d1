//===- Temporaries.cpp - Temporaries that nobody wrote --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Temporaries.h"
#include "movenext/Analysis/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

ArrayRef<const Expr *> argumentsOf(const Expr *Call) {
  if (const auto *Function = dyn_cast_or_null<CallExpr>(Call))
    return {Function->getArgs(), Function->getNumArgs()};
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Call))
    // The standard library's constructors keep no reference to an allocator.
    if (!Construct->getConstructor()->getParent()->isInStdNamespace())
      return {Construct->getArgs(), Construct->getNumArgs()};
  return {};
}

/// Whether nothing could tell when a temporary of type `T` ends.
static bool isInert(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->isEmpty() &&
         (Class->hasTrivialDestructor() || Class->isInStdNamespace());
}

/// The temporary that a default argument binds its parameter to, if that
/// matters.
const Expr *defaultTemporary(const Expr *Argument) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
  if (!Default)
    return nullptr;
  for (const Expr *E = Default->getExpr(); E; E = unwrap(E))
    if (isa<MaterializeTemporaryExpr>(E) && Default->isGLValue())
      return isInert(E->getType()) ? nullptr : E;
  return nullptr;
}

/// Whether `Part`, of a default argument of type `Whole`, is a temporary that
/// has to last: its end would show, or the argument may point into it.
bool mustLast(const Stmt *Part, QualType Whole) {
  const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Part);
  if (!Temporary || isInert(Temporary->getType()) ||
      !Temporary->getType().isDestructedType())
    return false;
  const CXXRecordDecl *Class = Temporary->getType()->getAsCXXRecordDecl();
  return Class && (!Class->isInStdNamespace() ||
                   (!Whole->isArithmeticType() && !Whole.isDestructedType()));
}

static bool anyMustLast(const Stmt *Part, QualType Whole) {
  return Part && !isa<LambdaExpr>(Part) &&
         (mustLast(Part, Whole) ||
          llvm::any_of(Part->children(), [&](const Stmt *Child) {
            return anyMustLast(Child, Whole);
          }));
}

bool makesTemporaries(const Expr *Argument) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
  return Default && (defaultTemporary(Default) ||
                     anyMustLast(Default->getExpr(), Default->getType()));
}

bool hasDefaultTemporaries(const Expr *Call) {
  return llvm::any_of(argumentsOf(Call), makesTemporaries);
}

} // namespace movenext
