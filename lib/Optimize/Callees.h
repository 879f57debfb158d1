//===- Callees.h - The coroutines of a unit ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_CALLEES_H
#define MOVENEXT_LIB_OPTIMIZE_CALLEES_H

#include "PlanEdits.h"
#include "Quietness.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Optimize/Optimize.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class CallExpr;
} // namespace clang

namespace movenext {

/// One coroutine, and what the optimiser has found out about it.
struct Callee {
  Coroutine &Planned;
  Tuning &Tuned;
  PlanIndex Index;
  /// A measure of the code that a copy of its body costs, with the copies that
  /// it holds itself.
  unsigned Weight;
  /// How many of its awaits and yields are left.
  size_t Suspensions;
  /// The bytes of its objects on the stack, with those of its copies.
  std::uint64_t Stack;
  /// Whether it may run a callee by a call.
  bool CanCall;
  /// Whether a compiler can be told to inline its body.
  bool CanInline;

  /// The part of its weight that is copies.
  unsigned Copied = 0;
  /// The stack that its calls may take without looking how much is left.
  std::uint64_t StackBelow = 0;
  /// The states that are gone.
  std::vector<unsigned> Completed = {};
  /// Set once nothing more will be added to it.
  std::optional<Measure> Frame = {};
  /// Set once it has been asked for.
  std::optional<bool> EndsQuietly = {};

  bool startsAtOnce() const;
};

class Callees {
public:
  Callees(Program &Coroutines, const ParsedUnit &Unit, Optimizations Enabled);

  std::deque<Callee> &all() { return List; }
  /// Whether that can be proved of each instantiation of `Called`.
  bool endsQuietly(Callee &Called) const;
  /// Whether a token is in a coroutine that is left as it is.
  bool staysPlain(unsigned Token) const;
  /// Whether the text at `Token` is compiled with this unit and no other.
  bool owns(unsigned Token) const;

  /// The definition that `Call` is sure to run, if any.
  const clang::FunctionDecl *definitionOf(const clang::CallExpr &Call) const;
  /// The same, or the coroutine whose result that only passes on.
  const clang::FunctionDecl *makerOf(const clang::CallExpr &Call) const;
  /// The same, if that is a coroutine.
  Callee *of(const clang::CallExpr &Call) const;
  Callee *of(const clang::FunctionDecl &F) const;

  /// Whether `Caller`, which may be null, can afford to hold a copy of one of
  /// `Called`.
  bool affords(const Callee *Caller, llvm::ArrayRef<Callee *> Called) const;
  void pay(Callee *Caller, llvm::ArrayRef<Callee *> Called);

  Program &Coroutines;
  const ParsedUnit &Unit;
  const Tokens &Stream;
  const Optimizations Enabled;
  mutable Quietness Quiet;

private:
  const clang::FunctionDecl *coroutineBehind(const clang::CallExpr &Call,
                                             unsigned Depth) const;

  std::deque<Callee> List;
  /// The weight of the copies that machines may yet be given.
  unsigned UnitAllowance = 0;
  std::vector<TokenRange> Plain;
  llvm::DenseMap<const clang::FunctionDecl *, Callee *> ByInstantiation;
};

/// The call that `E` is, but for parentheses and implicit nodes.
const clang::CallExpr *asCall(const clang::Expr *E);
/// Whether `E` is one step of an instantiated fold, and so has no text of its
/// own.
bool isMadeByFold(const clang::Expr &E, const Tokens &Stream);
/// Whether the frame comes from the global operator new, which cannot fail.
bool allocatesPlainly(const clang::FunctionDecl &F);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_CALLEES_H
