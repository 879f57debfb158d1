//===- Ledger.cpp - Accounts for every temporary --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Ledger.h"
#include "movenext/Analysis/Objects.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

using Role = Temporary::Role;

/// Parentheses and a comma have the very object that their last operand makes.
static TokenRange rangeFor(const Node &N, Role Is) {
  const Node &Bare = N.withoutParens();
  if (Is != Role::Result)
    return N.Range;
  return Bare.Is == Node::Kind::Comma ? rangeFor(Bare.Operands.back(), Is)
                                      : Bare.Range;
}

void Ledger::keep(const Node &N, Role Is) {
  // An instantiation may have overloaded the comma, or expanded the fold.
  Kept.insert({N.Range, Is});
  Kept.insert({N.withoutParens().Range, Is});
  Kept.insert({rangeFor(N, Is), Is});
}

bool Ledger::isKept(const Node &In, const Temporary &Each) const {
  return KeptOnce.contains({&In, Each.Made}) ||
         Kept.count({In.Range, Each.Is}) ||
         Kept.count({rangeFor(In, Each.Is), Each.Is});
}

static StringRef messageFor(const Node &In, Role Is) {
  if (Is == Role::Conversion)
    return "this argument is converted to a temporary whose type has no name "
           "here; convert it explicitly, or put it in a variable first";
  if (Is == Role::Result && In.Is == Node::Kind::List)
    return "these braces make a temporary whose type has no name here; write "
           "the type before them";
  if (Is == Role::Unwritten &&
      (llvm::any_of(argumentsOf(In.Consumer),
                    llvm::IsaPred<CXXDefaultArgExpr>) ||
       llvm::any_of(argumentsOf(In.Transform),
                    llvm::IsaPred<CXXDefaultArgExpr>)))
    return "a default argument of this call makes a temporary that cannot be "
           "written here; pass the argument explicitly";
  return "this makes a hidden temporary that cannot be kept across a "
         "suspension; put the result in a variable first";
}

void Ledger::audit(const Node &N, When Consumer, bool Suspends,
                   std::vector<Loss> &Losses) const {
  // The operators of an expanded fold have no tokens of their own.
  auto Noted = Known.isFolded(N) ? Evaluated.end() : Evaluated.find(N.Range);
  When Own = Noted != Evaluated.end() && Noted->second != When::WithConsumer
                 ? Noted->second
             : Noted != Evaluated.end() || Known.isFolded(N) ||
                     Consumer == When::WhollyLast
                 ? Consumer
                 : When::Early;
  if (Consumer == When::Early && Noted == Evaluated.end())
    Own = When::Early;
  bool IsAwait = N.Is == Node::Kind::Await || N.Is == Node::Kind::Yield;
  bool Converted = Consumer == When::Early || ConvertedEarly.count(N.Range);

  for (const Temporary &Each : Known.temporariesOf(N)) {
    bool IsEarly = Each.InConversion ? Converted
                   : Each.Is == Role::Result || Each.Is == Role::Array
                       ? Own == When::Early
                       : Own == When::Early || IsAwait;
    bool Lost = Each.isExtended() ? Hoisted.count(Each.ExtendedBy)
                                  : IsEarly && Each.MustLast;
    if (Lost && !isKept(N, Each))
      Losses.push_back({N.Range.Begin, messageFor(N, Each.Is)});
  }
  auto Lends = [&](const Expr *Call) {
    return llvm::any_of(lentArguments(Call), [&](const Expr *Each) {
      return Call != N.Consumer || Each->isDefaultArgument() ||
             !isSharedPointer(Each->getType());
    });
  };
  if (Suspends && (IsAwait ? Lends(N.Transform) || Lends(N.Operator)
                           : Own == When::Early &&
                                 Lends(N.Consumer ? N.Consumer : N.Written)))
    Losses.push_back(
        {N.Range.Begin,
         "the result of this call points into a by-value parameter, which "
         "would end before the suspension; make the callee a coroutine, or "
         "have it take a reference"});

  for (const Node &Operand : N.Operands)
    audit(Operand, IsAwait ? When::Early : Own, Suspends, Losses);
}

std::vector<Ledger::Loss>
Ledger::audit(llvm::function_ref<bool(TokenRange)> Suspends) const {
  std::vector<Loss> Losses;
  for (const Node *Root : Known.fullExpressions()) {
    bool Splits = Suspends(Root->Range);
    audit(*Root, Splits ? When::Last : When::WhollyLast, Splits, Losses);
  }
  llvm::stable_sort(Losses, [](Loss A, Loss B) { return A.Token < B.Token; });
  Losses.erase(
      llvm::unique(Losses, [](Loss A, Loss B) { return A.Token == B.Token; }),
      Losses.end());
  return Losses;
}

} // namespace movenext
