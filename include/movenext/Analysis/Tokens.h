//===- Tokens.h - From the AST to the user's tokens -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_TOKENS_H
#define MOVENEXT_ANALYSIS_TOKENS_H

#include "movenext/Plan/TokenRange.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class Stmt;
class Token;
} // namespace clang

namespace movenext {

class Names;
struct ParsedUnit;

/// Numbers the unit's tokens. Working on tokens after macro expansion, the
/// analysis need not know which of them a macro wrote.
class Tokens {
public:
  static constexpr unsigned None = ~0U;

  explicit Tokens(const ParsedUnit &Unit) : Unit(&Unit) {}

  /// The token at `Loc`, or None.
  unsigned at(clang::SourceLocation Loc) const;
  /// Empty if the user wrote no such tokens.
  TokenRange of(clang::SourceRange Range) const;
  TokenRange of(const clang::Stmt *S) const;
  /// With the closing semicolon, which Clang leaves out of most statements.
  TokenRange ofStatement(const clang::Stmt *S) const;

  unsigned size() const;
  const clang::Token &operator[](unsigned Token) const;
  bool is(unsigned Token, clang::tok::TokenKind Kind) const;
  clang::SourceLocation location(unsigned Token) const;
  /// Empty unless the token is an identifier or a keyword.
  llvm::StringRef word(unsigned Token) const;
  /// From an opening bracket to just after the one that closes it.
  TokenRange brackets(unsigned Open) const;

  /// Whether `Name` is a macro anywhere in the unit.
  bool isMacro(llvm::StringRef Name) const;
  /// The identifiers in `Range`, and the means to make up others.
  Names namesIn(TokenRange Range) const;

private:
  const ParsedUnit *Unit;
  /// Filled on first use: most units have no coroutine.
  mutable llvm::DenseMap<clang::SourceLocation, unsigned> Numbers;
};

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_TOKENS_H
