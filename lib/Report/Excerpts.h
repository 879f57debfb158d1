//===- Excerpts.h - The user's text, for the views --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_REPORT_EXCERPTS_H
#define MOVENEXT_LIB_REPORT_EXCERPTS_H

#include "movenext/Analysis/Tokens.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace movenext {

class Excerpts {
public:
  Excerpts(const clang::Preprocessor &PP, const Tokens &Stream)
      : PP(PP), Stream(Stream) {}

  /// As it stands in the file, or token by token if it cuts into a macro.
  std::string text(clang::SourceRange Range) const;
  /// Where the user wrote this, or else called the macro that did.
  clang::PresumedLoc place(clang::SourceLocation Loc) const;

private:
  const clang::Preprocessor &PP;
  const Tokens &Stream;
};

} // namespace movenext

#endif // MOVENEXT_LIB_REPORT_EXCERPTS_H
