//===- Declarator.h - The parts of a variable's declaration -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_DECLARATOR_H
#define MOVENEXT_LIB_ANALYSIS_DECLARATOR_H

#include "movenext/Analysis/Tokens.h"
#include <vector>

namespace clang {
class DeclStmt;
class DeclaratorDecl;
class VarDecl;
} // namespace clang

namespace movenext {

/// One variable of `static const int a = 1, *b(&a);`, in tokens.
struct Declarator {
  enum class Style : std::uint8_t { None, Equals, Parens, Braces };

  const clang::VarDecl *Variable;
  /// `static const int`, which all the variables of a declaration share.
  TokenRange Specifiers;
  /// `*b`.
  TokenRange Range;
  /// `b`, or the brackets of a structured binding. Empty if it has no name.
  TokenRange Name;
  /// `(&a)`, or what follows the equals sign.
  TokenRange Initializer;
  Style Initializes = Style::None;
  /// The definition of a class or enum among the specifiers, and its name.
  TokenRange Tag = {};
  Code TagName = {};

  unsigned end() const {
    return Initializer.empty() ? Range.End : Initializer.End;
  }
  /// The declaration of this variable alone, with no semicolon.
  Code declaration(const Code &NewInitializer) const;
  /// Its type: `const int *`. `Bound` goes into the first empty `[]`.
  Code type(const Tokens &Stream, const Code &Bound = {}) const;
  /// Its alignment attributes.
  Code alignment(const Tokens &Stream) const;
};

std::vector<Declarator> declarators(const clang::DeclStmt &Declaration,
                                    const Tokens &Stream);
/// What follows the specifiers in the declaration of `D`.
TokenRange declaratorRange(const clang::DeclaratorDecl &D,
                           const Tokens &Stream);
/// For a variable that stands alone, from the token `Begin`.
Declarator declarator(const clang::VarDecl &Variable, unsigned Begin,
                      const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_DECLARATOR_H
