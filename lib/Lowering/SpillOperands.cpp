//===- SpillOperands.cpp - The order of operands --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Operands are evaluated from left to right, or in the order that the standard
/// fixes. Those before the last suspension are spilled, unless it cannot
/// matter:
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

#include "OperandChoice.h"
#include "Spiller.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Frontend/Values.h"
#include <numeric>

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

static constexpr StringRef Immovable =
    "this object must be built in place, but would have to be held across a "
    "later suspension and then moved; await into a variable first";

// p->f(co_await g())  =>  m.temp_1.get()->f(...), holding what p-> gave
Code Spiller::followArrows(const Node &N, Code Value) {
  unsigned Count = 1;
  for (const Evaluation &E : evaluationsOf(N))
    Count = std::max(Count, E.Arrows);
  Accounts.noteConvertedEarly(N);
  Accounts.keep(N, Temporary::Role::Arrow);
  while (Count--)
    Value = Temporaries.saveValue(form::Arrow(Value), N.Range.Begin);
  return Value;
}

static bool isConvertedToValue(const Evaluation &E) {
  return !E.ConvertedTo.isNull();
}

Code Spiller::saveConsumed(const Node &N, const Code &Value, bool Ordered) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  unsigned Token = N.Range.Begin;
  auto SaveAs = [&](const Code &Type, QualType Concrete) -> Slot & {
    return Temporaries.saveAs(Type, Concrete, Value, Token,
                              Temporaries.current());
  };
  Accounts.noteConvertedEarly(N);
  if (!All.empty() && llvm::all_of(All, isConvertedToValue))
    if (std::optional<Code> Type = Types.commonType(
            All, [](const Evaluation &E) { return E.ConvertedTo; }))
      return {
          Piece::Taken,
          SaveAs(*Type, Result.Templated ? QualType() : All[0].ConvertedTo)};

  // Only the literal `0` converts to a pointer, or compares with an ordering.
  if (isa<IntegerLiteral, GNUNullExpr>(N.withoutParens().Written))
    return Value;

  Accounts.keep(N, Temporary::Role::Result);
  // Out of its object, a bit-field would no longer promote by its width.
  auto Promotes = [&](const Evaluation &E) {
    return E.Copied &&
           !Context.isPromotableBitField(const_cast<Expr *>(E.Of->Written))
                .isNull() &&
           !Context.hasSameUnqualifiedType(E.Of->Used->getType(),
                                           E.Of->Written->getType());
  };
  if (anyEvaluation(N, Promotes)) {
    if (std::optional<Code> Type =
            Types.commonType(All, [](const Evaluation &E) {
              return E.Of->Used->getType().getUnqualifiedType();
            }))
      return {Piece::Value,
              SaveAs(*Type, Result.Templated ? QualType()
                                             : All[0].Of->Used->getType())};
    if (llvm::all_of(All, [](const Evaluation &E) {
          return E.Of->Written->getType()->isArithmeticType();
        }))
      return Temporaries.saveValue(form::Promoted(Value), Token);
    std::optional<Code> Type = Types.Late.type(
        All,
        [&](const Evaluation &E) {
          return E.Of->Written->refersToBitField()
                     ? E.Of->Used->getType().getUnqualifiedType()
                     : QualType();
        },
        form::ReadType(form::TypeAndCategory(Value)));
    if (!Type)
      Converting.refuseBitField(N);
    return {Piece::Taken, SaveAs(Type.value_or(Code()), {})};
  }
  bool Copied = anyEvaluation(N, [](const Evaluation &E) { return E.Copied; });
  Code Own = form::TypeAndCategory(Value);
  if (isDependent(N) || All.empty()) {
    bool Always = !All.empty() && llvm::all_of(All, [](const Evaluation &E) {
      return E.Copied || E.Of->Written->isPRValue();
    });
    bool Reads = Copied || (All.empty() && Ordered);
    return {Piece::Taken, SaveAs(Always && Copied ? form::Bare(Own)
                                 : Reads          ? form::ReadType(Own)
                                                  : Own,
                                 {})};
  }
  if (!Copied)
    return {Piece::Taken,
            Temporaries.save(Value, N.Written, Token, Temporaries.current())};
  QualType T = N.Written->getType().getUnqualifiedType();
  std::optional<Code> Name = Spell.publicType(T);
  return {T->isScalarType() ? Piece::Value : Piece::Taken,
          Temporaries.saveAs(Name.value_or(form::Bare(Own)), T, Value, Token,
                             Temporaries.current(), Slot::Role::Temporary,
                             /*IsChecked=*/Name.has_value())};
}

/// Whether `E` makes a parameter that could not be moved there from a slot.
static bool isPinnedArgument(const Evaluation &E) {
  const Expr *Written = E.Of->Written;
  return Written->isPRValue() && !E.Temporary && E.Conversions.empty() &&
         E.ConvertedTo.isNull() &&
         (cannotMove(Written->getType()) ||
          (pointsIntoItself(Written->getType()) &&
           !Written->getType()->getAsRecordDecl()->canPassInRegisters()));
}

// wrap(make())  =>  m.temp_1.hold(...make()...);
//                   wrap(mnx::take_or_make(m.temp_1.take(), [&] { return
//                   make(); }))
Code Spiller::saveUnlessImmovable(const Node &N, Scope &Owner) {
  unsigned Token = N.Range.Begin;
  if (anyEvaluation(N,
                    [](const Evaluation &E) {
                      return E.Of->Written->isPRValue() &&
                             isPinnedArgument(E) !=
                                 cannotMove(E.Of->Written->getType());
                    }) ||
      &Owner != &Temporaries.current() || Query.isConverted(N))
    refuse(Token,
           "only some instantiations bind a reference to this object, and in "
           "others it must not be moved; put it in a variable first");
  Accounts.keep(N, Temporary::Role::Result);
  Code Value = lower(N, /*Early=*/true);
  Slot &S = Temporaries.saveIfMovable(Value, Token);
  Closure &Make = Result.Closures.emplace_back(
      Closure{&Result, N.Range, form::Thunk(Value), {}});
  return form::TakeOrMake(Code(Piece::Taken, S),
                          Piece{Piece::Lambda, {}, N.Range, nullptr, &Make});
}

/// Whether `N` is a machine that join or race moves at once. That leaves
/// nothing in it, so it would only double the size of the await.
static bool isHandedOver(const Node &N, const Traits &Query) {
  const Node *Consumer = Query.consumerOf(N.Range);
  const auto *Call = Consumer ? dyn_cast<CallExpr>(Consumer->Written) : nullptr;
  return Call && N.Written->isPRValue() &&
         (isRuntime(Call->getDirectCallee(), "join") ||
          isRuntime(Call->getDirectCallee(), "race")) &&
         isPartOfValue(N.Written->getType()->getAsCXXRecordDecl());
}

OperandFacts Spiller::factsOf(const Node &N, Demand D) {
  auto Any = [&](llvm::function_ref<bool(const Evaluation &)> Test) {
    return anyEvaluation(N, Test);
  };
  OperandFacts Is;
  Is.Early = D.Early;
  Is.Spilled =
      D.Spilled && !Query.isStable(N, D.Ordered, Temporaries.current().Range);
  Is.Temporary = Query.isTemporary(N, D.PassedOn || !D.Early) &&
                 (Is.Early || Is.Spilled || Lists.canSaveInParts(N, false));
  // A parameter cannot be built in parts, so this waits in a slot and moves.
  if (!Is.Temporary && suspends(N) && Lists.skipsMember(N)) {
    Is.Temporary = true;
    if (Query.isImmovable(N) || !Lists.canSaveInParts(N, /*Early=*/true))
      refuse(N.Range.Begin, Immovable);
  }
  if (!Is.Spilled && isHandedOver(N, Query)) {
    Is.Temporary = false;
    Accounts.keep(N, Temporary::Role::Result);
  }
  // `(co_await a, Marker())` has an overloaded comma only where it has a value.
  Is.MayBeVoid = Any([](const Evaluation &E) {
    return E.Of->Written->getType()->isVoidType();
  });
  Is.Immovable = Query.isImmovable(N);
  Is.SometimesImmovable = Any(isPinnedArgument);
  Is.List = N.Is == Kind::List;
  if (Stream.is(N.Range.End, tok::arrow))
    Is.Arrows =
        Is.Spilled ? isDependent(N) || Any([](auto &E) { return E.Arrows > 0; })
                   : D.Early && Any([](auto &E) { return E.ArrowTemporary; });
  Is.Converted = Query.isConverted(N);
  Is.PlainValue =
      !isDependent(N) && N.Written->isPRValue() && !Any(isConvertedToValue);
  Is.Consumed = Any(
      [](const Evaluation &E) { return E.Copied || isConvertedToValue(E); });
  return Is;
}

Code Spiller::operand(const Node &N, Demand D) {
  if (N.Is == Kind::Expansion)
    return Expansions.lowerExpansion(N, D);
  OperandFacts Is = factsOf(N, D);
  OperandChoice Choice = chooseFor(Is);
  Scope &Owner = Temporaries.ownerOf(
      Temporaries.isMarkedExtended(N) ||
      anyEvaluation(N, [](const Evaluation &E) { return E.Extended; }));

  Code Value;
  switch (Choice.Begins) {
  case OperandChoice::First::Lower:
    Value = lower(N, Is.Early || Is.Spilled);
    break;
  case OperandChoice::First::Save:
    Value = {Piece::Taken, save(N, Owner)};
    break;
  case OperandChoice::First::SaveMaybeVoid:
    Value = {Piece::Taken, saveMaybeVoid(N)};
    break;
  case OperandChoice::First::SaveIfMovable:
    if (Is.Spilled && D.Ordered)
      refuse(N.Range.Begin, Immovable);
    Value = saveUnlessImmovable(N, Owner);
    break;
  case OperandChoice::First::SaveList:
    if (Slot *S = Lists.saveList(N, Owner)) {
      Value = {Piece::Taken, *S};
      break;
    }
    return lower(N, /*Early=*/true, /*SpillAll=*/true);
  case OperandChoice::First::SpillOperands:
    if ((D.Ordered && !Query.isPure(N)) ||
        (N.withoutParens().Is != Kind::Operation && N.Is != Kind::List))
      refuse(N.Range.Begin, Immovable);
    Value = lower(N, /*Early=*/true, /*SpillAll=*/true);
    break;
  }

  // CallerNames reaches only the text that is copied.
  bool NamesCaller =
      !Value.is(N.Range) && anyEvaluation(N, [](const Evaluation &E) {
        return E.Constructor &&
               llvm::any_of(argumentsOf(E.Constructor).drop_front(),
                            namesCaller);
      });
  bool HasDefaults =
      (Is.Early || Is.Spilled) && Query.hasUnwritten(N, /*InConversion=*/true);
  // Their steps must not come between the two halves of an await.
  if (HasDefaults && suspends(N) && !Value.slot() &&
      !anyEvaluation(N, [](const Evaluation &E) {
        return E.Of->Written->refersToBitField() || E.Of->Is == Kind::List ||
               (E.Of->Written->isPRValue() &&
                cannotMove(E.Of->Written->getType()));
      }))
    Value = Temporaries.saveValue(Value, N.Range.Begin);
  if (NamesCaller || HasDefaults)
    Value = Omitted.construction(N, Value, 0);
  switch (Choice.Ends) {
  case OperandChoice::Then::Nothing:
    if (Is.Early && Choice.Begins <= OperandChoice::First::Save &&
        !Query.hasUnwritten(N, /*InConversion=*/true))
      Assuming.assumeUnconverted(N, Value);
    return Value;
  case OperandChoice::Then::FollowArrows:
    return followArrows(N, Value);
  case OperandChoice::Then::Convert:
    return Converting.convert(N, Value, /*Required=*/D.Early);
  case OperandChoice::Then::SaveValue:
    return saveConsumed(N, Value, D.Ordered);
  }
  llvm_unreachable("unknown choice");
}

/// Whether a default argument of the call `E` runs code of the user's.
static bool runsDefaults(const Evaluation &E) {
  auto Runs = [](const Expr &Part) {
    const auto *Call = dyn_cast<CallExpr>(&Part);
    const auto *Made = dyn_cast<CXXConstructExpr>(&Part);
    const auto *Unary = dyn_cast<UnaryOperator>(&Part);
    const auto *Binary = dyn_cast<BinaryOperator>(&Part);
    if (!Call && !Made)
      return (Unary && Unary->isIncrementDecrementOp()) ||
             (Binary && Binary->isAssignmentOp());
    const FunctionDecl *Callee =
        Made ? Made->getConstructor() : Call->getDirectCallee();
    return !Callee || !(Callee->isTrivial() || Callee->isConstexpr() ||
                        isStandard(*Callee));
  };
  return llvm::any_of(argumentsOf(E.Of->Consumer), [&](const Expr *Each) {
    return isa<CXXDefaultArgExpr>(Each) && anyPartIs(Each, Runs);
  });
}

/// Whether GCC would find the left side of the assignment `E` too soon. It
/// makes a call on the right last, unless the left has side effects of its own.
static bool findsTargetFirst(const Evaluation &E, const ASTContext &Context) {
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E.Of->Written))
    return Call->getOperator() == OO_Equal &&
           Call->getDirectCallee()->isTrivial();
  const auto *Binary = dyn_cast<BinaryOperator>(E.Of->Written);
  return Binary && Binary->getOpcode() == BO_Assign &&
         !Binary->getLHS()->HasSideEffects(Context);
}

Replacements Spiller::operands(const Node &N, unsigned Sequenced, bool Early,
                               bool SpillAll,
                               llvm::function_ref<void(const Node &)> Before) {
  ArrayRef<Node> All = N.Operands;
  Sequenced = std::min<unsigned>(Sequenced, All.size());
  std::vector<unsigned> Order(All.size());
  std::iota(Order.begin(), Order.end(), 0);
  auto Lateness = [&](unsigned I) {
    return !Query.isBuiltInPlace(All[I]) ? 0
           : !suspends(All[I])           ? 3
           : Query.isImmovable(All[I])   ? 2
                                         : 1;
  };
  if (N.Is != Kind::Lambda || !suspends(N))
    std::stable_sort(
        Order.begin() + Sequenced, Order.end(),
        [&](unsigned A, unsigned B) { return Lateness(A) < Lateness(B); });

  // One past the positions of the last operands that do these things.
  size_t Suspending = 0, Busy = 0, Impure = 0;
  for (auto [Position, I] : llvm::enumerate(Order)) {
    if (suspends(All[I]))
      Suspending = Position + 1;
    if (Query.isBusy(N, All[I], Early))
      Busy = Position + 1;
    if (!Query.isPure(All[I]))
      Impure = Position + 1;
  }

  // The steps for default arguments come after all others.
  if (Early && Query.hasUnwritten(N)) {
    Impure = Order.size() + 1;
    if (Sequenced > (isa_and_nonnull<CallExpr>(N.Consumer) ? 1u : 0u))
      Busy = Impure;
  }

  Replacements Residuals;
  for (auto [Position, I] : llvm::enumerate(Order)) {
    const Node &Operand = All[I];
    if (Before)
      Before(Operand);
    Demand D{Early, SpillAll, I < Sequenced, Query.passesOn(N, Operand)};
    D.Spilled |= Position + 1 < (D.Ordered ? Busy : Suspending);
    // Another argument must not come between an await's two halves.
    if (Position + 1 == Suspending && !D.Ordered)
      D.Spilled |=
          (Impure > Suspending && !Query.isBuiltInPlace(Operand)) ||
          (anyEvaluation(N, runsDefaults) && !Query.isImmovable(Operand));
    // In `a[i] = co_await x`, await_resume may change `i`.
    if (Position + 1 == Suspending && I == 0 && All.size() == 2 &&
        anyEvaluation(N, [&](const Evaluation &E) {
          return findsTargetFirst(E, Context);
        }))
      D.Spilled |= !Query.isStable(All[1], /*Ordered=*/false,
                                   Temporaries.current().Range);
    bool IsPart =
        Query.isCallee(N, Operand) || (N.Is == Kind::Paren && SpillAll);
    Residuals.emplace_back(
        Operand.Range, IsPart ? lower(Operand, Early || D.Spilled, D.Spilled)
                              : operand(Operand, D));
  }
  return Residuals;
}

Code Spiller::lowerOperands(const Node &N, unsigned Sequenced, bool Early,
                            bool SpillAll) {
  Replacements Residuals = operands(N, Sequenced, Early, SpillAll);
  if (Early)
    Assuming.assumePlainCall(N, Residuals);
  if (Early && Query.hasUnwritten(N))
    if (Code More = Omitted.arguments(
            N, [](const Evaluation &E) { return E.Of->Consumer; });
        !More.empty())
      Residuals.emplace_back(TokenRange::at(N.Range.End - 1),
                             withArguments(N.Range.End - 1, More, Stream));
  return splice(N.Range, std::move(Residuals));
}

} // namespace movenext
