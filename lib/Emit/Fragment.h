//===- Fragment.h - Output that is not yet in its place ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_FRAGMENT_H
#define MOVENEXT_LIB_EMIT_FRAGMENT_H

#include "movenext/Emit/Edit.h"
#include "movenext/Plan/TokenRange.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace movenext {

struct Placement {
  /// The line on which the text begins, or 0 for no #line directives.
  unsigned Line;
  llvm::StringRef LineEnd;
  /// The file that bytes were copied from.
  clang::FileID File = {};
};

/// Output is built from the inside out, so a part of it knows neither its final
/// indentation nor its line. Its lines are indented relative to the first.
class Fragment {
public:
  Fragment() = default;
  /// Text whose lines may be indented.
  Fragment(std::string Text) { *this += Piece{Piece::Loose, std::move(Text)}; }
  Fragment(const char *Text) : Fragment(std::string(Text)) {}
  Fragment(llvm::StringRef Text) : Fragment(Text.str()) {}

  /// Text whose lines must stay as they are: a raw string, a macro's call.
  /// `Offset` is where it stands in the user's file, if it is a copy of that.
  static Fragment fixed(llvm::StringRef Text,
                        std::optional<unsigned> Offset = {});
  /// Whole lines of directives, with the line ends before and after them.
  static Fragment directives(const Fragment &Lines);
  /// Says that what follows came from `Line` of the user's file.
  static Fragment line(unsigned Line);
  /// A generated comment, which may be cut short.
  static Fragment remark(llvm::StringRef Text);
  /// A space, if two words would otherwise run together.
  static Fragment joint();

  /// The same, known to give the unit's `Tokens`.
  Fragment giving(TokenRange Tokens) const;
  Fragment indented(llvm::StringRef By) const;

  /// With `Before` and `After` around each generated use of the name `Word`.
  Fragment around(llvm::StringRef Word, const Fragment &Before,
                  const Fragment &After) const;
  /// With `::` before each generated name that begins with `Namespace::`.
  Fragment fromGlobal(llvm::StringRef Namespace) const;
  /// With its long lines broken. The first is left alone.
  Fragment wrapped() const;

  bool empty() const { return Pieces.empty(); }
  bool hasLineEnd() const;
  bool endsLine() const;
  /// The first of the user's lines that it names, or 0.
  unsigned firstLine() const;

  TracedText finish(Placement Where) const;
  std::string str() const { return finish({0, "\n"}).Text; }

  Fragment &operator+=(const Fragment &More);
  friend Fragment operator+(Fragment First, const Fragment &Second) {
    First += Second;
    return First;
  }

private:
  struct Piece {
    enum Kind : std::uint8_t {
      Loose,
      Fixed,
      Remark,
      Line, ///< What follows is from the line `Number`.
      Joint,
      Flush, ///< A line begins here, with no indentation.
      Lost,  ///< Directives have left the line's number unknown.
    };

    Kind Is;
    std::string Text = {};
    unsigned Number = 0;
    /// The origins of fixed text.
    TokenRange Tokens = {};
    std::optional<unsigned> Offset = {};
  };
  class Finisher;
  class Wrapper;

  Fragment &operator+=(Piece More);

  std::vector<Piece> Pieces;
};

/// `A, B, C`.
Fragment commaSeparated(llvm::ArrayRef<Fragment> Items);

/// Whether a character may be part of a name or a number.
bool isInWord(char C);
/// The length of the name, literal, comment or other character that begins
/// `Text`.
size_t wordAt(llvm::StringRef Text);
/// Visits the names and numbers in `Text`.
void forEachWord(llvm::StringRef Text,
                 llvm::function_ref<void(llvm::StringRef)> Visit);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_FRAGMENT_H
