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
  // The operand stays in place, since it may have changes of its own.
  replace({Test.Text.Offset, unsigned(Text.size() - Operand.size())},
          (Name + " (" + Operator).str());
  replace({Test.Text.Offset + Test.Text.Length, 0},
          std::string(Test.Holds ? ") ||" : ") &&") +
              " MN_LOWERED_FOR_ANOTHER_BRANCH");
}

void Splice::replace(Span Directive, std::string Text,
                     std::vector<Origin> Origins) {
  Directives.emplace(Directive.Offset,
                     Edit{Directive.Offset, Directive.Length, std::move(Text),
                          std::move(Origins)});
}

void Splice::replaceInLine(Span Directive, std::string Text) {
  size_t Lines = bytes(Directive).count('\n');
  while (Lines--)
    Text += lineEnd();
  replace(Directive, std::move(Text));
}

void Splice::pinProbes() {
  for (const Probe &Each : File.Probes)
    replace(Each.Text, Each.Pinned);
}

TracedText Splice::traced() const {
  TracedText Whole = {
      File.Text,
      {{Origin::Bytes, 0, 0, unsigned(File.Text.size()), File.File}}};
  return withDirectives(Whole.edited(Lowering),
                        {{0, unsigned(mark().size()), ""}});
}

std::string Splice::textOf(const Edit &Lowered) const {
  return withDirectives({Lowered.Text, Lowered.Origins}, {}).Text;
}

TracedText Splice::withDirectives(const TracedText &Lowered,
                                  std::vector<Edit> Changes) const {
  for (const Origin &Copy : Lowered.Origins)
    if (Copy.Of == Origin::Bytes)
      for (const auto &[Offset, Change] :
           make_range(Directives.lower_bound(Copy.Begin),
                      Directives.upper_bound(Copy.End)))
        // An insertion goes with the byte before it.
        if (Copy.Begin < Offset + Change.Length &&
            Offset + Change.Length <= Copy.End)
          Changes.emplace_back(Change).Offset = Copy.At + (Offset - Copy.Begin);
  return Lowered.edited(Changes);
}

StringRef Splice::mark() const {
  return StringRef(File.Text).starts_with(ByteOrderMark) ? ByteOrderMark : "";
}

std::string Splice::lineDirective(unsigned Line, StringRef Path) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "#line " << Line << " \"";
  OS.write_escaped(Path) << '"';
  return Text;
}

} // namespace movenext
