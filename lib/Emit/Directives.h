//===- Directives.h - The directives between two tokens ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_DIRECTIVES_H
#define MOVENEXT_LIB_EMIT_DIRECTIVES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/SmallVector.h"

namespace movenext {

struct ParsedUnit;

struct Directive {
  enum Kind : std::uint8_t {
    Other,
    If,
    EndIf,
    ChangesMacros,
    // The pragmas that change no macro.
    LoopHint,    ///< A loop must follow it.
    BlockPragma, ///< It must begin a block.
    OtherPragma,
  };

  Kind Is;
  /// From the start of its line to the end of its text.
  unsigned Begin, End;

  bool isPragma() const { return Is >= LoopHint; }
};

struct ScannedTrivia {
  /// Those in skipped text too.
  llvm::SmallVector<Directive, 0> Directives;
  /// There is more than those and comments: skipped text, or an empty macro.
  bool HasTokens = false;
};

/// Reads the bytes of `File` from `Begin` to `End`, which gave no token.
ScannedTrivia scanTrivia(const ParsedUnit &Unit, clang::FileID File,
                         unsigned Begin, unsigned End);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_DIRECTIVES_H
