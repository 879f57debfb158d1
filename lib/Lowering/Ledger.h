//===- Ledger.h - Accounts for every temporary ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A step ends its temporaries, but the standard keeps them to the end of the
/// full expression. The lowering enters here what it has left for last, and
/// which temporaries it has given slots. Everything else counts as evaluated
/// early and lost, so a case that nobody thought of is an error, and not a
/// wrong program.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_LEDGER_H
#define MOVENEXT_LIB_LOWERING_LEDGER_H

#include "movenext/Analysis/Facts.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace movenext {

class Ledger {
public:
  /// A reason why the lowering is not faithful.
  struct Loss {
    unsigned Token;
    llvm::StringRef Message;
  };

  enum class When : std::uint8_t {
    Early,
    WithConsumer, ///< Its operands are early, and it is whatever its consumer
                  ///< is.
    Last,         ///< In the residual, though some of its operands are not.
    WhollyLast,
  };

  explicit Ledger(const Facts &Known) : Known(Known) {}

  void noteEvaluated(const Node &N, When Is) { Evaluated[N.Range] = Is; }
  /// The conversions of `N` are made ahead of its consumer.
  void noteConvertedEarly(const Node &N) { ConvertedEarly.insert(N.Range); }
  /// The variable at `Token` has a slot, so its extended temporaries need some.
  void noteHoisted(unsigned Token) { Hoisted.insert(Token); }

  /// The temporaries of `N` in this role have slots, in every instantiation.
  void keep(const Node &N, Temporary::Role Is);
  /// One temporary of one instantiation has.
  void keep(const Node &Instantiated, const clang::Expr &Made) {
    KeptOnce.insert({&Instantiated, &Made});
  }

  /// Goes through every instantiation.
  std::vector<Loss> audit(llvm::function_ref<bool(TokenRange)> Suspends) const;

private:
  bool isKept(const Node &In, const Temporary &Each) const;
  void audit(const Node &N, When Consumer, bool Suspends,
             std::vector<Loss> &Losses) const;

  const Facts &Known;
  std::map<TokenRange, When> Evaluated;
  std::set<TokenRange> ConvertedEarly;
  std::set<unsigned> Hoisted;
  std::set<std::pair<TokenRange, Temporary::Role>> Kept;
  llvm::DenseSet<std::pair<const Node *, const clang::Expr *>> KeptOnce;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_LEDGER_H
