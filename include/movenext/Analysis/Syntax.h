//===- Syntax.h - An expression as the user wrote it ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A template is lowered from its pattern, where implicit conversions and
/// temporaries do not show yet. So expressions are reduced to the parts that
/// were written. A pattern and its instantiations then have the same tree, and
/// a node's tokens lead from one to the others.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_SYNTAX_H
#define MOVENEXT_ANALYSIS_SYNTAX_H

#include "movenext/Analysis/Tokens.h"
#include <vector>

namespace clang {
class CallExpr;
class CXXStdInitializerListExpr;
class Expr;
class QualType;
} // namespace clang

namespace movenext {

struct Node {
  enum class Kind : std::uint8_t {
    Leaf,
    Paren,
    Operation, ///< A call, operator, cast or construction.
    Member,    ///< `a.b`, `a->b`, `a.*b` or `a->*b`.
    List,      ///< Braces or parentheses with no type before them.
    Comma,
    Logical,
    Conditional,
    Elvis, ///< `a ?: b`.
    Await,
    Yield,
    New,
    Lambda,
    Expansion,
    Fold,
    Block, ///< A statement expression.
  };

  Kind Is = Kind::Leaf;
  const clang::Expr *Written = nullptr;
  /// `Written` inside the implicit conversions that its consumer applies.
  const clang::Expr *Used = nullptr;
  TokenRange Range;
  /// In the order of evaluation, or from left to right where that is open.
  std::vector<Node> Operands;
  /// How many of the first operands are sequenced before those that follow.
  unsigned Sequenced = 0;

  /// The call, construction or braced list that takes the operands.
  const clang::Expr *Consumer = nullptr;
  /// The brackets around its arguments.
  TokenRange Brackets;
  /// Set if the braces make an initializer_list.
  const clang::CXXStdInitializerListExpr *Array = nullptr;

  /// The calls that an await or a yield implies.
  const clang::CallExpr *Transform = nullptr;
  const clang::CallExpr *Operator = nullptr;

  const Node &withoutParens() const {
    return Is == Kind::Paren ? Operands[0].withoutParens() : *this;
  }
};

Node parse(const clang::Expr *E, const Tokens &Stream);

/// Whether the type of `N` is open until its template is instantiated.
bool isDependent(const Node &N);

/// A number, a character or a truth value, whose type no compiler doubts.
bool isLiteral(const clang::Expr &E);

/// Whether `S` is a call of a consteval function, of which nothing is left to
/// run.
bool isImmediateCall(const clang::Stmt *S);

bool hasExpansion(const Node &N);

/// Whether there is a statement expression in `N`, which cannot stand in a
/// type.
bool hasBlock(const Node &N);

/// What a call of a function or an object passes first. Null if nothing.
const clang::Expr *firstArgument(const clang::CallExpr &Call);

/// Whether a string literal in `N` initialises an array. GCC 8 does not allow
/// that directly in a new-expression.
bool fillsTextArray(const Node &N);

/// Whether only members and friends may end an object of type `T`.
bool hasPrivateDestructor(clang::QualType T);

/// What `E` wraps, if the user did not write `E` itself. Else null.
const clang::Expr *unwrap(const clang::Expr *E);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_SYNTAX_H
