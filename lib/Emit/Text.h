//===- Text.h - Output that is not yet in its place -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Output is built from the inside out, so a piece of it knows neither its
/// final indentation nor its line. It is a string whose lines are indented
/// relative to the first, with marks that begin with a zero byte and that
/// finish() removes.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_TEXT_H
#define MOVENEXT_LIB_EMIT_TEXT_H

#include "movenext/Emit/Edit.h"

namespace movenext::text {

/// Says that what follows came from `Line` of the user's file.
std::string origin(unsigned Line);
/// The first origin mark in `Text`, or nothing.
llvm::StringRef firstOrigin(llvm::StringRef Text);

/// Says that what follows gives the unit's tokens [Begin, End).
std::string copyOfTokens(unsigned Begin, unsigned End);
/// The bytes that stand at `Offset` in the user's file, marked as such.
std::string copyOfBytes(llvm::StringRef Bytes, unsigned Offset);
/// Any bytes, as text with no origin.
std::string escape(llvm::StringRef Bytes);

/// Text whose lines must stay as they are: a raw string, a macro's call.
std::string fixed(llvm::StringRef Text);
/// Whole lines of directives, with the line ends before and after them.
std::string directives(llvm::StringRef Lines);

std::string indent(llvm::StringRef Text, llvm::StringRef By);
/// White space and comments, less `By` at the start of each line. Lines that a
/// backslash continues are joined, so that no comment can take in what follows.
std::string unindent(llvm::StringRef Trivia, llvm::StringRef By);

std::string withoutMarks(llvm::StringRef Text);

/// Whether a character may be part of a name or a number.
bool isInWord(char C);

/// Inserts a space at `Position` if two words would otherwise run together.
void separateWords(std::string &Text, size_t Position);

struct Placement {
  /// The line on which the text begins, or 0 for no #line directives.
  unsigned Line;
  llvm::StringRef LineEnd;
  /// The file that bytes were copied from.
  clang::FileID File = {};
};
TracedText finish(llvm::StringRef Text, Placement Where);

/// Collects lines at the depth of the current block.
class Lines {
public:
  explicit Lines(std::string Unit) : Unit(std::move(Unit)) {}

  /// Adds a statement, which may have several lines.
  void add(llvm::StringRef Text);
  void label(llvm::StringRef Text);
  void comment(llvm::StringRef Text);
  void addDirectives(llvm::StringRef Block);
  /// Adds to the last line.
  void trail(llvm::StringRef Text);
  /// Leaves a line empty, unless the block begins or ends here.
  void space() { Spaced = true; }

  /// `Head {`, on the line of the last `}` if it `Continues` that statement.
  void open(llvm::StringRef Head, bool Continues = false);
  void close(llvm::StringRef Tail = {});

  /// The line that generated text belongs to, until some of the user's comes.
  void setOrigin(unsigned Line) { Origin = origin(Line); }
  const std::string &unit() const { return Unit; }
  const std::string &str() const { return Text; }

private:
  void newLine(unsigned AtDepth, llvm::StringRef Content);

  std::string Unit, Text, Origin;
  unsigned Depth = 0;
  bool Spaced = false, AtBlockStart = true, AfterLabel = false;
  /// Nothing may be added to the last line.
  bool Sealed = true;
};

} // namespace movenext::text

#endif // MOVENEXT_LIB_EMIT_TEXT_H
