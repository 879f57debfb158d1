//===- Objects.h - What a program can tell of an object ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_OBJECTS_H
#define MOVENEXT_ANALYSIS_OBJECTS_H

#include "clang/AST/Type.h"

namespace clang {
class Expr;
class FieldDecl;
} // namespace clang

namespace movenext {

/// Whether `D` belongs to the standard library, whose inner workings no program
/// may rely on.
bool isStandard(const clang::Decl &D);

/// `T`, which may be null, without a reference, qualifiers or aliases.
clang::QualType plainType(clang::QualType T);

/// Whether `T x = std::move(y);` does not compile.
bool cannotMove(clang::QualType T);
/// Whether g++ 12 may reject `new T(make())` in a template. It then looks for a
/// constructor that one of T's conversions leads to.
bool needsCopyInitialization(clang::QualType T);
/// Whether a move of a `T` runs a function of the user's.
bool moveRunsUsersCode(clang::QualType T);
/// Whether destroying a `T` does.
bool endRunsUsersCode(clang::QualType T);
/// Whether anything could tell that a `T` has ended, though nothing has taken
/// its value. Its constructor may have given its address away.
bool outlivesDiscard(clang::QualType T);
/// Whether a `T` is sure to refer to nothing that it does not own.
bool isSelfContained(clang::QualType T);

/// Whether a constructor is seen to leave a pointer into the object in one of
/// its members, which a move would copy as it is.
bool pointsIntoItself(clang::QualType T);
/// The arguments of a call or a construction that initialise by-value
/// parameters which its result is seen to point into. Compilers keep those to
/// the end of the full expression.
llvm::SmallVector<const clang::Expr *, 0>
lentArguments(const clang::Expr *Call);
bool isSharedPointer(clang::QualType T);

/// Whether an attribute lets `Field` lie at any address.
bool isPacked(const clang::FieldDecl &Field);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_OBJECTS_H
