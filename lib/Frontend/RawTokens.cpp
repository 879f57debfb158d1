//===- RawTokens.cpp - Tokens of a file, with no preprocessing ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RawTokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace movenext {

void forEachRawToken(StringRef Text,
                     llvm::function_ref<void(const RawToken &)> Visit) {
  LangOptions Language;
  std::vector<std::string> Unused;
  LangOptions::setLangDefaults(Language, Language::CXX, llvm::Triple(), Unused,
                               LangStandard::lang_gnucxx17);
  Lexer Raw({}, Language, Text.begin(), Text.begin(), Text.end());
  Token Next;
  auto Lex = [&] {
    Raw.LexFromRawLexer(Next);
    return StringRef(Raw.getBufferLocation() - Next.getLength(),
                     Next.getLength());
  };

  RawToken Current;
  for (StringRef NextText = Lex(); Next.isNot(tok::eof);) {
    Token Tok = Next;
    Current.Text = std::exchange(NextText, Lex());
    Current.IsWord = Tok.is(tok::raw_identifier);
    if (Tok.isAtStartOfLine()) {
      Current.Position = 0;
      Current.Directive =
          Tok.is(tok::hash) && !Next.isAtStartOfLine() ? NextText : "";
    } else if (!Current.Directive.empty()) {
      ++Current.Position;
    }
    Visit(Current);
  }
}

} // namespace movenext
