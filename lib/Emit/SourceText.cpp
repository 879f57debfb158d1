//===- SourceText.cpp - From tokens back to the user's text ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SourceText.h"
#include "Text.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace movenext {

std::optional<SourceText::Span> SourceText::spanOf(unsigned Token) const {
  if (Token >= Stream.size() || Stream.is(Token, tok::eof))
    return std::nullopt;
  SourceLocation Loc = Stream.location(Token);
  CharSourceRange Call = SM.getExpansionRange(Loc);
  auto [In, Begin] = SM.getDecomposedLoc(Call.getBegin());
  TokenRange Self = TokenRange::at(Token);
  if (In == File && Loc.isFileID())
    return Span{Begin, Begin + Stream[Token].getLength(), Self};
  if (In == File)
    return Span{Begin,
                SM.getFileOffset(Call.getEnd()) +
                    Lexer::MeasureTokenLength(Call.getEnd(), SM,
                                              Unit.Preprocessor.getLangOpts()),
                Self, /*Expanded=*/true};

  // An #include stands for its tokens as a macro's call does.
  while (In.isValid() && In != File)
    std::tie(In, Begin) = SM.getDecomposedIncludedLoc(In);
  if (In.isInvalid())
    return std::nullopt;
  StringRef Buffer = SM.getBufferData(File);
  return Span{
      unsigned(Buffer.rfind('\n', Begin) + 1),
      unsigned(std::min(Buffer.find_first_of("\r\n", Begin), Buffer.size())),
      Self,
      /*Expanded=*/true};
}

SourceText::SourceText(const ParsedUnit &Unit, const Tokens &Stream,
                       TokenRange Wanted, const Edits &Respellings)
    : Unit(Unit), Stream(Stream), SM(Unit.Preprocessor.getSourceManager()),
      File(SM.getFileID(SM.getExpansionLoc(Stream.location(Wanted.Begin)))),
      Range(Wanted) {
  if (auto Found = Respellings.find(File); Found != Respellings.end())
    Respelled = Found->second;
  auto Overlap = [&](unsigned Token) {
    std::optional<Span> Earlier = spanOf(Token - 1), Later = spanOf(Token);
    return Earlier && Later && Later->Begin < Earlier->End;
  };
  while (Overlap(Range.Begin))
    --Range.Begin;
  while (Overlap(Range.End))
    ++Range.End;

  std::vector<unsigned> Counters;
  for (SourceLocation Use : Unit.CounterUses)
    if (auto [In, Offset] = SM.getDecomposedExpansionLoc(Use); In == File)
      Counters.push_back(Offset);
  for (unsigned Token = Range.Begin; Token < Range.End;) {
    std::optional<Span> Call = spanOf(Token);
    if (!Call) {
      Whole = false;
      return;
    }
    for (std::optional<Span> Next;
         Call->Expanded && (Next = spanOf(Call->Tokens.End)) &&
         Next->Begin < Call->End;
         ++Call->Tokens.End)
      Call->End = std::max(Call->End, Next->End);
    // Text that is written twice, or out of order, would count differently.
    size_t Uses = llvm::lower_bound(Counters, Call->End) -
                  llvm::lower_bound(Counters, Call->Begin);
    Call->Counts = Uses > 0;
    Counted += Uses;
    Spans.resize(Call->Tokens.End - Range.Begin, *Call);
    Token = Call->Tokens.End;
  }
  for (unsigned Token = Range.Begin + 1; Token < Range.End; ++Token)
    ChangesMacros |= trivia(Token).ChangesMacros;
}

std::string SourceText::counterUses() const {
  std::string Lines;
  for (unsigned I = 0; I < Counted; ++I)
    Lines += text::directives("#if __COUNTER__") + text::directives("#endif");
  return Lines;
}

std::string SourceText::bytes(unsigned Begin, unsigned End, Copier Copy) const {
  auto Until = [&](unsigned Stop) {
    StringRef Run = SM.getBufferData(File).slice(Begin, Stop);
    return Copy ? Copy(Run, Begin) : Run.str();
  };
  std::string Result;
  for (const Edit *Each = llvm::partition_point(
           Respelled, [&](const Edit &E) { return E.Offset < Begin; });
       Each != Respelled.end() && Each->Offset < End; ++Each) {
    Result += Until(Each->Offset) + Each->Text;
    Begin = std::min(End, Each->Offset + Each->Length);
  }
  return Result + Until(End);
}

Trivia SourceText::trivia(unsigned Token) const {
  Trivia Result;
  if (Token <= Range.Begin || Token >= Range.End ||
      span(Token).Tokens.Begin != Token)
    return Result;
  unsigned Begin = span(Token - 1).End, End = span(Token).Begin;
  StringRef Buffer = SM.getBufferData(File);
  unsigned First = End, Last = End;
  if (Buffer.slice(Begin, End).contains('#')) {
    Lexer Raw(SM.getLocForStartOfFile(File), Unit.Preprocessor.getLangOpts(),
              Buffer.begin(), Buffer.begin() + Begin, Buffer.end());
    auto Offset = [&] {
      return unsigned(Raw.getBufferLocation() - Buffer.begin());
    };
    for (clang::Token Next; !Raw.LexFromRawLexer(Next) && Offset() <= End;) {
      if (!Next.is(tok::hash) || !Next.isAtStartOfLine())
        continue;
      First = std::min<unsigned>(First, Buffer.rfind('\n', Offset() - 1) + 1);
      Raw.setParsingPreprocessorDirective(true);
      Raw.LexFromRawLexer(Next);
      StringRef Name =
          Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
      while (!Next.isOneOf(tok::eod, tok::eof))
        Raw.LexFromRawLexer(Next);
      Last = std::min(End, SM.getFileOffset(Next.getLocation()));
      bool Stacks = Buffer.slice(First, Last).contains("pop_macro");
      Result.ChangesMacros |=
          Name == "define" || Name == "undef" || Name == "include" || Stacks;
      Result.OnlyPragmas &= Name == "pragma" && !Stacks;
    }
  }
  First = std::max(First, Begin);
  Result.Before = bytes(Begin, First);
  Result.Directives =
      bytes(First, First + Buffer.slice(First, Last).rtrim().size(),
            text::copyOfBytes);
  Result.After = bytes(Last, End);
  return Result;
}

std::string SourceText::spelling(unsigned Token,
                                 const std::string &Mark) const {
  if (Stream.is(Token, tok::kw_operator) &&
      Stream.is(Token + 1, tok::kw_co_await))
    return "";
  if (Stream.is(Token, tok::kw_co_await) &&
      Stream.is(Token - 1, tok::kw_operator))
    return Mark + "MN_OPERATOR_CO_AWAIT";
  std::string Spelled = Unit.Preprocessor.getSpelling(Stream[Token]);
  if (!Stream[Token].isExpandDisabled())
    return Mark + text::fixed(text::escape(Spelled));
  // A macro's name in its own expansion must not be expanded once more.
  return text::directives("#pragma push_macro(\"" + Spelled + "\")") +
         text::directives("#undef " + Spelled) + Mark + Spelled +
         text::directives("#pragma pop_macro(\"" + Spelled + "\")");
}

std::string SourceText::gapInMacro(unsigned Token, Fidelity Keep,
                                   StringRef Base) const {
  const clang::Token &Earlier = Stream[Token - 1], &Later = Stream[Token];
  auto [EarlierIn, From] = SM.getDecomposedSpellingLoc(Earlier.getLocation());
  auto [LaterIn, To] = SM.getDecomposedSpellingLoc(Later.getLocation());
  From += Earlier.getLength();
  if (EarlierIn == LaterIn && From <= To) {
    // Neighbours in an argument keep their layout.
    StringRef Between = SM.getBufferData(LaterIn).slice(From, To);
    if (Between.empty())
      return "";
    if (Keep != Fidelity::Flat && LaterIn == File && Between.trim().empty())
      return text::unindent(Between, Base);
  }
  bool Tight =
      Earlier.isOneOf(tok::l_paren, tok::l_square) ||
      Later.isOneOf(tok::r_paren, tok::r_square, tok::comma, tok::semi) ||
      (Later.is(tok::l_paren) && !Later.hasLeadingSpace());
  return Tight ? "" : " ";
}

std::string SourceText::gap(unsigned Token, Fidelity Keep,
                            StringRef Base) const {
  if (Token <= Range.Begin || Token >= Range.End ||
      span(Token).Tokens.Begin != Token)
    return gapInMacro(Token, Keep, Base);
  // Next to a macro's call no space is needed, but next to its tokens one may
  // be.
  if (span(Token - 1).End == span(Token).Begin)
    return span(Token - 1).Expanded || span(Token).Expanded
               ? gapInMacro(Token, Keep, Base)
               : "";
  if (Keep == Fidelity::Flat)
    return " ";
  Trivia Between = trivia(Token);
  std::string Result = text::unindent(Between.Before, Base);
  std::string After = text::unindent(Between.After, Base);
  if (!Between.Directives.empty()) {
    if (Keep == Fidelity::Verbatim || Between.OnlyPragmas)
      Result += text::directives(Between.Directives);
    After.erase(0, After.find('\n') + 1);
  }
  return Result + After;
}

std::pair<StringRef, unsigned> SourceText::toolchainCall(unsigned Token,
                                                         unsigned Limit) const {
  // The outermost such call that a token came from. The parameters that it was
  // then passed through tell one copy of an argument from the next.
  using Origin = std::pair<SourceLocation, SmallVector<SourceLocation, 2>>;
  auto Trace = [&](SourceLocation Loc) {
    Origin Found;
    SmallVector<SourceLocation, 2> Parameters;
    auto Climb = [&](SourceLocation From) {
      bool Hit = false;
      for (; From.isMacroID() && !SM.isMacroArgExpansion(From);) {
        From = SM.getImmediateExpansionRange(From).getBegin();
        if (Unit.ToolchainMacroCalls.contains(From))
          Found = {From, Parameters}, Hit = true;
      }
      return Hit;
    };
    while (Loc.isMacroID() && SM.isMacroArgExpansion(Loc)) {
      SourceLocation Parameter = SM.getImmediateExpansionRange(Loc).getBegin();
      if (Climb(Parameter))
        return Found;
      Parameters.push_back(Parameter);
      Loc = SM.getImmediateSpellingLoc(Loc);
    }
    Climb(Loc);
    return Found;
  };

  Origin Call = Trace(Stream.location(Token));
  if (Call.first.isInvalid() || Trace(Stream.location(Token - 1)) == Call)
    return {};
  unsigned End = Token + 1;
  while (Trace(Stream.location(End)) == Call)
    ++End;
  if (End > Limit)
    return {};
  return {Unit.ToolchainMacroCalls.find(Call.first)->second, End};
}

std::string SourceText::text(TokenRange Part, Fidelity Keep,
                             StringRef Base) const {
  // Flat text spells types, which are read as well as written.
  auto Mark = [&](unsigned Begin, unsigned End) {
    return Keep == Fidelity::Flat ? "" : text::copyOfTokens(Begin, End);
  };
  std::string Result;
  for (unsigned Token = Part.Begin; Token < Part.End;) {
    if (Token > Part.Begin)
      Result += gap(Token, Keep, Base);
    if (Keep != Fidelity::Flat)
      Result += text::origin(line(Token));
    // A signature may be in a stretch other than its body's.
    if (Range.contains(Token)) {
      const Span &Call = span(Token);
      bool Included =
          Call.Expanded &&
          !SM.isWrittenInSameFile(SM.getExpansionLoc(Stream.location(Token)),
                                  SM.getLocForStartOfFile(File));
      bool Intact =
          Call.Tokens.Begin == Token && Call.Tokens.End <= Part.End &&
          !Call.Counts &&
          (Keep == Fidelity::Verbatim || !(ChangesMacros || Included));
      if (Call.Expanded && Intact) {
        std::string Written = bytes(Call.Begin, Call.End);
        // The arguments of a call may hold directives.
        Written = Included || StringRef(Written).contains('\n')
                      ? bytes(Call.Begin, Call.End, text::copyOfBytes)
                      : text::escape(Written);
        Result += Included
                      ? text::directives(Written)
                      : Mark(Token, Call.Tokens.End) + text::fixed(Written);
        Token = Call.Tokens.End;
        continue;
      }
    }
    auto [Call, End] = toolchainCall(Token, Part.End);
    Result += End ? Mark(Token, End) + text::fixed(text::escape(Call))
                  : spelling(Token, Mark(Token, Token + 1));
    Token = End ? End : Token + 1;
  }
  return Result;
}

std::string SourceText::summary(TokenRange Part) const {
  constexpr size_t MaxLength = 90;
  std::string Result;
  for (unsigned Token = Part.Begin; Token < Part.End; ++Token) {
    std::string Next = Token > Part.Begin ? gap(Token, Fidelity::Flat, "") : "";
    const Span &Call = span(Token);
    if (Call.Expanded && Call.Tokens.Begin == Token &&
        Call.Tokens.End <= Part.End) {
      Next += bytes(Call.Begin, Call.End);
      Token = Call.Tokens.End - 1;
    } else {
      Next += Unit.Preprocessor.getSpelling(Stream[Token]);
    }
    if (Result.size() + Next.size() > MaxLength ||
        Next.find_first_of(StringRef("\r\n\0", 3)) != std::string::npos)
      return Result + " ...";
    Result += Next;
  }
  return Result;
}

unsigned SourceText::line(unsigned Token) const {
  SourceLocation Loc = SM.getFileLoc(Stream.location(Token));
  if (Range.contains(Token) &&
      (SM.getFileID(Loc) != File || span(Token).Tokens.Begin == Token))
    Loc = SM.getComposedLoc(File, span(Token).Begin);
  return SM.getPresumedLineNumber(Loc);
}

unsigned SourceText::endLine() const {
  return SM.getPresumedLineNumber(SM.getComposedLoc(File, endOffset()));
}

/// The line of `Token`, up to the token.
static StringRef linePrefix(SourceLocation Token, const SourceManager &SM) {
  auto [In, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Token));
  StringRef Before = SM.getBufferData(In).take_front(Offset);
  return Before.substr(Before.rfind('\n') + 1);
}

StringRef SourceText::indentation(unsigned Token) const {
  return linePrefix(Stream.location(Token), SM).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

bool SourceText::beginsLine(unsigned Token) const {
  return linePrefix(Stream.location(Token), SM).trim().empty();
}

} // namespace movenext
