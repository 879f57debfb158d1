//===- Edit.h - Text that knows where it came from --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_EMIT_EDIT_H
#define MOVENEXT_EMIT_EDIT_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace movenext {

/// Says that some output is a copy of something that the user wrote.
struct Origin {
  enum Kind : std::uint8_t {
    /// The bytes [Begin, End) of `File`, as they are. Every directive in the
    /// output is in such a copy, unless it is our own.
    Bytes,
    /// The unit's tokens [Begin, End): one token, or the call of a macro.
    Tokens,
  };

  Kind Of;
  /// Where the copy begins in the output.
  unsigned At;
  unsigned Begin, End;
  clang::FileID File = {};
};

/// What tells whether another unit's text can stand for an edit, or beside it.
struct Sharing {
  /// The user's lines at its two ends.
  unsigned FirstLine = 0, LastLine = 0;
  /// It holds only templates, which this unit never instantiates.
  bool IsUnused = false;
  /// The names in it that the lowering took from elsewhere in the unit.
  std::set<std::string> Borrowed = {};
};

/// Replaces `Length` bytes at `Offset`.
struct Edit {
  unsigned Offset;
  unsigned Length;
  std::string Text;
  /// Those of `Text`, in order.
  std::vector<Origin> Origins = {};
  /// Unset if no directive may stand around it.
  std::optional<Sharing> Shared = {};
};

/// Text with its origins, in order. What has none was generated.
struct TracedText {
  std::string Text;
  std::vector<Origin> Origins = {};

  void append(llvm::StringRef More, llvm::ArrayRef<Origin> OfMore = {});
  void append(const TracedText &More) { append(More.Text, More.Origins); }

  /// A copy under `Changes`, which must be sorted and disjoint.
  TracedText edited(llvm::ArrayRef<Edit> Changes) const;
};

/// How the line at `Offset` ends, or the first line if that one does not.
llvm::StringRef lineEndAt(llvm::StringRef Text, size_t Offset = 0);

} // namespace movenext

#endif // MOVENEXT_EMIT_EDIT_H
