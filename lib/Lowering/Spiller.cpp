//===- Spiller.cpp - Takes expressions apart ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "movenext/Analysis/Objects.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

Spiller::Spiller(Subject &Lowered, TemporarySlots &Temporaries,
                 HiddenTypes &Types, Unwritten &Implicit)
    : Part(Lowered), Temporaries(Temporaries), Types(Types), Implicit(Implicit),
      Lists(Lowered, *this, Temporaries, Types),
      Converting(Lowered, *this, Temporaries, Types),
      Omitted(Lowered, *this, Temporaries, Types, Implicit),
      Expansions(Lowered, *this, Temporaries, Types),
      Suspensions(Lowered, *this, Temporaries, Types),
      News(Lowered, *this, Temporaries, Types),
      Assuming(Lowered, *this, Temporaries, Types) {}

Code asBool(const Node &N, const Code &Value) {
  if (!isDependent(N) && N.Written->getType()->isBooleanType())
    return N.Is == Kind::Comma ? form::Paren(Value) : Value;
  return form::AsBool(Value);
}

Code Spiller::lower(const Node &N, bool Early, bool SpillAll) {
  bool IsWhole = !SpillAll && !Query.needsSteps(N, Early);
  Accounts.noteEvaluated(N, SpillAll  ? Ledger::When::WithConsumer
                            : Early   ? Ledger::When::Early
                            : IsWhole ? Ledger::When::WhollyLast
                                      : Ledger::When::Last);
  if (IsWhole && Early)
    Assuming.assumeNoneConverted(N);
  if (IsWhole)
    return N.Range;
  if ((N.Is == Kind::Comma || N.Is == Kind::Logical) && Query.isOverloaded(N)) {
    if (N.Is == Kind::Logical && anyEvaluation(N, [](const Evaluation &E) {
          return E.Of->Is == Kind::Logical;
        }))
      refuse(N.Operands[0].Range.End,
             "this operator is overloaded in only some instantiations, so only "
             "some would skip its right side; await into a variable first");
    return lowerOperands(N, 1, Early, SpillAll);
  }

  switch (N.Is) {
  case Kind::Leaf:
    if (suspends(N))
      refuse(N.Range.Begin, "cannot suspend inside this kind of expression; "
                            "await into a variable first");
    return N.Range;
  case Kind::Paren:
  case Kind::Member:
  case Kind::Operation:
  case Kind::List:
    return lowerOperation(N, Early, SpillAll);
  case Kind::Comma:
    return lowerComma(N, Early);
  case Kind::Logical:
    return lowerLogical(N, Early);
  case Kind::Conditional:
    return lowerConditional(N, Early);
  case Kind::Elvis:
    return lowerElvis(N, Early);
  case Kind::Await:
  case Kind::Yield:
    return Suspensions.lower(N);
  case Kind::New:
    return News.lower(N, Early);
  case Kind::Lambda:
    return lowerLambda(N, Early);
  case Kind::Expansion:
    return Expansions.lowerExpansion(N, {Early});
  case Kind::Fold:
    return Expansions.lowerFold(N, Early, /*Discarded=*/false);
  case Kind::Block:
    return lowerBlock(N);
  }
  llvm_unreachable("unknown kind of node");
}

Code Spiller::lowerOperation(const Node &N, bool Early, bool SpillAll) {
  if (Lists.needsArray(N, Early))
    return Lists.lowerArray(N, /*Deduced=*/false);
  if (Early && Query.hasUnwritten(N)) {
    if (std::optional<Code> Compared = Omitted.comparison(N))
      return *Compared;
    // Default member initialisers are written out member by member.
    if (!Query.isImmovable(N))
      if (Slot *Built = Lists.saveInParts(
              N, N.Range.Begin, Temporaries.current(), Slot::Role::Temporary))
        return {Piece::Taken, *Built};
  }
  // In a pattern, only the instantiations show that parentheses make an
  // aggregate.
  unsigned Sequenced = N.Sequenced;
  for (const Evaluation &E : evaluationsOf(N))
    if (isa_and_nonnull<CXXParenListInitExpr>(E.Of->Consumer))
      Sequenced = N.Operands.size();
  return lowerOperands(N, Sequenced, Early, SpillAll);
}

/// Whether `N` is an await whose result may be dropped in silence.
static bool isQuietAwait(const Node &N, const Traits &Query) {
  return (N.Is == Kind::Await || N.Is == Kind::Yield) &&
         !Query.anyEvaluation(N, [](const Evaluation &E) {
           const auto *Call =
               dyn_cast<CallExpr>(cast<CoroutineSuspendExpr>(E.Of->Written)
                                      ->getResumeExpr()
                                      ->IgnoreImplicit());
           return !Call || !Call->getDirectCallee() ||
                  Call->getType().isVolatileQualified() ||
                  Call->hasUnusedResultAttr(
                      Call->getDirectCallee()->getASTContext());
         });
}

/// `Value` as a statement that no compiler warns about.
static step::Evaluate discarded(const Node &N, const Code &Value,
                                const Traits &Query) {
  const auto *Binary = dyn_cast<BinaryOperator>(N.withoutParens().Written);
  bool Quiet = (Binary && Binary->isAssignmentOp()) ||
               (N.Is == Kind::Operation && isa<CallExpr>(N.Written)) ||
               (!isDependent(N) && N.Written->getType()->isVoidType()) ||
               isQuietAwait(N.withoutParens(), Query);
  return {Quiet ? Value : form::AsVoid(Value)};
}

void Spiller::discard(const Node &N) {
  const Node &Bare = N.withoutParens();
  if (Bare.Is == Kind::Comma && !Query.isOverloaded(Bare)) {
    Accounts.noteEvaluated(Bare, Ledger::When::Early);
    discard(Bare.Operands[0]);
    return discard(Bare.Operands[1]);
  }
  if (Bare.Is == Kind::Fold && Query.needsSteps(Bare, /*Early=*/true)) {
    if (Code Rest = Expansions.lowerFold(Bare, true, /*Discarded=*/true);
        !Rest.empty())
      Temporaries.saveMaybeVoid(Rest, N.Range.Begin);
    Accounts.keep(Bare, Temporary::Role::Result);
    return;
  }
  if (!Query.leavesObject(N))
    Build.add(discarded(N, lower(N, /*Early=*/true), Query));
  else if (isDependent(N))
    saveMaybeVoid(N);
  else
    save(N, Temporaries.current());
}

void Spiller::lowerExpressionStatement(const Expr *E) {
  const Node &N = tree(E);
  Temporaries.fullExpression(N.Range, [&] {
    const Node &Bare = N.withoutParens();
    if (Lists.skipsMember(Bare))
      return static_cast<void>(save(N, Temporaries.current()));
    for (const Node *Each = &N; Each != &Bare; Each = Each->Operands.data())
      Accounts.noteEvaluated(*Each, Ledger::When::Last);
    Code Rest = Bare.Is == Kind::Fold && suspends(Bare)
                    ? Expansions.lowerFold(Bare, false, /*Discarded=*/true)
                    : lower(N, /*Early=*/false);
    bool DoesNothing =
        Rest.empty() || (Rest.begin()->Node && Rest.begin() + 1 == Rest.end() &&
                         Rest.begin()->Node->Is == Form::VoidValue);
    if (!DoesNothing)
      Build.add(discarded(N, Rest, Query));
  });
}

/// `T(a, b)` or `T{a, b}`, where `T` is the expression's type as written.
static bool namesItsType(const Node &N) {
  if (isDependent(N) || N.Is != Kind::Operation || N.Brackets.empty() ||
      !N.Written->getType()->isRecordType())
    return false;
  const auto *Object = dyn_cast<CXXTemporaryObjectExpr>(N.Written);
  const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(N.Written);
  const TypeSourceInfo *Written = Object ? Object->getTypeSourceInfo()
                                  : Cast ? Cast->getTypeInfoAsWritten()
                                         : nullptr;
  return Written && !Written->getType()->getContainedDeducedType();
}

/// `A{a, b}`, where `A` is an array.
static bool makesArray(const Evaluation &E) {
  return E.Of->Is == Kind::Operation && !E.Of->Brackets.empty() &&
         E.Of->Written->isPRValue() && E.Of->Written->getType()->isArrayType();
}

/// `&f`, which has a type only because of what it initialises.
static bool picksOverload(const Evaluation &E) {
  const auto *Address = dyn_cast<UnaryOperator>(E.Of->Written->IgnoreParens());
  const auto *Name =
      Address ? dyn_cast<DeclRefExpr>(Address->getSubExpr()->IgnoreParens())
              : nullptr;
  const auto *Function =
      Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  return Function &&
         (Name->hadMultipleCandidates() || Function->getPrimaryTemplate());
}

bool Spiller::isObjectBlock(const Node &N) const {
  return N.Is == Kind::Block && !evaluationsOf(N).empty() &&
         !anyEvaluation(N, [](const Evaluation &E) {
           return !E.Of->Written->getType()->isRecordType();
         });
}

/// Null if the statement expression `N` has no value.
Slot *Spiller::saveBlock(const Node &N, Scope &Owner, Slot::Role Is) {
  Slot *Value = nullptr;
  LowerBlock(N, [&](const Code &Last) {
    Value =
        &Temporaries.saveAs(form::Decayed(form::TypeAndCategory(Last)),
                            isDependent(N) ? QualType() : N.Written->getType(),
                            Last, N.Range.End - 2, Owner, Is);
  });
  return Value;
}

/// Whether the value of `N` would initialise an object, in a way that shows if
/// it comes from a slot.
static bool mustStayInPlace(const Node &N, const Traits &Query,
                            const Tokens &Stream) {
  const Node *Consumer = Query.consumerOf(N.Range);
  if (Consumer && Consumer->Is == Kind::Comma &&
      &N == Consumer->Operands.data())
    return false;
  if (Consumer && (Consumer->Is == Kind::Paren || Consumer->Is == Kind::Comma))
    return mustStayInPlace(*Consumer, Query, Stream);
  bool IsDiscarded = Consumer
                         ? isa<CastExpr>(Consumer->Written) &&
                               Consumer->Written->getType()->isVoidType()
                         : !Stream[N.Range.Begin - 1].isOneOf(
                               tok::equal, tok::kw_co_return, tok::kw_return);
  return !IsDiscarded && Query.isImmovable(N);
}

Code Spiller::lowerBlock(const Node &N) {
  if (mustStayInPlace(N, Query, Stream))
    refuse(N.Range.Begin,
           "the value of this statement expression would have to be moved; "
           "give it a variable of its own");
  Slot *Value = saveBlock(N, Temporaries.current(), Slot::Role::Temporary);
  return Value ? Code(Piece::Taken, *Value) : form::VoidValue();
}

// No array can be initialised from another, so its slot takes the braces.
Slot &Spiller::saveArray(const Node &N, Scope &Owner, Slot::Role Is) {
  Accounts.noteEvaluated(N, Ledger::When::Early);
  Replacements Elements = operands(N, N.Operands.size(), /*Early=*/true);
  return Temporaries.saveAs(
      form::Decltype(splice(N.Range, Elements)),
      isDependent(N) ? QualType() : N.Written->getType(),
      form::Braces(splice(N.Brackets, Elements).withoutBrackets(N.Brackets)),
      N.Range.Begin, Owner, Is);
}

Slot &Spiller::save(const Node &N, Scope &Owner, Slot::Role Is) {
  unsigned Token = N.Range.Begin;
  Accounts.keep(N, Temporary::Role::Result);
  if (isObjectBlock(N.withoutParens()) && !Build.element())
    return *saveBlock(N.withoutParens(), Owner, Is);
  if (Slot *Built = Lists.saveInParts(N.withoutParens(), Token, Owner, Is))
    return *Built;
  ArrayRef<Evaluation> All = evaluationsOf(N.withoutParens());
  if (llvm::any_of(All, makesArray) && !N.withoutParens().Brackets.empty())
    return saveArray(N.withoutParens(), Owner, Is);

  Code Value = lower(N, /*Early=*/true);
  if (N.Is == Kind::Comma)
    Value = form::Paren(Value);
  else if (N.Is == Kind::Paren && N.Operands[0].Is != Kind::Comma)
    Value = Value.withoutBrackets(N.Range);
  if (llvm::any_of(All, picksOverload)) {
    std::optional<Code> Type = Types.parameterType(N);
    if (!Type || anyEvaluation(N, [](auto &E) { return !E.Temporary; }))
      Type = Types.commonType(
          All, [](const Evaluation &E) { return E.Of->Written->getType(); });
    if (Type)
      return Temporaries.saveAs(form::Bare(*Type), {}, Value, Token, Owner, Is);
  }

  if (namesItsType(N) && !fillsTextArray(N)) {
    Slot &S = Temporaries.newSlot(Is, Token, Owner);
    S.Type = TokenRange{Token, N.Brackets.Begin};
    describe(S, N.Written->getType());
    Build.construct(S, {Initializer::Style::Typed, Value}, Owner,
                    N.Written->getType().isDestructedType());
    return S;
  }
  // From its slot, the value of a statement expression is an xvalue.
  if (isDependent(N) && hasBlock(N) && !All.empty() &&
      llvm::all_of(All, [](auto &E) { return E.Of->Written->isPRValue(); }))
    return Temporaries.saveAs(form::Referent(form::TypeAndCategory(Value)), {},
                              Value, Token, Owner, Is);
  if (isDependent(N))
    for (const Evaluation &E : evaluationsOf(N))
      Temporaries.requireElision(E.Of->Written, Token);
  return Temporaries.save(Value, isDependent(N) ? nullptr : N.Written, Token,
                          Owner, Is);
}

Slot &Spiller::saveMaybeVoid(const Node &N) {
  Accounts.keep(N, Temporary::Role::Result);
  return Temporaries.saveMaybeVoid(lower(N, /*Early=*/true), N.Range.Begin);
}

Code Spiller::saveCondition(const Node &N) {
  return Temporaries.saveFlag(asBool(N, operand(N, {/*Early=*/true})),
                              N.Range.Begin);
}

// a(), co_await b()  =>  a(); ...suspend... m.awaiter_1->await_resume()
Code Spiller::lowerComma(const Node &N, bool Early) {
  const Node &Left = N.Operands[0], &Right = N.Operands[1];
  if (!Early && !suspends(Right))
    return splice(N.Range, {{Left.Range, form::AsVoid(lower(Left, false))},
                            {Right.Range, lower(Right, false)}});
  discard(Left);
  return operand(Right, Demand::passedOn(Early));
}

// a() && co_await b()
//
//   m.condition_1 = a();
//   if (m.condition_1) { ...suspend... }
//   m.condition_1 && m.awaiter_1->await_resume()
Code Spiller::lowerLogical(const Node &N, bool Early) {
  const Node &Left = N.Operands[0], &Right = N.Operands[1];
  if (!Query.isBusy(N, Right, Early))
    return lowerOperands(N, 1, Early);
  Code Flag = saveCondition(Left);
  Code Rest;
  auto Evaluate = [&] { Rest = operand(Right, Demand::passedOn(Early)); };
  auto Skip = [] {};
  if (Stream.is(Left.Range.End, tok::ampamp))
    Build.branch(Flag, Evaluate, Skip);
  else
    Build.branch(Flag, Skip, Evaluate);
  return splice(N.Range, {{Left.Range, Flag}, {Right.Range, Rest}});
}

// The condition is tested again in the residual, so a prvalue is not moved.
Code Spiller::lowerConditional(const Node &N, bool Early) {
  const Node &Test = N.Operands[0], &Yes = N.Operands[1], &No = N.Operands[2];
  if (!Query.isBusy(N, Yes, Early) && !Query.isBusy(N, No, Early))
    return lowerOperands(N, 1, Early);
  Code Flag = saveCondition(Test);
  Code First, Second;
  auto Arm = [&](const Node &Each) {
    Code Value = operand(Each, Demand::passedOn(Early));
    // From its slot, a statement expression would make the whole an xvalue.
    bool IsScalarBlock = Each.withoutParens().Is == Kind::Block &&
                         !isDependent(Each) &&
                         Each.Written->getType()->isScalarType();
    return IsScalarBlock && !Value.is(Each.Range)
               ? form::Cast(form::Bare(form::Decltype(Value)), Value)
               : Value;
  };
  Build.branch(Flag, [&] { First = Arm(Yes); }, [&] { Second = Arm(No); });
  return splice(N.Range,
                {{Test.Range, Flag}, {Yes.Range, First}, {No.Range, Second}});
}

Code Spiller::lowerElvis(const Node &N, bool Early) {
  const Node &Test = N.Operands[0], &No = N.Operands[1];
  if (!Query.isBusy(N, No, Early))
    return lowerOperands(N, 1, Early);
  Slot &First = save(Test, Temporaries.current());
  Code Flag = Temporaries.saveFlag(form::AsBool(Code(Piece::Value, First)),
                                   Test.Range.Begin);
  Code Second;
  Build.branch(
      Flag, [] {}, [&] { Second = operand(No, Demand::passedOn(Early)); });
  return form::Choice(Flag, Code(Piece::Taken, First), Second);
}

} // namespace movenext
