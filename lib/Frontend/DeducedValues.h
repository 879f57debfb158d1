//===- DeducedValues.h - What auto would do for a machine -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_DEDUCEDVALUES_H
#define MOVENEXT_LIB_FRONTEND_DEDUCEDVALUES_H

#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/Type.h"
#include "clang/Basic/Specifiers.h"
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
  /// Adds a class before and after each explicit instantiation of a function,
  /// and later notes those of values in `Instantiations`.
  ValueNumbers(clang::Sema &S, std::vector<clang::Token> &Tokens,
               std::vector<ValueInstantiation> &Instantiations);

  void beforeBody(clang::FunctionDecl &F);
  void afterSpecializing(clang::FunctionDecl &F);
  /// For the members of a closure, or of a template's instantiation.
  void afterDefining(const clang::CXXRecordDecl &Class);

private:
  using Names = llvm::DenseSet<const clang::IdentifierInfo *>;

  void markInstantiations(std::vector<clang::Token> &Tokens);
  void passMark(Names Instantiated, clang::SourceLocation Mark);
  /// The result of `F` with a new number. Null if it is no value.
  clang::QualType numbered(const clang::FunctionDecl &F);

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
  clang::SourceLocation LastMark;
  struct Instance {
    clang::FunctionDecl *Function;
    clang::QualType Written, Own;
    /// What it was at the last mark with its name.
    clang::TemplateSpecializationKind Kind = clang::TSK_Undeclared;
  };
  llvm::DenseMap<const clang::IdentifierInfo *, std::vector<Instance>> ByName;
  std::vector<ValueInstantiation> &Instantiations;
  unsigned Count = 0;
};

/// In the output, `decltype(f<T>())` instantiates a function that returns a
/// value, as it does any that returns `auto`. This does the same in the parse.
void instantiateValues(clang::Sema &S);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_DEDUCEDVALUES_H
