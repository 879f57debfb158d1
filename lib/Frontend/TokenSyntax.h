//===- TokenSyntax.h - C++ syntax seen from tokens alone --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_TOKENSYNTAX_H
#define MOVENEXT_LIB_FRONTEND_TOKENSYNTAX_H

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <vector>

namespace movenext {

/// Finds the bodies of functions, lambdas and classes in a preprocessed file,
/// before anything is known about its names. Positions are indices of tokens.
class TokenSyntax {
public:
  /// `Tokens` ends with `eof`.
  explicit TokenSyntax(llvm::ArrayRef<clang::Token> Tokens);

  /// The token at `I`, or the `eof` if there is none.
  const clang::Token &operator[](size_t I) const {
    return I < Tokens.size() ? Tokens[I] : Tokens.back();
  }
  size_t size() const { return Tokens.size(); }

  bool isWord(size_t I, llvm::StringRef Word) const;

  /// The other bracket of a pair. Any other token is its own partner.
  size_t partner(size_t I) const { return I < size() ? Partners[I] : I; }
  /// The position after the token, or the bracketed group, that begins at `I`.
  size_t skip(size_t I) const { return std::max(I, partner(I)) + 1; }

  /// Whether `I` begins `[[...]]`.
  bool isAttribute(size_t I) const;

  /// From inside the head of a function or lambda, the `{` or `try` that begins
  /// its body. Nothing if the declaration ends first.
  std::optional<size_t> functionBody(size_t I) const;
  /// The last `}` of a body, which for `try` is that of the last handler.
  size_t endOfBody(size_t Body) const;

  /// Whether the tokens around `I` allow it to be the `]` of a lambda.
  bool mayEndCaptures(size_t I) const;
  /// If the `]` at `I` ends the captures of a lambda that has statements, the
  /// `{` of its body.
  std::optional<size_t> lambdaBody(size_t I) const;
  /// If the `class`, `struct` or `union` at `I` begins a definition, its `{`.
  std::optional<size_t> classBody(size_t I) const;

private:
  bool holdsStatements(size_t Open) const;
  bool isInTemplateArgument(size_t Open) const;
  size_t skipMemberInitializers(size_t Colon) const;

  llvm::ArrayRef<clang::Token> Tokens;
  std::vector<unsigned> Partners;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_TOKENSYNTAX_H
