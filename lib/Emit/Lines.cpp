//===- Lines.cpp - Statements and blocks, one below another ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lines.h"

using namespace llvm;

namespace movenext {

void Lines::newLine(unsigned AtDepth, unsigned Line, const Fragment &Content) {
  std::string Indentation;
  for (unsigned Level = 0; Level < AtDepth; ++Level)
    Indentation += Unit;
  if (!Text.empty() && !Text.endsLine())
    Text += "\n";
  if (Spaced && !AtBlockStart)
    Text += "\n";
  Text += Indentation;
  if (Line)
    Text += Fragment::line(Line);
  Text += Content.indented(Indentation);
  Spaced = AtBlockStart = IsLineFull = false;
}

void Lines::add(const Fragment &Statement) {
  if (unsigned Own = Statement.firstLine())
    Origin = Own;
  newLine(Depth, Origin, Statement);
  AfterLabel = false;
}

void Lines::label(const Fragment &Label) {
  newLine(Depth - 1, Label.firstLine() ? Label.firstLine() : Origin, Label);
  AfterLabel = true;
}

void Lines::comment(const Fragment &Comment) { newLine(Depth, 0, Comment); }

void Lines::addDirectives(const Fragment &Block) {
  if (Spaced && !AtBlockStart)
    Text += Text.endsLine() ? "\n" : "\n\n";
  Text += Fragment::directives(Block);
  Spaced = AtBlockStart = false;
  IsLineFull = true;
}

void Lines::trail(StringRef Comment) {
  if (IsLineFull)
    return comment(Comment.ltrim());
  Text += Comment;
  IsLineFull = true;
}

void Lines::remark(StringRef Remark) {
  Text += "  " + Fragment::remark(Remark);
  IsLineFull = true;
}

void Lines::open(const Fragment &Head, bool Continues) {
  Fragment Opening = Head + (Head.empty() ? "{" : " {");
  if (Continues)
    Text += " " + Opening;
  else
    add(Opening);
  ++Depth;
  AtBlockStart = true;
}

void Lines::close(const Fragment &Tail, const Fragment &Before) {
  if (AfterLabel)
    add(";");
  --Depth;
  Spaced = false;
  newLine(Depth, Origin, Before + "}" + Tail);
}

} // namespace movenext
