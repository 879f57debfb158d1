//===- Lines.h - Statements and blocks, one below another -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_LINES_H
#define MOVENEXT_LIB_EMIT_LINES_H

#include "Fragment.h"

namespace movenext {

/// Collects lines at the depth of the current block.
class Lines {
public:
  explicit Lines(std::string Unit) : Unit(std::move(Unit)) {}

  /// Adds a statement, which may have several lines.
  void add(const Fragment &Statement);
  void label(const Fragment &Label);
  void comment(const Fragment &Comment);
  void addDirectives(const Fragment &Block);
  /// Adds a comment to the last line.
  void trail(llvm::StringRef Comment);
  /// The same for a generated one, which is cut to fit the page.
  void remark(llvm::StringRef Text);
  /// Leaves a line empty, unless the block begins or ends here.
  void space() { Spaced = true; }

  /// `Head {`, on the line of the last `}` if it `Continues` that statement.
  void open(const Fragment &Head, bool Continues = false);
  void close(const Fragment &Tail = {}, const Fragment &Before = {});
  /// Whether the current block has nothing in it yet.
  bool atBlockStart() const { return AtBlockStart; }

  /// The line that generated text belongs to, until some of the user's comes.
  void setOrigin(unsigned Line) { Origin = Line; }
  Fragment take() { return std::move(Text); }

private:
  void newLine(unsigned AtDepth, unsigned Line, const Fragment &Content);

  std::string Unit;
  Fragment Text;
  unsigned Origin = 0, Depth = 0;
  bool Spaced = false, AtBlockStart = true, AfterLabel = false;
  /// Nothing may be added to the last line.
  bool IsLineFull = true;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_LINES_H
