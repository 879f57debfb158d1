//===- SourceText.h - From tokens back to the user's text -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_SOURCETEXT_H
#define MOVENEXT_LIB_EMIT_SOURCETEXT_H

#include "Directives.h"
#include "Fragment.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Emit/Emit.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace movenext {

/// How much of what stands between tokens is written with them.
enum class Fidelity : std::uint8_t {
  Verbatim, ///< All of it: the text is where it was.
  Moved,    ///< Not the directives, which stay behind.
  Flat,     ///< Nothing but a space.
};

/// What stands between two tokens.
struct Trivia {
  std::string Before;
  /// From the first directive to the last, with the text that they skip.
  Fragment Directives;
  /// The same without pragmas, such as `unroll`, that a loop must follow.
  Fragment WithoutLoopHints;
  std::string After;
  bool ChangesMacros = false;
  bool OnlyPragmas = true;
  /// It has a pragma that must begin its block, or a macro that may give one.
  bool MayNeedBlock = false;
};

/// Pragmas, such as `STDC FP_CONTRACT`, that hold for the block that they
/// begin.
struct BlockPragma {
  TokenRange Block;
  /// With the conditions around them.
  Fragment Pragmas;
};

/// White space and comments, less `By` at the start of each line. Lines that a
/// backslash continues are joined, so that no comment can take in what follows.
std::string unindent(llvm::StringRef Trivia, llvm::StringRef By);

/// One stretch of a file that is being rewritten. Tokens are written as the
/// user wrote them where they make up whole macro calls, and one by one where a
/// rewrite cuts into a macro.
class SourceText {
public:
  /// The stretch is `Wanted`, widened to whole macro calls. `Respellings` are
  /// changes to the text of the files, which apply to whatever is copied.
  SourceText(const ParsedUnit &Unit, const Tokens &Stream, TokenRange Wanted,
             const Edits &Respellings);

  TokenRange range() const { return Range; }
  clang::FileID file() const { return File; }
  /// The bytes of the file that the stretch takes.
  unsigned beginOffset() const { return Spans.front().Begin; }
  unsigned endOffset() const { return Spans.back().End; }
  /// Whether all of it is in one file.
  bool isWhole() const { return Whole; }

  /// `Base` is the indentation that the text is relative to.
  Fragment text(TokenRange Part, Fidelity Keep, llvm::StringRef Base) const;
  Fragment gap(unsigned Token, Fidelity Keep, llvm::StringRef Base) const;
  Trivia trivia(unsigned Token) const;
  /// Those in `Part` that can be written a second time, in order.
  std::vector<BlockPragma> blockPragmas(TokenRange Part) const;
  /// What the user wrote, on one line, for a comment.
  std::string summary(TokenRange Part) const;

  unsigned line(unsigned Token) const;
  unsigned endLine() const;
  llvm::StringRef indentation(unsigned Token) const;
  bool beginsLine(unsigned Token) const;

  /// Directives that use up `__COUNTER__` as the expanded macros did.
  Fragment counterUses() const;

private:
  /// The bytes of the file that a token comes from: itself, or a macro's call.
  struct Span {
    unsigned Begin, End;
    TokenRange Tokens;
    bool Expanded = false;
    bool Counts = false;
  };

  std::optional<Span> spanOf(unsigned Token) const;
  const Span &span(unsigned Token) const { return Spans[Token - Range.Begin]; }
  /// Bytes of the file, respelled.
  Fragment copy(unsigned Begin, unsigned End) const;
  /// From the first directive to the last, but for those of some kinds.
  Fragment copy(llvm::ArrayRef<Directive> All,
                llvm::ArrayRef<Directive::Kind> Without) const;
  std::string bytes(unsigned Begin, unsigned End) const {
    return copy(Begin, End).str();
  }
  /// `Origin` is the token itself, or empty if that is to go unsaid.
  Fragment spelling(unsigned Token, TokenRange Origin) const;
  std::string gapInMacro(unsigned Token, Fidelity Keep,
                         llvm::StringRef Base) const;
  /// The call of a toolchain's macro that gave the tokens from `Token` on.
  std::pair<llvm::StringRef, unsigned> toolchainCall(unsigned Token,
                                                     unsigned Limit) const;

  const ParsedUnit &Unit;
  const Tokens &Stream;
  const clang::SourceManager &SM;
  clang::FileID File;
  llvm::ArrayRef<Edit> Respelled;
  TokenRange Range;
  std::vector<Span> Spans;
  bool Whole = true;
  bool ChangesMacros = false;
  unsigned Counted = 0;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_SOURCETEXT_H
