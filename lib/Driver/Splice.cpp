//===- Splice.cpp - Putting edits into a file's text ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Splice.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace movenext {

Splice::Splice(const Inclusion &File, ArrayRef<Edit> Lowering)
    : File(File), Edits(Lowering) {}

void Splice::replace(Span Directive, std::string Text) {
  auto Next = partition_point(Edits, [&](const Edit &E) {
    return E.Offset + E.Length <= Directive.Offset;
  });
  if (Next == Edits.end() || Next->Offset > Directive.Offset) {
    Edits.insert(Next, {Directive.Offset, Directive.Length, std::move(Text)});
    return;
  }
  size_t Moved =
      Next->Text.find(File.Text.substr(Directive.Offset, Directive.Length));
  if (Moved != std::string::npos)
    Next->Text.replace(Moved, Directive.Length, Text);
}

void Splice::replaceInLine(Span Directive, std::string Text) {
  size_t Lines = StringRef(File.Text)
                     .substr(Directive.Offset, Directive.Length)
                     .count('\n');
  while (Lines--)
    Text += lineEnd();
  replace(Directive, std::move(Text));
}

void Splice::pinProbes() {
  for (Span Probe : File.Probes)
    replace(Probe, "<stddef.h>");
}

std::string Splice::text() const {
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
