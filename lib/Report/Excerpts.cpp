//===- Excerpts.cpp - The user's text, for the views ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Excerpts.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

std::string Excerpts::text(SourceRange Range) const {
  std::string Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(Range),
                           PP.getSourceManager(), PP.getLangOpts())
          .str();
  if (!Text.empty())
    return Text;
  auto [Begin, End] = Stream.of(Range);
  for (unsigned Token = Begin; Token < End; ++Token) {
    if (Token > Begin && Stream[Token].hasLeadingSpace())
      Text += ' ';
    Text += PP.getSpelling(Stream[Token]);
  }
  return Text;
}

PresumedLoc Excerpts::place(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  return SM.getPresumedLoc(SM.getFileLoc(Loc));
}

} // namespace movenext
