//===- DeducedValues.h - What auto would do for a machine -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_DEDUCEDVALUES_H
#define MOVENEXT_LIB_FRONTEND_DEDUCEDVALUES_H

#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class IdentifierInfo;
class Token;
class Sema;
} // namespace clang

namespace movenext {

/// Gives each function that returns a value a type of its own, so that an
/// overload or a std::variant can tell two apart: `mn::Machine<T, Number>`.
class ValueNumbers {
public:
  /// Adds a class before and after each explicit instantiation of a function.
  ValueNumbers(clang::Sema &S, std::vector<clang::Token> &Tokens);

  void beforeBody(clang::FunctionDecl &F);
  void afterSpecializing(clang::FunctionDecl &F);
  /// For the members of a closure, or of a template's instantiation.
  void afterDefining(const clang::CXXRecordDecl &Class);

private:
  using Names = llvm::DenseSet<const clang::IdentifierInfo *>;

  void markInstantiations(std::vector<clang::Token> &Tokens);
  void hide(Names Instantiated, clang::SourceLocation Mark);
  void number(clang::FunctionDecl &F);

  clang::Sema &S;
  /// Where each name last looks as if a function were declared. Sema would take
  /// a declaration after the numbering for one of another type.
  llvm::DenseMap<const clang::IdentifierInfo *, clang::SourceLocation> Declared;
  /// Likewise, the templates that are specialised explicitly, or whose address
  /// may be converted to a given type.
  Names Specialized;
  /// An explicit instantiation matches only the type as it is written, so the
  /// functions of its names go without their numbers for its length.
  llvm::DenseMap<const clang::IdentifierInfo *, Names> Marks;
  Names Hidden;
  struct Numbered {
    clang::FunctionDecl *Function;
    clang::QualType Written, Own;
    bool IsDefined = false;
  };
  llvm::DenseMap<const clang::IdentifierInfo *, std::vector<Numbered>> ByName;
  unsigned Count = 0;
};

/// In the output, `decltype(f<T>())` instantiates a function that returns a
/// value, as it does any that returns `auto`. This does the same in the parse.
void instantiateValues(clang::Sema &S);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_DEDUCEDVALUES_H
