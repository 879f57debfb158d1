//===- Splice.h - Putting edits into a file's text --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_SPLICE_H
#define MOVENEXT_LIB_DRIVER_SPLICE_H

#include "movenext/Emit/Emit.h"
#include "movenext/Frontend/IncludeGraph.h"
#include "llvm/ADT/ArrayRef.h"

namespace movenext {

inline constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// The text of one inclusion, as it is being changed.
class Splice {
public:
  Splice(const Inclusion &File, llvm::ArrayRef<Edit> Lowering);

  /// Replaces a directive, or a part of one. The lowering may have moved it, if
  /// it stands inside a coroutine: each copy of it changes.
  void replace(Span Directive, std::string Text,
               std::vector<Origin> Origins = {});
  /// Likewise, and keeps the lines that follow where they were.
  void replaceInLine(Span Directive, std::string Text);
  /// Makes `__has_include` and `#embed` find the same wherever the text is put.
  void pinProbes();

  /// The changed text, without a byte-order mark.
  TracedText traced() const;
  std::string text() const { return traced().Text; }
  /// The text of one of the lowering's edits, with the directives in it
  /// changed.
  std::string textOf(const Edit &Lowered) const;
  /// The file's byte-order mark, if it has one.
  llvm::StringRef mark() const;
  llvm::StringRef lineEnd() const { return lineEndAt(File.Text); }
  /// `#line`, without a line end.
  static std::string lineDirective(unsigned Line, llvm::StringRef Path);

private:
  llvm::StringRef bytes(Span Part) const {
    return llvm::StringRef(File.Text).substr(Part.Offset, Part.Length);
  }
  void guard(const Condition &Test);
  TracedText withDirectives(const TracedText &Lowered,
                            std::vector<Edit> Changes) const;

  const Inclusion &File;
  llvm::ArrayRef<Edit> Lowering;
  /// Our own changes, by their offset in the file.
  std::map<unsigned, Edit> Directives;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_SPLICE_H
