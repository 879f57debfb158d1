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
  OriginMark = 'L',  ///< A number and a semicolon follow.
  FixedMark = 'F',   ///< The line end that follows is the user's, as it was.
  FlushMark = 'D',   ///< The line end that follows takes no indentation.
  UnknownMark = 'U', ///< The line number is lost.
};

std::string mark(Kind Is) { return {Mark, Is}; }

/// Whether the line end at `Position` is followed by no indentation.
bool isFlush(StringRef Text, size_t Position) {
  return Position >= 2 && Text[Position - 2] == Mark;
}

/// The length of the mark at the start of `Text`.
size_t markLength(StringRef Text) {
  return Text[1] == OriginMark ? Text.find(';') + 1 : 2;
}

} // namespace

std::string origin(unsigned Line) {
  return mark(OriginMark) + std::to_string(Line) + ";";
}

StringRef firstOrigin(StringRef Text) {
  Text = Text.substr(Text.find(mark(OriginMark)));
  return Text.empty() ? Text : Text.take_front(markLength(Text));
}

std::string fixed(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (C == '\n')
      Result += mark(FixedMark);
    if (C != Mark)
      Result += C;
  }
  return Result;
}

std::string directives(StringRef Lines) {
  return mark(FlushMark) + "\n" + fixed(Lines.rtrim("\r\n")) +
         mark(UnknownMark) + " \n";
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
  while (After.starts_with(mark(OriginMark)))
    After = After.drop_front(markLength(After));
  while (Before.ends_with(";")) {
    StringRef Rest = Before.drop_back().rtrim("0123456789");
    if (!Rest.consume_back(mark(OriginMark)))
      break;
    Before = Rest;
  }
  if (!Before.empty() && !After.empty() && isInWord(Before.back()) &&
      isInWord(After.front()))
    Text.insert(Position, " ");
}

std::string finish(StringRef Text, Placement Where) {
  std::string Result;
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
    } else {
      unsigned Wanted = 0;
      Text.slice(2, markLength(Text) - 1).getAsInteger(10, Wanted);
      Text = Text.drop_front(markLength(Text));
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
  return Result;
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
