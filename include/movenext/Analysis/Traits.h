//===- Traits.h - What holds of a written expression ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_TRAITS_H
#define MOVENEXT_ANALYSIS_TRAITS_H

#include "movenext/Analysis/Facts.h"
#include "movenext/Analysis/Survey.h"

namespace movenext {

/// Answers for the expressions of one coroutine as written, by asking all of
/// its instantiations. An expression is *early* if it is evaluated in a step of
/// its own, ahead of the rest of its full expression.
class Traits {
public:
  /// `Function` has the parameters of the coroutine whose body is `Body`.
  Traits(const clang::FunctionDecl &Function, TokenRange Body,
         const Survey &Found, const Facts &Known, const Tokens &Stream);

  /// Parses an expression, and remembers what consumes each of its operands.
  const Node &tree(const clang::Expr *E);
  const std::deque<Node> &trees() const { return Trees; }
  const Node *consumerOf(TokenRange Operand) const;

  llvm::ArrayRef<Evaluation> evaluationsOf(const Node &N) const {
    return Known.evaluationsOf(N);
  }
  bool anyEvaluation(const Node &N,
                     llvm::function_ref<bool(const Evaluation &)> Test) const;

  bool suspends(const Node &N) const { return Found.suspendsIn(N.Range); }
  /// Whether `N` must be taken apart.
  bool needsSteps(const Node &N, bool Early);
  /// The same for an operand, whose own result may need a slot too.
  bool isBusy(const Node &Parent, const Node &N, bool Early);
  /// Whether evaluating `N` makes temporaries, apart from its own result.
  bool holdsTemporaries(const Node &N);

  /// Whether `N` names the member function that `Parent` calls.
  bool isCallee(const Node &Parent, const Node &N) const;
  /// Whether `N` is a call whose callee only an instantiation can look up.
  bool hasOpenCallee(const Node &N) const;
  /// Whether `Parent` binds no reference to `N`, unless an instantiation does.
  bool passesOn(const Node &Parent, const Node &N) const;

  bool mayBePRValue(const Node &N) const;
  bool mayBeVoid(const Node &N) const;
  bool isOverloaded(const Node &N) const;
  /// Whether discarding the value of `N` leaves a temporary with a destructor.
  bool leavesObject(const Node &N) const;
  /// Whether the result of `N` is a temporary. In a template it is taken to be
  /// one if it could be, so that the text suits instantiations not seen here.
  bool isTemporary(const Node &N, bool PassedOn) const;
  /// Whether the result of `N` is converted to a temporary.
  bool isConverted(const Node &N) const;
  bool hasExtendedTemporary(const Node &N) const;
  /// Whether `N` makes an initializer_list whose array must last.
  bool keepsArray(const Node &N) const;
  /// Whether `N` initialises a parameter or a member that is then never moved.
  bool isBuiltInPlace(const Node &N) const;
  /// Whether such an object must not wait in a slot and then be moved.
  bool isImmovable(const Node &N) const;
  /// Whether code that `N` implies, such as a default argument, makes a
  /// temporary that must last; or, with `InConversion`, the conversion of `N`.
  bool hasUnwritten(const Node &N, bool InConversion = false) const;

  /// Whether evaluating `N` runs none of the user's code and changes nothing.
  bool isPure(const Node &N) const;
  /// Whether `N` gives the same after a suspension as before it, within the
  /// full expression `During`.
  bool isStable(const Node &N, bool Ordered, TokenRange During) const;
  /// After a suspension, such a name may stand for another thread's object.
  bool namesThreadLocal(const Node &N) const;
  /// Whether `Variable` is a parameter or an automatic variable of this body.
  bool isOwnVariable(const clang::VarDecl &Variable) const;
  /// Whether nothing can change a variable while `During` is evaluated.
  bool isUndisturbed(const clang::ValueDecl *Named, TokenRange During) const;

private:
  /// Whether `N` makes a by-value parameter, or a part of one.
  bool initializesParameter(const Node &N) const;

  const clang::FunctionDecl &Function;
  const clang::ASTContext &Context;
  TokenRange Body;
  const Survey &Found;
  const Facts &Known;
  const Tokens &Stream;

  std::deque<Node> Trees;
  std::map<TokenRange, const Node *> Parents;
  llvm::DenseMap<const Node *, bool> HoldsTemporaries;
};

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_TRAITS_H
