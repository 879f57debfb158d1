//===- Callees.h - Machines as their callers see them -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_CALLEES_H
#define MOVENEXT_LIB_OPTIMIZE_CALLEES_H

#include "Sites.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Optimize/Optimize.h"
#include "movenext/Plan/Forms.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace movenext {

/// One coroutine, and what the optimiser has found out about it.
struct Callee {
  Coroutine &Planned;
  Tuning &Tuned;
  /// A measure of the code that a copy of its body costs, with the copies that
  /// it holds itself.
  unsigned Weight;
  /// How many of its awaits and yields are left.
  size_t Suspensions;
  /// Whether a compiler can be told to inline its body.
  bool CanInline;
  /// Whether it may run a callee by a call, and hold its frame.
  bool CanCall;
  /// The part of its weight that is copies.
  unsigned Copied = 0;
  /// It runs, by a call, a callee that may suspend.
  bool WaitsForCallee = false;

  /// The storage of the callees that it embeds without a copy of their bodies.
  std::vector<Slot *> Uncopied = {};
  /// What was decided inside it, which its id depends on.
  std::string Shape = {};
  /// Empty until something needs it.
  std::string Id = {};

  /// The only function that has this body, if there is just one.
  const clang::FunctionDecl *soleInstantiation() const {
    return Planned.Instantiations.size() == 1 ? Planned.Instantiations[0]
                                              : nullptr;
  }
  bool startsAtOnce() const;
};

/// A call that can be given storage for its frame.
struct PlacedCall {
  /// The tokens before the arguments, and what `function` must be given in
  /// their place.
  TokenRange Name;
  Code Arguments;
  /// The bytes of the frame, as far as the unit shows.
  std::uint64_t Size;
};

class Callees {
public:
  Callees(Program &Coroutines, const ParsedUnit &Unit, Optimizations Enabled);

  std::deque<Callee> &all() { return List; }
  /// Whether a token is in a coroutine that is left as it is.
  bool staysPlain(unsigned Token) const;
  /// The coroutine that `Call` is sure to run, if any.
  Callee *of(const clang::CallExpr &Call) const;
  /// The innermost coroutine around a token, if any.
  Callee *around(unsigned Token);

  /// Null unless the frame of `Called` can be named at `Call`, in `Caller`, and
  /// is small enough to keep there.
  std::optional<PlacedCall> place(const clang::CallExpr &Call,
                                  const Callee &Called,
                                  const clang::FunctionDecl &Caller) const;
  /// Differs from that of any other coroutine of the unit. A caller's mangled
  /// name depends on it, so it also differs from that of the same coroutine in
  /// a unit that gave it another shape.
  const std::string &idOf(Callee &Each);
  /// Makes a machine known to later code, and gives its id as text.
  std::string publish(Callee &Called);
  /// Whether `Caller`, which may be null, can afford a copy of the body of
  /// `Called`. If so, it has paid.
  bool affords(Callee *Caller, const Callee &Called);

  Program &Coroutines;
  const ParsedUnit &Unit;
  const Tokens &Stream;
  const Optimizations Enabled;
  CallGraph Calls;
  /// A library's functions, as written.
  llvm::DenseSet<const clang::FunctionDecl *> ConsideredForInlining;

private:
  std::deque<Callee> List;
  /// The weight of the copies that machines may yet be given.
  unsigned UnitAllowance = 0;
  std::vector<TokenRange> Plain;
  llvm::StringSet<> Ids;
  llvm::DenseMap<const clang::FunctionDecl *, Callee *> ByInstantiation;
};

/// The call that `E` is, but for parentheses and implicit nodes.
const clang::CallExpr *asCall(const clang::Expr *E);
/// Whether the frame comes from the global operator new, which cannot fail.
bool allocatesPlainly(const clang::FunctionDecl &F);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_CALLEES_H
