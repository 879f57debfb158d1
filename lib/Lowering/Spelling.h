//===- Spelling.h - Names for types and declarations ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hidden temporaries and default arguments have types and names that the user
/// did not write in the coroutine. These are spelled only in ways that mean the
/// same to the user's compiler and standard library.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SPELLING_H
#define MOVENEXT_LIB_LOWERING_SPELLING_H

#include "movenext/Analysis/Tokens.h"
#include "movenext/Plan/Forms.h"
#include "clang/AST/Type.h"
#include <optional>

namespace clang {
class ClassTemplateSpecializationDecl;
class DeclRefExpr;
class FunctionDecl;
class LambdaExpr;
class TemplateArgument;
} // namespace clang

namespace movenext {

/// What something is in each instantiation of a coroutine. Null means any type.
using InstantiatedTypes = std::vector<clang::QualType>;

/// A type that can be written in the coroutine, though it depends on a
/// template.
struct KnownType {
  Code Text;
  InstantiatedTypes Is;
};

class Speller {
public:
  Speller(const clang::FunctionDecl &Function, const Tokens &Stream);

  /// For text in a class of the support that follows all the unit's own.
  Speller atEndOfUnit() const;

  /// The type by its name, if that is public and visible in the function.
  std::optional<Code> type(clang::QualType T) const;
  /// The same, but only where the name is as portable as `decltype` would be.
  std::optional<Code> portableType(clang::QualType T) const;
  /// The same, for a caller that has `decltype` to fall back on: it names
  /// nothing in a namespace such as `detail`.
  std::optional<Code> publicType(clang::QualType T) const;
  /// One spelling that gives the wanted type in every instantiation.
  std::optional<Code> type(const InstantiatedTypes &Wanted,
                           llvm::ArrayRef<KnownType> Known) const;

  /// The qualified name of a function, variable, enumerator or template.
  std::optional<Code> name(const clang::NamedDecl &D) const;
  /// The same for what the identifier at `Token` means in `Scope`.
  std::optional<Code> nameAt(unsigned Token,
                             const clang::DeclContext &Scope) const;
  /// What goes before the name of something at namespace scope: `::a::b::`.
  std::optional<Code> qualifier(const clang::NamedDecl &D) const;
  /// What the caller of expression() has to say about its parts.
  struct Setting {
    /// What `*this` is, in a default member initialiser.
    Code Object = {};
    /// The type of a part, or the one that a `sizeof` or a cast names.
    llvm::function_ref<std::optional<Code>(const clang::Expr &)> TypeOf =
        nullptr;
    /// Gives other code for a part, or nothing to have it spelled.
    llvm::function_ref<std::optional<Code>(const clang::Expr &)> Instead =
        nullptr;
    /// Whether a default argument must be written.
    llvm::function_ref<bool(const clang::Expr &)> IsWrittenOut = nullptr;
    /// Whether a temporary needs a slot, and what gives it one from its
    /// initialiser.
    llvm::function_ref<bool(const clang::Expr &)> IsKept = nullptr;
    llvm::function_ref<std::optional<Code>(const clang::Expr &, const Code &)>
        Keep = nullptr;
    /// The text is never an operand of `decltype`, so it may hold a lambda.
    bool IsEvaluated = false;

    /// For a part that is evaluated only sometimes, or only after another. Its
    /// slot would be filled out of turn.
    Setting withoutKeeping() const {
      return {Object, TypeOf, Instead, nullptr, nullptr, nullptr, IsEvaluated};
    }
  };
  /// An expression from another declaration, such as a default argument.
  std::optional<Code> expression(const clang::Expr *E, const Setting &In) const;

private:
  std::optional<Code> type(clang::QualType T, bool Portable) const;
  std::optional<Code> unqualified(const clang::Type *T, bool Portable) const;
  std::optional<Code>
  specialization(const clang::ClassTemplateSpecializationDecl &Class,
                 const clang::Type *Sugar, bool Portable) const;
  std::optional<Code> argument(const clang::TemplateArgument &Argument,
                               bool Portable) const;
  std::optional<Code> compose(const InstantiatedTypes &Wanted,
                              llvm::ArrayRef<KnownType> Known) const;
  std::optional<Code> arguments(llvm::ArrayRef<const clang::Expr *> Arguments,
                                const Setting &In, bool Ordered = false) const;
  std::optional<Code> written(const clang::Expr *E, const Setting &In) const;
  std::optional<Code> reference(const clang::DeclRefExpr &Name) const;
  std::optional<Code> operatorName(const clang::FunctionDecl &Callee) const;
  std::optional<Code> lambda(const clang::LambdaExpr &Lambda) const;
  std::optional<Code> localName(const clang::NamedDecl &D) const;
  bool hasLaterOverload(const clang::DeclRefExpr &Name) const;
  bool isAccessible(const clang::NamedDecl &D) const;
  bool isHidden(const clang::NamedDecl &Global) const;

  const clang::FunctionDecl &Function;
  const Tokens &Stream;
  mutable bool OnlyPublic = false;
  bool AtEnd = false;
};

/// The type that the text of `E` has to name.
clang::QualType typeIn(const clang::Expr &E);
/// Whether `E` is a question to the compiler, whose answer can stand for it.
bool isAnswer(const clang::Expr &E);
/// The text of a literal.
std::string literalText(const clang::Expr &E, const clang::ASTContext &Context);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SPELLING_H
