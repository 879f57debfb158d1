//===- SourceText.cpp - From tokens back to the user's text ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SourceText.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Frontend/Shield.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"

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

std::string unindent(StringRef Trivia, StringRef By) {
  std::string Result;
  while (!Trivia.empty()) {
    if (Trivia.consume_front("\n") || Trivia.consume_front("\r\n")) {
      if (StringRef Line = StringRef(Result).rtrim(" \t"); Line.ends_with("\\"))
        Result.resize(Line.rtrim("\\").size());
      else
        Result += '\n';
      for (char C : By)
        if (!Trivia.consume_front(StringRef(&C, 1)))
          break;
      continue;
    }
    Result += Trivia.front();
    Trivia = Trivia.drop_front();
  }
  return Result;
}

Fragment SourceText::counterUses() const {
  Fragment Lines;
  for (unsigned I = 0; I < Counted; ++I)
    Lines += Fragment::directives("#if __COUNTER__") +
             Fragment::directives("#endif");
  return Lines;
}

Fragment SourceText::copy(unsigned Begin, unsigned End) const {
  auto Until = [&](unsigned Stop) {
    return Fragment::fixed(SM.getBufferData(File).slice(Begin, Stop), Begin);
  };
  Fragment Result;
  for (const Edit *Each = llvm::partition_point(
           Respelled, [&](const Edit &E) { return E.Offset < Begin; });
       Each != Respelled.end() && Each->Offset < End; ++Each) {
    Result += Until(Each->Offset) + Fragment::fixed(Each->Text);
    Begin = std::min(End, Each->Offset + Each->Length);
  }
  return Result += Until(End);
}

Fragment SourceText::copy(ArrayRef<Directive> All,
                          ArrayRef<Directive::Kind> Without) const {
  Fragment Result;
  unsigned Kept = All.front().Begin;
  for (const Directive &Each : All)
    if (llvm::is_contained(Without, Each.Is))
      Result += copy(std::exchange(Kept, Each.End), Each.Begin);
  return Result += copy(Kept, All.back().End);
}

Trivia SourceText::trivia(unsigned Token) const {
  Trivia Result;
  if (Token <= Range.Begin || Token >= Range.End ||
      span(Token).Tokens.Begin != Token)
    return Result;
  unsigned Begin = span(Token - 1).End, End = span(Token).Begin;
  auto [All, HasTokens] = scanTrivia(Unit, File, Begin, End);
  Result.MayNeedBlock = HasTokens && All.empty();
  Result.Before = bytes(Begin, All.empty() ? End : All.front().Begin);
  if (All.empty())
    return Result;

  for (const Directive &Each : All) {
    Result.ChangesMacros |= Each.Is == Directive::ChangesMacros;
    Result.OnlyPragmas &= Each.isPragma();
    Result.MayNeedBlock |= Each.Is == Directive::BlockPragma;
  }
  Result.Directives = copy(All, {});
  Result.WithoutLoopHints = copy(All, Directive::LoopHint);
  Result.After = bytes(All.back().End, End);
  return Result;
}

std::vector<BlockPragma> SourceText::blockPragmas(TokenRange Part) const {
  std::vector<BlockPragma> Result;
  for (unsigned Open = Part.Begin; Open < Part.End; ++Open) {
    if (!Stream.is(Open, tok::l_brace) || span(Open).Tokens.End != Open + 1)
      continue;
    auto All =
        scanTrivia(Unit, File, span(Open).End, span(Open + 1).Begin).Directives;
    auto Count = [&](Directive::Kind Is) {
      return llvm::count_if(All,
                            [&](const Directive &D) { return D.Is == Is; });
    };
    if (Count(Directive::BlockPragma) && !Count(Directive::ChangesMacros) &&

        Count(Directive::If) == Count(Directive::EndIf))
      Result.push_back(
          {Stream.brackets(Open),
           copy(All, {Directive::LoopHint, Directive::OtherPragma})});
  }
  return Result;
}

Fragment SourceText::spelling(unsigned Token, TokenRange Origin) const {
  if (Stream.is(Token, tok::kw_operator) &&
      Stream.is(Token + 1, tok::kw_co_await))
    return {};
  if (Stream.is(Token, tok::kw_co_await) &&
      Stream.is(Token - 1, tok::kw_operator))
    return Fragment::fixed("MN_OPERATOR_CO_AWAIT").giving(Origin);
  std::string Spelled = Unit.Preprocessor.getSpelling(Stream[Token]);
  Fragment Word = Fragment::fixed(Spelled).giving(Origin);
  if (!Stream[Token].isExpandDisabled())
    return Word;
  // A macro's name in its own expansion must not be expanded once more.
  MacroHiding Lines(Spelled);
  return Fragment::directives(Lines.Hide) + Word +
         Fragment::directives(Lines.Show);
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
      return unindent(Between, Base);
  }
  bool Tight =
      Earlier.isOneOf(tok::l_paren, tok::l_square) ||
      Later.isOneOf(tok::r_paren, tok::r_square, tok::comma, tok::semi) ||
      (Later.is(tok::l_paren) && !Later.hasLeadingSpace());
  return Tight ? "" : " ";
}

Fragment SourceText::gap(unsigned Token, Fidelity Keep, StringRef Base) const {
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
  Fragment Result = unindent(Between.Before, Base);
  std::string After = unindent(Between.After, Base);
  if (!Between.Directives.empty()) {
    if (Keep == Fidelity::Verbatim || Between.OnlyPragmas)
      Result += Fragment::directives(Between.Directives);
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

/// Whether the preprocessor has made a number or a name in `Call`, as it does
/// for `__LINE__`. On another line it would make another.
static bool hasMadeWord(TokenRange Call, const Tokens &Stream,
                        const SourceManager &SM) {
  return llvm::any_of(llvm::seq(Call.Begin, Call.End), [&](unsigned Token) {
    return Stream[Token].isOneOf(tok::numeric_constant, tok::identifier) &&
           SM.isWrittenInScratchSpace(
               SM.getSpellingLoc(Stream.location(Token)));
  });
}

Fragment SourceText::text(TokenRange Part, Fidelity Keep,
                          StringRef Base) const {
  // Flat text stands among stand-ins, and so is no true copy.
  auto Origin = [&](unsigned Begin, unsigned End) {
    return Keep == Fidelity::Flat ? TokenRange() : TokenRange{Begin, End};
  };
  Fragment Result;
  for (unsigned Token = Part.Begin; Token < Part.End;) {
    if (Token > Part.Begin)
      Result += gap(Token, Keep, Base);
    if (Keep != Fidelity::Flat)
      Result += Fragment::line(line(Token));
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
          (Keep != Fidelity::Flat || !hasMadeWord(Call.Tokens, Stream, SM)) &&
          (Keep == Fidelity::Verbatim || !(ChangesMacros || Included));
      if (Call.Expanded && Intact) {
        Fragment Written = copy(Call.Begin, Call.End);
        Result += Included ? Fragment::directives(Written)
                           : Written.giving(Origin(Token, Call.Tokens.End));
        Token = Call.Tokens.End;
        continue;
      }
    }
    auto [Call, End] = toolchainCall(Token, Part.End);
    Result += End ? Fragment::fixed(Call).giving(Origin(Token, End))
                  : spelling(Token, Origin(Token, Token + 1));
    Token = End ? End : Token + 1;
  }
  return Result;
}

std::string SourceText::summary(TokenRange Part) const {
  constexpr size_t MaxLength = 90;
  std::string Result;
  for (unsigned Token = Part.Begin; Token < Part.End; ++Token) {
    std::string Next =
        Token > Part.Begin ? gap(Token, Fidelity::Flat, "").str() : "";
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
