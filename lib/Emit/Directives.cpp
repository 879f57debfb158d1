//===- Directives.cpp - The directives between two tokens -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Directives.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

/// `Words` are the identifiers of a directive.
static Directive::Kind classify(ArrayRef<StringRef> Words) {
  auto Next = [&](std::initializer_list<StringRef> Choices) {
    bool Found = !Words.empty() && llvm::is_contained(Choices, Words.front());
    Words = Words.drop_front(Found);
    return Found;
  };
  if (Next({"define", "undef", "include"}))
    return Directive::ChangesMacros;
  if (Next({"if", "ifdef", "ifndef"}))
    return Directive::If;
  if (Next({"endif"}))
    return Directive::EndIf;
  if (!Next({"pragma"}))
    return Directive::Other;
  Next({"GCC", "clang"});
  if (Next({"pop_macro"}))
    return Directive::ChangesMacros;
  if (Next({"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam", "ivdep",
            "novector", "loop"}))
    return Directive::LoopHint;
  return Next({"STDC", "fp", "float_control"}) ? Directive::BlockPragma
                                               : Directive::OtherPragma;
}

ScannedTrivia scanTrivia(const ParsedUnit &Unit, FileID File, unsigned Begin,
                         unsigned End) {
  const SourceManager &SM = Unit.Preprocessor.getSourceManager();
  StringRef Buffer = SM.getBufferData(File);
  ScannedTrivia Result;
  if (Buffer.slice(Begin, End).trim().empty())
    return Result;
  Lexer Raw(SM.getLocForStartOfFile(File), Unit.Preprocessor.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Begin, Buffer.end());
  auto Offset = [&] {
    return unsigned(Raw.getBufferLocation() - Buffer.begin());
  };
  for (Token Next; !Raw.LexFromRawLexer(Next) && Offset() <= End;) {
    if (!Next.is(tok::hash) || !Next.isAtStartOfLine()) {
      Result.HasTokens = true;
      continue;
    }
    unsigned First =
        std::max<unsigned>(Begin, Buffer.rfind('\n', Offset() - 1) + 1);
    Raw.setParsingPreprocessorDirective(true);
    SmallVector<StringRef> Words;
    do {
      Raw.LexFromRawLexer(Next);
      if (Next.is(tok::raw_identifier))
        Words.push_back(Next.getRawIdentifier());
    } while (!Next.isOneOf(tok::eod, tok::eof));
    StringRef Text = Buffer.slice(
        First, std::min(End, SM.getFileOffset(Next.getLocation())));
    Result.Directives.push_back(
        {classify(Words), First, unsigned(First + Text.rtrim().size())});
  }
  return Result;
}

} // namespace movenext
