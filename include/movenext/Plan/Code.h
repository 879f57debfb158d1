//===- Code.h - Expressions and types in a plan -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_PLAN_CODE_H
#define MOVENEXT_PLAN_CODE_H

#include "movenext/Plan/TokenRange.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace movenext {

struct Closure;
struct Expansion;
struct Slot;
struct Term;

struct Piece {
  enum Kind : std::uint8_t {
    Text,       ///< A name, a number, or the user's code from elsewhere.
    Source,     ///< The user's tokens in `Range`.
    Gap,        ///< The space and comments before the token `Range.Begin`.
    Origin,     ///< What follows is from the line of the token `Range.Begin`.
    Storage,    ///< The slot itself: `m.x`.
    Place,      ///< The slot, as the argument of a placement new.
    AllStorage, ///< The slots of all the elements of a pack.
    Value,      ///< What the slot holds, as an lvalue.
    Taken,     ///< What the slot holds, in the category that it was saved from.
    Member,    ///< What the slot holds, ready for a member's name.
    Type,      ///< The type of what the slot holds.
    Local,     ///< The name of a local class that `Range` defines.
    Lambda,    ///< A lambda, or the call of its factory.
    Generated, ///< `Node`, which only Emit can spell.
  };

  Kind Is;
  std::string Spelling = {};
  TokenRange Range = {};
  const Slot *Of = nullptr;
  const Closure *Made = nullptr;
  std::shared_ptr<const Term> Node = nullptr;
};

/// An expression, type or declaration. It stays in pieces because one
/// expression reads differently where it runs, where only its type is wanted,
/// and in a closure's factory.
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
  static Code number(std::uint64_t Value) { return std::to_string(Value); }

  bool empty() const { return Pieces.empty(); }
  /// Whether this is the user's text of `Range`, unchanged.
  bool is(TokenRange Range) const {
    return Pieces.size() == 1 && Pieces[0].Is == Piece::Source &&
           Pieces[0].Range == Range;
  }
  /// The slot that this stands for, if it is no more than that.
  const Slot *slot() const {
    return Pieces.size() == 1 ? Pieces[0].Of : nullptr;
  }
  const Piece *begin() const { return Pieces.begin(); }
  const Piece *end() const { return Pieces.end(); }

  /// Visits the pieces in order, each generated one before its operands.
  void forEachPiece(llvm::function_ref<void(const Piece &)> Visit) const;
  bool anyPiece(llvm::function_ref<bool(const Piece &)> Test) const;
  /// Whether one piece has all the user's tokens in `Range`.
  bool holds(TokenRange Range) const;
  /// Whether any of the user's tokens in `Range` are in it.
  bool overlaps(TokenRange Range) const;
  /// Whether it refers to the storage or the value of `S`.
  bool uses(const Slot &S) const;
  /// The expansions whose elements this mentions, but for `Current`.
  llvm::SmallVector<const Expansion *>
  expansionsOutside(const Expansion *Current) const;

  /// Without the first and last tokens of `Range`, if it still has them.
  Code withoutBrackets(TokenRange Range) const;
  /// With `New` for the tokens that it holds in `Range`.
  Code replaced(TokenRange Range, const Code &New) const;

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

/// Forms.h lists these.
enum class Form : std::uint8_t;

/// An expression, type or declaration that the user did not write.
struct Term {
  Form Is;
  std::vector<Code> Operands;
};

/// `A, B, C`, without the items that are empty.
Code commaSeparated(llvm::ArrayRef<Code> Items);

/// Other code for some of the user's tokens.
using Replacements = std::vector<std::pair<TokenRange, Code>>;

/// The user's text of `Whole`, with other code for some disjoint parts of it.
Code splice(TokenRange Whole, Replacements Parts);

} // namespace movenext

#endif // MOVENEXT_PLAN_CODE_H
