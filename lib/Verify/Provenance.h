//===- Provenance.h - Which of the user's tokens a token is -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_VERIFY_PROVENANCE_H
#define MOVENEXT_LIB_VERIFY_PROVENANCE_H

#include "movenext/Analysis/Tokens.h"
#include "movenext/Emit/Edit.h"
#include <optional>

namespace movenext::verification {

/// Traces the tokens of the input, or of the output, to those of the input.
class Provenance {
public:
  explicit Provenance(const ParsedUnit &Input) : Unit(Input), Stream(Input) {}
  Provenance(const ParsedUnit &Output, llvm::ArrayRef<Origin> Origins,
             const Provenance &Input);

  const ParsedUnit &Unit;
  const Tokens Stream;

  /// The input's token that stands at `Loc`, or Tokens::None.
  unsigned inputToken(clang::SourceLocation Loc) const;
  /// A name for the place in the user's files, or in a library's, from which
  /// `Loc` came. All of a macro's call is one place. Generated text has none.
  std::optional<std::string> place(clang::SourceLocation Loc) const;

  bool is(clang::SourceLocation Loc, clang::tok::TokenKind Kind) const {
    return Stream.is(Stream.at(Loc), Kind);
  }

private:
  void match(TokenRange Own, TokenRange Original);

  const Provenance *Input = nullptr;
  llvm::DenseMap<clang::SourceLocation, unsigned> InputTokens;
};

} // namespace movenext::verification

#endif // MOVENEXT_LIB_VERIFY_PROVENANCE_H
