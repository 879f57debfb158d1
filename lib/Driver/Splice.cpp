//===- Splice.cpp - Putting edits into a file's text ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Splice.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace movenext {

/// The edit that replaces the byte at `Offset`, or else the next one.
static size_t editAt(ArrayRef<Edit> Edits, unsigned Offset) {
  return partition_point(
             Edits,
             [&](const Edit &E) { return E.Offset + E.Length <= Offset; }) -
         Edits.begin();
}

Splice::Splice(const Inclusion &File, ArrayRef<Edit> Lowering)
    : File(File), Lowering(Lowering) {
  for (const Condition &Each : File.Conditions) {
    size_t Index = editAt(Lowering, Each.Text.Offset);
    if (Index < Lowering.size() && Lowering[Index].Offset <= Each.Text.Offset)
      guard(Each);
  }
}

// A machine is right only for the branches that the parse took, so it is an
// error if the compiler takes another.
//
// Before:              After, if A is undefined and B is 2:
//   #ifdef A             #if (defined A) && MN_LOWERED_FOR_ANOTHER_BRANCH
//   #elif B > 1          #elif (B > 1) || MN_LOWERED_FOR_ANOTHER_BRANCH
void Splice::guard(const Condition &Test) {
  StringRef Text = bytes(Test.Text);
  StringRef Name = Text.take_while(isAlpha);
  StringRef Operand = Text.substr(Name.size()).ltrim(" \t");
  if (all_of(Operand, isDigit) ||
      !is_contained({"if", "elif", "ifdef", "ifndef"}, Name))
    return;
  StringRef Operator = Name.consume_back("ndef")  ? "!defined "
                       : Name.consume_back("def") ? "defined "
                                                  : "";
  replace(Test.Text,
          (Name + " (" + Operator + Operand + ") " +
           (Test.Holds ? "||" : "&&") + " MN_LOWERED_FOR_ANOTHER_BRANCH")
              .str());
}

void Splice::replace(Span Directive, std::string Text) {
  Directives.emplace(Directive.Offset,
                     Edit{Directive.Offset, Directive.Length, std::move(Text)});
}

void Splice::replaceInLine(Span Directive, std::string Text) {
  size_t Lines = bytes(Directive).count('\n');
  while (Lines--)
    Text += lineEnd();
  replace(Directive, std::move(Text));
}

void Splice::pinProbes() {
  for (Span Probe : File.Probes)
    replace(Probe, "<stddef.h>");
}

/// Makes a change to a directive in the text that the lowering wrote for it.
/// That has the same directives in the same order.
void Splice::changeMoved(Edit &Lowered, const Edit &Directive) const {
  // Take in the `#`, so that no other text can look the same.
  auto Begin = static_cast<unsigned>(std::max<size_t>(
      File.Text.find_last_of("\r\n", Directive.Offset) + 1, Lowered.Offset));
  StringRef Lead = bytes({Begin, Directive.Offset - Begin}).ltrim();
  std::string Old = (Lead + bytes({Directive.Offset, Directive.Length})).str();
  size_t Earlier = bytes({Lowered.Offset, Begin - Lowered.Offset}).count(Old);
  size_t Moved = Lowered.Text.find(Old);
  for (; Earlier && Moved != std::string::npos; --Earlier)
    Moved = Lowered.Text.find(Old, Moved + 1);
  if (Moved != std::string::npos)
    Lowered.Text.replace(Moved + Lead.size(), Directive.Length, Directive.Text);
}

std::string Splice::text() const {
  std::vector<Edit> Edits = Lowering;
  for (const auto &[Offset, Directive] : reverse(Directives)) {
    size_t Index = editAt(Edits, Offset);
    if (Index < Edits.size() && Edits[Index].Offset <= Offset)
      changeMoved(Edits[Index], Directive);
    else
      Edits.insert(Edits.begin() + static_cast<ptrdiff_t>(Index), Directive);
  }

  std::string Text;
  size_t Done = mark().size();
  for (const Edit &E : Edits) {
    Text += StringRef(File.Text).slice(Done, E.Offset);
    Text += E.Text;
    Done = std::max<size_t>(Done, E.Offset + E.Length);
  }
  return Text.append(File.Text, Done);
}

StringRef Splice::mark() const {
  return StringRef(File.Text).starts_with(ByteOrderMark) ? ByteOrderMark : "";
}

StringRef lineEndOf(StringRef Text) {
  StringRef First = Text.substr(Text.find_first_of("\r\n"));
  return First.starts_with("\r\n") ? "\r\n"
         : First.starts_with("\r") ? "\r"
                                   : "\n";
}

std::string Splice::lineDirective(unsigned Line, StringRef Path) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "#line " << Line << " \"";
  OS.write_escaped(Path) << '"';
  return Text;
}

} // namespace movenext
