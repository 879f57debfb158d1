//===- Meanings.h - What Clang makes of the user's tokens -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_VERIFY_MEANINGS_H
#define MOVENEXT_LIB_VERIFY_MEANINGS_H

#include "Identities.h"
#include "clang/AST/Expr.h"
#include <map>

namespace movenext::verification {

/// A type or a declaration of one of the ASTs.
template <class T> struct Identified {
  T Is = {};
  Identity Id = 0;

  bool operator==(const Identified &Other) const { return Id == Other.Id; }
  bool operator!=(const Identified &Other) const { return Id != Other.Id; }
};

/// One step from an expression to what is made of it.
struct Conversion {
  enum Kind : std::uint8_t { Read, CopyOrMove, Other };

  Kind Is;
  Identity Id;
  /// The cast, or the call of a constructor or a conversion function.
  const clang::Expr *By;

  bool operator==(const Conversion &Other) const { return Id == Other.Id; }
};

/// In the order in which they happen.
using Conversions = llvm::SmallVector<Conversion, 2>;

struct Operand {
  /// The token of the expression that gives it, if the user wrote that.
  unsigned Token;
  Conversions Applied;
  /// After those, and without qualifiers.
  Identified<clang::QualType> Type;
};

/// One expression, return statement or variable, in one instantiation.
struct Meaning {
  Identified<clang::QualType> Type;
  clang::ExprValueKind Category = clang::VK_PRValue;
  /// What it calls or names, unless that is a local variable.
  Identified<const clang::NamedDecl *> Target;
  /// The answer of `sizeof`, `noexcept` and their kin.
  std::optional<std::uint64_t> Value;
  llvm::SmallVector<Operand, 0> Operands;
  /// The conversions of its own value, and the function that is given it then.
  Conversions Applied;
  Identified<const clang::FunctionDecl *> Consumer;
  /// What all the overloads of `Consumer` share.
  Identity Overloads = 0;
};

/// An expression is known by a token of its own, such as its operator, since
/// the lowering may replace those of its operands.
struct Anchor {
  /// Several expressions may meet at one token.
  enum Role : std::uint8_t { Name, Call, Cast, Initializer, Array, Other };

  unsigned Token;
  Role As;

  bool operator<(const Anchor &Other) const {
    return std::pair(Token, As) < std::pair(Other.Token, Other.As);
  }
};

/// A pack expansion gives a token many meanings, and so may a copy of it.
using Meanings = std::map<Anchor, llvm::SmallVector<Meaning, 1>>;

/// Adds those of the user's tokens in `F`, but not in its lambdas' bodies.
void collectMeanings(const clang::FunctionDecl &F, const Provenance &Text,
                     Identities &Ids, Meanings &Into);

} // namespace movenext::verification

#endif // MOVENEXT_LIB_VERIFY_MEANINGS_H
