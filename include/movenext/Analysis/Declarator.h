//===- Declarator.h - The parts of a variable's declaration -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_DECLARATOR_H
#define MOVENEXT_ANALYSIS_DECLARATOR_H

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
  std::string TagName = {};

  unsigned end() const {
    return Initializer.empty() ? Range.End : Initializer.End;
  }
};

std::vector<Declarator> declarators(const clang::DeclStmt &Declaration,
                                    const Tokens &Stream);
/// What follows the specifiers in the declaration of `D`.
TokenRange declaratorRange(const clang::DeclaratorDecl &D,
                           const Tokens &Stream);
/// For a variable that stands alone, from the token `Begin`.
Declarator declarator(const clang::VarDecl &Variable, unsigned Begin,
                      const Tokens &Stream);

/// The attribute that begins at `Token`, if any.
TokenRange attributeAt(unsigned Token, const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_DECLARATOR_H
