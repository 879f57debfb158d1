//===- Values.h - Functions that return their own struct --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parse sees mn::Machine<T> and mn::Sequence<T> as ordinary coroutine
/// types. In the output each such function has a type of its own, a *value*.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_FRONTEND_VALUES_H
#define MOVENEXT_FRONTEND_VALUES_H

#include "clang/AST/Type.h"

namespace movenext {

/// Whether `D` is declared in the namespace `mn` or `mnx`, however deep.
bool isInRuntime(const clang::Decl &D);
/// Whether `D` is `mn::Name`.
bool isRuntime(const clang::NamedDecl *D, llvm::StringRef Name);

/// Whether `D`, which may be null, is a namespace of the standard library's or
/// of the runtime's.
bool isLibraryNamespace(const clang::Decl *D);

/// Whether the unit has <mn/machine.h>.
bool declaresValues(clang::ASTContext &Context);
/// Some plain code asks about a value, and only the user's compiler can follow
/// it. It may instantiate templates in ways that the parse has not seen.
void noteUnfollowedCode(clang::ASTContext &Context);
bool hasUnfollowedCode(const clang::ASTContext &Context);
/// Whether `T` stands for some function's own struct.
bool isValue(clang::QualType T);
bool isSequence(clang::QualType T);
/// Whether `T` is one, or has one among its template arguments. Its size and
/// its traits in the parse then say nothing.
bool involvesValue(clang::QualType T);
/// Whether the type of `D` does, or a class around it. `D` may be null.
bool involvesValue(const clang::Decl *D);
/// Whether `Class` is a value or holds its state, in the parse or the output.
bool isPartOfValue(const clang::CXXRecordDecl *Class);
/// What tells the machines of two functions apart, or 0 if nothing does.
unsigned numberOf(clang::QualType Value);
/// Whether `T` is one of the two names, or an alias of one, and not what
/// `decltype` or a deduction gave.
bool namesValue(clang::QualType T);
/// Reports each such name that is neither a return type nor given an alias. The
/// parse may have failed, perhaps for that very reason.
void checkValueNames(clang::ASTContext &Context);

} // namespace movenext

#endif // MOVENEXT_FRONTEND_VALUES_H
