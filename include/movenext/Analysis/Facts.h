//===- Facts.h - What the instantiations show -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// How each written expression is consumed, in every function that is made from
/// the text. A function that is not a template is its own only instantiation.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_FACTS_H
#define MOVENEXT_ANALYSIS_FACTS_H

#include "movenext/Analysis/Temporaries.h"
#include "clang/AST/Type.h"
#include <deque>
#include <map>

namespace clang {
class CXXConstructExpr;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace movenext {

/// One evaluation of a written expression, and what is then done to its result.
struct Evaluation {
  /// A hidden temporary that holds the result of a conversion.
  struct Conversion {
    clang::QualType Type;
    bool Extended;
  };

  const Node *Of;
  unsigned Instantiation;

  /// The result is itself a temporary; a local reference extends its life.
  bool Temporary = false;
  bool Extended = false;
  /// The result is a glvalue whose value is read, or whose object is copied.
  bool Copied = false;
  /// User code converts it to a value of this type, which is no temporary.
  clang::QualType ConvertedTo = {};
  llvm::SmallVector<Conversion, 0> Conversions = {};
  /// The calls of operator-> that follow, and whether one gives a temporary.
  unsigned Arrows = 0;
  bool ArrowTemporary = false;
  /// The constructor with default arguments that converts or copies the result,
  /// if any, and how many of `Conversions` come before it.
  const clang::CXXConstructExpr *Constructor = nullptr;
  unsigned ConversionsBefore = 0;
};

class Facts {
public:
  template <class T> struct InInstantiation {
    const T *Found;
    unsigned Instantiation;
  };

  /// Where no instantiation reaches, the parts of the pattern that are not
  /// dependent still tell something.
  Facts(const clang::FunctionDecl &Pattern,
        llvm::ArrayRef<const clang::FunctionDecl *> Instantiations,
        const Tokens &Stream);

  llvm::ArrayRef<Evaluation> evaluationsOf(const Node &N) const;
  /// The instantiations of the variable whose name is at `Token`.
  llvm::ArrayRef<InInstantiation<clang::VarDecl>>
  variablesAt(unsigned Token) const;
  /// The instantiations of the statement that begins at `Token`.
  llvm::ArrayRef<InInstantiation<clang::Stmt>>
  statementsAt(unsigned Token) const;
  /// The calls of overloaded operators by the fold with this ellipsis.
  llvm::ArrayRef<Evaluation> overloadsAt(unsigned Ellipsis) const;

  /// The root of each full expression, in every instantiation.
  llvm::ArrayRef<const Node *> fullExpressions() const { return Roots; }
  /// Those that arise in a node of an instantiation, but not in its operands.
  llvm::ArrayRef<Temporary> temporariesOf(const Node &Instantiated) const;
  /// Whether a node of an instantiation is an operator that a fold has become.
  bool isFolded(const Node &Instantiated) const;

private:
  void addStatement(const clang::Stmt *S, unsigned Instantiation);
  void addExpression(const clang::Expr *E, unsigned Instantiation);
  void addNode(const Node &N, unsigned Instantiation, bool ConsumerIsKnown);
  void addCopies(const Node &Call);

  const Tokens &Stream;
  bool InPattern = false;
  std::deque<Node> Trees;
  std::vector<const Node *> Roots;
  TemporaryMap Temporaries;
  std::map<TokenRange, std::vector<Evaluation>> Evaluations;
  std::map<unsigned, std::vector<InInstantiation<clang::VarDecl>>> Variables;
  std::map<unsigned, std::vector<InInstantiation<clang::Stmt>>> Statements;
  std::map<unsigned, std::vector<Evaluation>> OverloadedFolds;
};

/// The operand of a co_return, as return_value takes it. Null if there is none.
const clang::Expr *returnedValue(const clang::Stmt *Return);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_FACTS_H
