//===- PlanOperands.cpp - The order of operands ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Operands are evaluated from left to right, or in the order that the standard
/// fixes. Those before the last suspension are saved, unless it cannot matter:
///
///     f(next(), limit, co_await g())
///
///     ::new (m.temp_1) int(next());
///     ...suspend...
///     f(m.temp_1.take(), limit, m.awaiter_1->await_resume())
///
/// Where the order is open, an object that is built in place goes last, so that
/// it need not be moved.
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include <numeric>

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

/// Whether `N` names the member function that `Parent` calls.
bool Planner::isCallee(const Node &Parent, const Node &N) const {
  if (&N != &Parent.Operands.front() || !isa<CallExpr>(Parent.Written) ||
      isa<CXXOperatorCallExpr>(Parent.Written) ||
      N.withoutParens().Is != Kind::Member)
    return false;
  return !anyUse(N, [](const Use &U) {
    QualType T = U.Of->Written->getType();
    return !T->isFunctionType() && !T->isPlaceholderType();
  });
}

bool Planner::passesOn(const Node &Parent, const Node &N) const {
  switch (Parent.Is) {
  case Kind::Paren:
  case Kind::Comma:
  case Kind::Conditional:
  case Kind::Elvis:
  case Kind::Logical:
  case Kind::Expansion:
  case Kind::Lambda:
    return true;
  case Kind::Operation:
    // An operator is not expected to keep the address of a literal.
    return isCallee(Parent, N) ||
           (N.Is == Kind::Leaf && !Parent.Consumer &&
            !isa<CXXUnresolvedConstructExpr>(Parent.Written));
  default:
    return false;
  }
}

// p->f(co_await g())  =>  m.temp_1.get()->f(...), holding what p-> gave
Code Planner::followArrows(const Node &N, Code Value) {
  unsigned Count = 1;
  for (const Use &U : Instances.usesOf(N))
    Count = std::max(Count, U.Arrows);
  while (Count--)
    Value = {Piece::Taken, save("mnx::arrow(" + Value + ")", nullptr,
                                N.Range.Begin, *Temporaries)};
  return Value;
}

/// Saves what the consumer makes of `Value`: a copy, or a conversion's result.
Code Planner::closeOperand(const Node &N, const Code &Value, Demand D) {
  ArrayRef<Use> Uses = Instances.usesOf(N);
  unsigned Token = N.Range.Begin;
  auto SaveAs = [&](const Code &Type, QualType Concrete) -> Slot & {
    return saveAs(Type, Concrete, Value, Token, *Temporaries);
  };
  if (!Uses.empty() &&
      llvm::all_of(Uses, [](const Use &U) { return !U.ConvertedTo.isNull(); }))
    if (std::optional<Code> Type =
            commonType(Uses, [](const Use &U) { return U.ConvertedTo; }))
      return {
          Piece::Taken,
          SaveAs(*Type, Result.Templated ? QualType() : Uses[0].ConvertedTo)};

  bool Copied = anyUse(N, [](const Use &U) { return U.Copied; });
  Code Own = "decltype((" + Value + "))";
  if (isDependent(N) || Uses.empty()) {
    bool Always = !Uses.empty() && llvm::all_of(Uses, [](const Use &U) {
      return U.Copied || U.Of->Written->isPRValue();
    });
    bool Reads = Copied || (Uses.empty() && D.Ordered);
    return {Piece::Taken, SaveAs(Always && Copied ? "mnx::bare<" + Own + ">"
                                 : Reads          ? "mnx::read<" + Own + ">"
                                                  : Own,
                                 {})};
  }
  if (!Copied)
    return {Piece::Taken, save(Value, N.Written, Token, *Temporaries)};
  QualType T = N.Written->getType().getUnqualifiedType();
  return {T->isScalarType() ? Piece::Value : Piece::Taken,
          SaveAs(Spell.portableType(T).value_or("mnx::bare<" + Own + ">"), T)};
}

Code Planner::operand(const Node &N, Demand D) {
  if (N.Is == Kind::Expansion)
    return lowerExpansion(N, D);

  bool Close = D.Closed && !isStable(N, D.Ordered);
  bool Saved = D.Kept || Close;
  bool Temporary = isTemporary(N, D.PassedOn || !D.Kept) &&
                   (Saved || (needsParts(N) && aggregateType(N)));
  Region &Owner = ownerOf(Extended.contains(&N) ||
                          anyUse(N, [](const Use &U) { return U.Extended; }));

  // `(co_await a, Marker())` has an overloaded comma only where it has a value.
  if ((Close || Temporary) && anyUse(N, [](const Use &U) {
        return U.Of->Written->getType()->isVoidType();
      }))
    return {Piece::Taken, hold(lower(N, /*Kept=*/true), N.Range.Begin)};
  if (Close && isImmovable(N)) {
    if (D.Ordered || N.withoutParens().Is != Kind::Operation)
      refuse(
          N.Range.Begin,
          "this object can be neither copied nor moved, but would have to be "
          "held across a later suspension; await into a variable first");
    return lower(N, /*Kept=*/true, /*CloseAll=*/true);
  }
  if (N.Is == Kind::List && (Temporary || Close)) {
    if (Slot *S = saveList(N, Owner))
      return convert(N, {Piece::Taken, *S}, D.Kept);
    if (Temporary && D.Kept)
      refuse(N.Range.Begin, "these braces make a temporary whose type has no "
                            "name here; write the type before them");
    return lower(N, /*Kept=*/true, /*CloseAll=*/true);
  }

  bool Arrow = Stream.is(N.Range.End, tok::arrow) &&
               (Close ? isDependent(N) ||
                            anyUse(N, [](const Use &U) { return U.Arrows > 0; })
                      : D.Kept && anyUse(N, [](const Use &U) {
                          return U.ArrowTemporary;
                        }));
  bool Converted = Saved && isConverted(N);
  // Whatever consumes a plain prvalue may as well take it from its own slot.
  bool Plain = Close && !Arrow && !Converted && !isDependent(N) &&
               N.Written->isPRValue() &&
               !anyUse(N, [](const Use &U) { return !U.ConvertedTo.isNull(); });
  Code Value =
      Temporary || Plain ? Code(Piece::Taken, save(N, Owner)) : lower(N, Saved);
  if (Arrow)
    return followArrows(N, Value);
  if (Converted)
    return convert(N, Value, D.Kept);
  bool Consumes = anyUse(
      N, [](const Use &U) { return U.Copied || !U.ConvertedTo.isNull(); });
  if (Close && !Plain && (!Temporary || Consumes))
    return closeOperand(N, Value, D);
  return Value;
}

std::vector<Code> Planner::operands(const Node &N, unsigned Sequenced,
                                    bool Kept, bool CloseAll) {
  ArrayRef<Node> All = N.Operands;
  Sequenced = std::min<unsigned>(Sequenced, All.size());
  std::vector<unsigned> Order(All.size());
  std::iota(Order.begin(), Order.end(), 0);
  auto Lateness = [&](unsigned I) {
    return !isBuiltInPlace(All[I]) ? 0
           : !suspends(All[I])     ? 3
           : isImmovable(All[I])   ? 2
                                   : 1;
  };
  std::stable_sort(
      Order.begin() + Sequenced, Order.end(),
      [&](unsigned A, unsigned B) { return Lateness(A) < Lateness(B); });

  // One past the positions of the last operands that do these things.
  size_t Suspending = 0, Busy = 0, Impure = 0;
  for (auto [Position, I] : llvm::enumerate(Order)) {
    if (suspends(All[I]))
      Suspending = Position + 1;
    if (isBusy(N, All[I], Kept))
      Busy = Position + 1;
    if (!isPure(All[I]))
      Impure = Position + 1;
  }

  // The steps for default arguments come after all others.
  if (Kept && anyUse(N, [&](const Use &U) {
        return hasDefaultTemporaries(U.Of->Consumer);
      }))
    Impure = Order.size() + 1;

  std::vector<Code> Lowered(All.size());
  for (auto [Position, I] : llvm::enumerate(Order)) {
    const Node &Operand = All[I];
    Demand D{Kept, CloseAll, I < Sequenced, passesOn(N, Operand)};
    D.Closed |= Position + 1 < (D.Ordered ? Busy : Suspending);
    // Another argument must not come between an await's two halves.
    D.Closed |= Position + 1 == Suspending && !D.Ordered &&
                Impure > Suspending && !isBuiltInPlace(Operand);
    Lowered[I] = isCallee(N, Operand) || (N.Is == Kind::Paren && CloseAll)
                     ? lower(Operand, Kept || D.Closed, D.Closed)
                     : operand(Operand, D);
  }
  return Lowered;
}

Code Planner::lowerOperands(const Node &N, unsigned Sequenced, bool Kept,
                            bool CloseAll) {
  Parts Replaced;
  for (auto [Operand, Text] :
       llvm::zip(N.Operands, operands(N, Sequenced, Kept, CloseAll)))
    Replaced.emplace_back(Operand.Range, Text);
  if (Kept)
    if (Code Defaults =
            defaultArguments(N, [](const Node &Of) { return Of.Consumer; });
        !Defaults.empty()) {
      unsigned Close = N.Range.End - 1;
      bool First =
          Stream[Close - 1].isOneOf(tok::l_paren, tok::l_brace, tok::comma);
      Replaced.emplace_back(TokenRange::at(Close), (First ? "" : ", ") +
                                                       Defaults +
                                                       TokenRange::at(Close));
    }
  return splice(N.Range, std::move(Replaced));
}

} // namespace movenext
