//===- Text.cpp - Output that is not yet in its place ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext::text {
namespace {

constexpr char Mark = '\0';
enum Kind : char {
  // Numbers follow these, and then a semicolon.
  OriginMark = 'L',
  TokensMark = 'T',
  BytesMark = 'B',

  FixedMark = 'F',   ///< The line end that follows is the user's, as it was.
  FlushMark = 'D',   ///< The line end that follows takes no indentation.
  UnknownMark = 'U', ///< The line number is lost.
  ZeroMark = 'Z',    ///< A zero byte of the user's.
};

std::string mark(Kind Is) { return {Mark, Is}; }

std::string mark(Kind Is, unsigned Begin, unsigned End) {
  return mark(Is) + std::to_string(Begin) + "," + std::to_string(End) + ";";
}

/// Whether the line end at `Position` is followed by no indentation.
bool isFlush(StringRef Text, size_t Position) {
  StringRef Before = Text.take_front(Position);
  return Before.ends_with(mark(FixedMark)) || Before.ends_with(mark(FlushMark));
}

bool startsWithNumbers(StringRef Text) {
  return Text.size() > 1 && Text[0] == Mark &&
         is_contained({OriginMark, TokensMark, BytesMark}, Text[1]);
}

/// The length of the mark at the start of `Text`.
size_t markLength(StringRef Text) {
  return startsWithNumbers(Text) ? Text.find(';') + 1 : 2;
}

/// Takes a mark with numbers off the start of `Text`, and gives them.
std::pair<unsigned, unsigned> takeNumbers(StringRef &Text) {
  auto [First, Second] = Text.slice(2, markLength(Text) - 1).split(',');
  std::pair<unsigned, unsigned> Numbers;
  to_integer(First, Numbers.first, 10);
  to_integer(Second, Numbers.second, 10);
  Text = Text.drop_front(markLength(Text));
  return Numbers;
}

} // namespace

std::string origin(unsigned Line) {
  return mark(OriginMark) + std::to_string(Line) + ";";
}

StringRef firstOrigin(StringRef Text) {
  Text = Text.substr(Text.find(mark(OriginMark)));
  return Text.empty() ? Text : Text.take_front(markLength(Text));
}

std::string copyOfTokens(unsigned Begin, unsigned End) {
  return mark(TokensMark, Begin, End);
}

std::string copyOfBytes(StringRef Bytes, unsigned Offset) {
  return Bytes.empty()
             ? ""
             : mark(BytesMark, Offset, Offset + Bytes.size()) + escape(Bytes);
}

std::string escape(StringRef Bytes) {
  return join(split(Bytes, Mark), mark(ZeroMark));
}

std::string fixed(StringRef Text) {
  return join(split(Text, '\n'), mark(FixedMark) + "\n");
}

std::string directives(StringRef Lines) {
  // An empty line is what ends a directive that ends with a backslash.
  return mark(FlushMark) + "\n" + fixed(Lines) + mark(UnknownMark) +
         (Lines.ends_with("\\") ? "\n\n" : "\n");
}

std::string indent(StringRef Text, StringRef By) {
  std::string Result;
  for (auto [Position, C] : enumerate(Text)) {
    Result += C;
    if (C == '\n' && !isFlush(Text, Position))
      Result += By;
  }
  return Result;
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
    if (Trivia.front() != Mark)
      Result += Trivia.front();
    Trivia = Trivia.drop_front();
  }
  return Result;
}

std::string withoutMarks(StringRef Text) {
  std::string Result;
  for (size_t At; (At = Text.find(Mark)) != StringRef::npos;) {
    Result += Text.take_front(At);
    Text = Text.drop_front(At + markLength(Text.drop_front(At)));
  }
  return Result + Text.str();
}

bool isInWord(char C) { return isAlnum(C) || C == '_' || !llvm::isASCII(C); }

void separateWords(std::string &Text, size_t Position) {
  StringRef Before = StringRef(Text).take_front(Position);
  StringRef After = StringRef(Text).drop_front(Position);
  while (startsWithNumbers(After))
    After = After.drop_front(markLength(After));
  while (Before.ends_with(";")) {
    StringRef Rest = Before.drop_back().rtrim("0123456789,");
    if (!startsWithNumbers(Rest.take_back(2)))
      break;
    Before = Rest.drop_back(2);
  }
  if (!Before.empty() && !After.empty() && isInWord(Before.back()) &&
      isInWord(After.front()))
    Text.insert(Position, " ");
}

TracedText finish(StringRef Text, Placement Where) {
  std::string Result;
  std::vector<Origin> Origins;
  unsigned Line = Where.Line;
  size_t LineStart = std::string::npos; // The first line began before the text.
  auto EndLine = [&] {
    Result.erase(Result.find_last_not_of(" \t") + 1);
    Result += Where.LineEnd;
    LineStart = Result.size();
    Line += Line != 0;
  };
  auto LineIsBlank = [&] {
    return LineStart != std::string::npos &&
           StringRef(Result).substr(LineStart).trim().empty();
  };

  while (!Text.empty()) {
    if (Text.consume_front("\n")) {
      EndLine();
    } else if (Text.front() != Mark) {
      Result += Text.front();
      Text = Text.drop_front();
    } else if (Text.consume_front(mark(FixedMark) + "\n")) {
      Result += '\n';
      Line += Line != 0;
    } else if (Text.consume_front(mark(FlushMark) + "\n")) {
      if (LineIsBlank())
        Result.erase(LineStart);
      else
        EndLine();
    } else if (Text.consume_front(mark(UnknownMark))) {
      Line = 0;
    } else if (Text.consume_front(mark(ZeroMark))) {
      Result += Mark;
    } else if (Text[1] != OriginMark) {
      Origin::Kind Of = Text[1] == BytesMark ? Origin::Bytes : Origin::Tokens;
      auto [Begin, End] = takeNumbers(Text);
      Origins.push_back({Of, unsigned(Result.size()), Begin, End, Where.File});
    } else {
      unsigned Wanted = takeNumbers(Text).first;
      if (!Where.Line || Wanted == Line)
        continue;
      std::string Indentation;
      if (LineIsBlank()) {
        Indentation = Result.substr(LineStart);
        Result.erase(LineStart);
      } else {
        EndLine();
      }
      Result += "#line " + std::to_string(Wanted);
      EndLine();
      Result += Indentation;
      Line = Wanted;
    }
  }
  return {std::move(Result), std::move(Origins)};
}

void Lines::newLine(unsigned AtDepth, StringRef Content) {
  std::string Indentation;
  for (unsigned Level = 0; Level < AtDepth; ++Level)
    Indentation += Unit;
  if (!Text.empty() && !StringRef(Text).ends_with("\n"))
    Text += '\n';
  if (Spaced && !AtBlockStart)
    Text += '\n';
  Text += Indentation + indent(Content, Indentation);
  Spaced = AtBlockStart = Sealed = false;
}

void Lines::add(StringRef Statement) {
  if (StringRef Own = firstOrigin(Statement); !Own.empty())
    Origin = Own;
  newLine(Depth, Origin + Statement.str());
  AfterLabel = false;
}

void Lines::label(StringRef Label) {
  StringRef Own = firstOrigin(Label);
  newLine(Depth - 1, (Own.empty() ? Origin : Own.str()) + Label.str());
  AfterLabel = true;
}

void Lines::comment(StringRef Comment) { newLine(Depth, Comment); }

void Lines::addDirectives(StringRef Block) {
  if (Spaced && !AtBlockStart)
    Text += StringRef(Text).ends_with("\n") ? "\n" : "\n\n";
  Text += directives(Block);
  Spaced = AtBlockStart = false;
  Sealed = true;
}

void Lines::trail(StringRef More) {
  if (Sealed)
    return comment(More.ltrim());
  Text += More;
  Sealed = true;
}

void Lines::open(StringRef Head, bool Continues) {
  std::string Opening = Head.empty() ? "{" : Head.str() + " {";
  if (Continues)
    Text += " " + Opening;
  else
    add(Opening);
  ++Depth;
  AtBlockStart = true;
}

void Lines::close(StringRef Tail) {
  if (AfterLabel)
    add(";");
  --Depth;
  Spaced = false;
  newLine(Depth, Origin + "}" + Tail.str());
}

} // namespace movenext::text
