//===- Code.h - C++ text in the making --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_CODE_H
#define MOVENEXT_ANALYSIS_CODE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace movenext {

struct Closure;
struct Expansion;
struct Slot;

/// A half-open range of the unit's tokens, after macro expansion.
struct TokenRange {
  unsigned Begin = 0;
  unsigned End = 0;

  static TokenRange at(unsigned Token) { return {Token, Token + 1}; }
  bool empty() const { return Begin >= End; }
  bool contains(unsigned Token) const { return Begin <= Token && Token < End; }
  bool contains(TokenRange Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  /// Without the first and last tokens: what a pair of brackets holds.
  TokenRange inner() const { return {Begin + 1, End - 1}; }

  friend bool operator==(TokenRange A, TokenRange B) {
    return A.Begin == B.Begin && A.End == B.End;
  }
  friend bool operator<(TokenRange A, TokenRange B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  }
};

struct Piece {
  enum Kind : std::uint8_t {
    Text,   ///< Generated text.
    Source, ///< The user's tokens in `Range`.
    Gap,    ///< The space and comments before the token `Range.Begin`.
    Room,   ///< The slot itself: `m.x`.
    Place,  ///< The slot, as the argument of a placement new.
    Rooms,  ///< The slots of all the elements of a pack.
    Value,  ///< What the slot holds, as an lvalue.
    Taken,  ///< What the slot holds, in the category that it was saved from.
    Member, ///< What the slot holds, and then `.`.
    Type,   ///< The type of what the slot holds.
    Local,  ///< The name of a local class that `Range` defines.
    Lambda, ///< A lambda, or the call of its factory.
  };

  Kind Is;
  std::string Spelling = {};
  TokenRange Range = {};
  const Slot *Of = nullptr;
  const Closure *Made = nullptr;
};

/// An expression, type or statement. It stays in pieces because one expression
/// reads differently where it runs, where only its type is wanted, and in a
/// closure's factory.
class Code {
public:
  Code() = default;
  Code(Piece P) { Pieces.push_back(std::move(P)); }
  Code(std::string Text) : Code(Piece{Piece::Text, std::move(Text)}) {}
  Code(const char *Text) : Code(std::string(Text)) {}
  Code(llvm::StringRef Text) : Code(Text.str()) {}
  Code(TokenRange Range) {
    if (!Range.empty())
      Pieces.push_back({Piece::Source, {}, Range});
  }
  Code(Piece::Kind Is, const Slot &Of) : Code(Piece{Is, {}, {}, &Of}) {}

  static Code gap(unsigned Token) {
    return Piece{Piece::Gap, {}, TokenRange::at(Token)};
  }

  bool empty() const { return Pieces.empty(); }
  /// Whether this is the user's text of `Range`, unchanged.
  bool is(TokenRange Range) const {
    return Pieces.size() == 1 && Pieces[0].Is == Piece::Source &&
           Pieces[0].Range == Range;
  }
  /// Whether this is what one slot holds, and no more.
  bool isSlot() const { return Pieces.size() == 1 && Pieces[0].Of; }
  /// Without the first and last tokens of `Range`, if it still has them.
  Code withoutBrackets(TokenRange Range) const;
  /// The expansions whose elements this mentions, but for `Current`.
  llvm::SmallVector<const Expansion *>
  expansionsOutside(const Expansion *Current) const;
  const Piece *begin() const { return Pieces.begin(); }
  const Piece *end() const { return Pieces.end(); }

  Code &operator+=(const Code &More) {
    Pieces.append(More.Pieces);
    return *this;
  }

private:
  llvm::SmallVector<Piece, 0> Pieces;
};

inline Code operator+(Code First, const Code &Second) {
  First += Second;
  return First;
}

/// `A, B, C`.
Code commaSeparated(llvm::ArrayRef<Code> Items);

/// The user's text of `Whole`, with other text for some disjoint parts of it.
Code splice(TokenRange Whole, std::vector<std::pair<TokenRange, Code>> Parts);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_CODE_H
