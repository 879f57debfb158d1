//===- PlanExpressions.cpp - Operators that choose what runs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

const Node &Planner::tree(const Expr *E) {
  const Node &Root = Trees.emplace_back(parse(E, Stream));
  for (SmallVector<const Node *> Open = {&Root}; !Open.empty();) {
    const Node *Parent = Open.pop_back_val();
    spellOutThis(*Parent);
    for (const Node &Operand : Parent->Operands) {
      Parents[Operand.Range] = Parent;
      Open.push_back(&Operand);
    }
  }
  return Root;
}

/// Adds the steps for `N`, and gives its residual.
Code Planner::lower(const Node &N, bool Kept, bool CloseAll) {
  if (!CloseAll && !needsSteps(N, Kept))
    return N.Range;
  if ((N.Is == Kind::Comma || N.Is == Kind::Logical) && isOverloaded(N)) {
    if (N.Is == Kind::Logical &&
        anyUse(N, [](const Use &U) { return U.Of->Is == Kind::Logical; }))
      refuse(N.Operands[0].Range.End,
             "this operator is overloaded in only some instantiations, so only "
             "some would skip its right side; await into a variable first");
    return lowerOperands(N, 1, Kept, CloseAll);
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
    return lowerOperation(N, Kept, CloseAll);
  case Kind::Comma:
    return lowerComma(N, Kept);
  case Kind::Logical:
    return lowerLogical(N, Kept);
  case Kind::Conditional:
    return lowerConditional(N, Kept);
  case Kind::Elvis:
    return lowerElvis(N, Kept);
  case Kind::Await:
  case Kind::Yield:
    return lowerAwait(N);
  case Kind::New:
    return lowerNew(N, Kept);
  case Kind::Lambda:
    return lowerLambda(N, Kept);
  case Kind::Expansion:
    return lowerExpansion(N, {Kept});
  case Kind::Fold:
    return lowerFold(N, Kept, /*Discarded=*/false);
  case Kind::Block:
    return lowerBlock(N);
  }
  llvm_unreachable("unknown kind of node");
}

Code Planner::lowerOperation(const Node &N, bool Kept, bool CloseAll) {
  if (needsArray(N, Kept))
    return lowerArray(N, /*Deduced=*/false);
  // In a pattern, only the instances show that parentheses make an aggregate.
  unsigned Sequenced = N.Sequenced;
  for (const Use &U : Instances.usesOf(N))
    if (isa_and_nonnull<CXXParenListInitExpr>(U.Of->Consumer))
      Sequenced = N.Operands.size();
  return lowerOperands(N, Sequenced, Kept, CloseAll);
}

/// `Value` as a statement that no compiler warns about.
static Code discarded(const Node &N, const Code &Value) {
  const auto *Binary = dyn_cast<BinaryOperator>(N.withoutParens().Written);
  bool Quiet = (Binary && Binary->isAssignmentOp()) ||
               (N.Is == Kind::Operation && isa<CallExpr>(N.Written)) ||
               (!isDependent(N) && N.Written->getType()->isVoidType());
  return Quiet ? Value + ";" : "static_cast<void>(" + Value + ");";
}

/// Evaluates all of `N` in steps, for its effects.
void Planner::discard(const Node &N) {
  const Node &Bare = N.withoutParens();
  if (Bare.Is == Kind::Comma && !isOverloaded(Bare)) {
    discard(Bare.Operands[0]);
    return discard(Bare.Operands[1]);
  }
  if (Bare.Is == Kind::Fold && needsSteps(Bare, /*Kept=*/true)) {
    if (Code Rest = lowerFold(Bare, true, /*Discarded=*/true); !Rest.empty())
      hold(Rest, N.Range.Begin);
    return;
  }
  if (!leavesObject(N))
    Build.statement(discarded(N, lower(N, /*Kept=*/true)));
  else if (isDependent(N))
    hold(lower(N, /*Kept=*/true), N.Range.Begin);
  else
    save(N, *Temporaries);
}

void Planner::planExpressionStatement(const Expr *E) {
  const Node &N = tree(E);
  fullExpression(N.Range, [&] {
    const Node &Bare = N.withoutParens();
    Code Rest = Bare.Is == Kind::Fold && suspends(Bare)
                    ? lowerFold(Bare, /*Kept=*/false, /*Discarded=*/true)
                    : lower(N, /*Kept=*/false);
    if (!Rest.empty())
      Build.statement(discarded(N, Rest));
  });
}

// a(), co_await b()  =>  a(); ...suspend... m.awaiter_1->await_resume()
Code Planner::lowerComma(const Node &N, bool Kept) {
  const Node &Left = N.Operands[0], &Right = N.Operands[1];
  if (!Kept && !suspends(Right))
    return splice(N.Range, {{Left.Range,
                             "static_cast<void>(" + lower(Left, false) + ")"}});
  discard(Left);
  return operand(Right, {Kept, false, false, /*PassedOn=*/true});
}

// a() && co_await b()
//
//   m.condition_1 = a();
//   if (m.condition_1) { ...suspend... }
//   m.condition_1 && m.awaiter_1->await_resume()
Code Planner::lowerLogical(const Node &N, bool Kept) {
  const Node &Left = N.Operands[0], &Right = N.Operands[1];
  if (!isBusy(N, Right, Kept))
    return lowerOperands(N, 1, Kept, false);
  Code Flag = saveCondition(Left);
  Code Rest;
  auto Evaluate = [&] { Rest = operand(Right, {Kept, false, false, true}); };
  auto Skip = [] {};
  if (Stream.is(Left.Range.End, tok::ampamp))
    Build.branch(Flag, Evaluate, Skip);
  else
    Build.branch(Flag, Skip, Evaluate);
  return splice(N.Range, {{Left.Range, Flag}, {Right.Range, Rest}});
}

Code Planner::saveCondition(const Node &N) {
  return saveFlag(asBool(N, operand(N, {/*Kept=*/true})), N.Range.Begin);
}

// The condition is tested again in the residual, so a prvalue is not moved.
Code Planner::lowerConditional(const Node &N, bool Kept) {
  const Node &Test = N.Operands[0], &Yes = N.Operands[1], &No = N.Operands[2];
  if (!isBusy(N, Yes, Kept) && !isBusy(N, No, Kept))
    return lowerOperands(N, 1, Kept, false);
  Code Flag = saveCondition(Test);
  Code First, Second;
  Demand Arm{Kept, false, false, /*PassedOn=*/true};
  Build.branch(
      Flag, [&] { First = operand(Yes, Arm); },
      [&] { Second = operand(No, Arm); });
  return splice(N.Range,
                {{Test.Range, Flag}, {Yes.Range, First}, {No.Range, Second}});
}

Code Planner::lowerElvis(const Node &N, bool Kept) {
  const Node &Test = N.Operands[0], &No = N.Operands[1];
  if (!isBusy(N, No, Kept))
    return lowerOperands(N, 1, Kept, false);
  Slot &First = save(Test, *Temporaries);
  Code Flag = saveFlag("static_cast<bool>(" + Code(Piece::Value, First) + ")",
                       Test.Range.Begin);
  Code Second;
  Build.branch(
      Flag, [] {}, [&] { Second = operand(No, {Kept, false, false, true}); });
  return Flag + " ? " + Code(Piece::Taken, First) + " : " + Second;
}

Code Planner::lowerLambda(const Node &N, bool Kept) {
  Closures.at(N.Range.Begin)->Text = lowerOperands(N, 0, Kept, false);
  return N.Range;
}

// ({ auto r = co_await f(); if (!r) co_return r; *r; })
//
//   { ...; ::new (m.temp_1) T(*r); }
//   m.temp_1.take()
Code Planner::lowerBlock(const Node &N) {
  if (Build.inElement()) {
    refuse(N.Range.Begin, "cannot suspend in a pack expansion that holds a "
                          "statement expression; move it into a function");
    return N.Range;
  }
  const CompoundStmt *Body = cast<StmtExpr>(N.Written)->getSubStmt();
  SmallVector<const Stmt *> List(Body->body());
  const auto *Last = List.empty() ? nullptr : dyn_cast<Expr>(List.back());
  auto IsVoid = [](const Use &U) {
    return U.Of->Written->getType()->isVoidType();
  };
  if (Last && (Last->getType()->isVoidType() || anyUse(N, IsVoid)))
    Last = nullptr;
  if (Last)
    List.pop_back();

  Code Value = "void()";
  Region &Owner = *Temporaries;
  llvm::SaveAndRestore NoVariable(Declaring, static_cast<Region *>(nullptr));
  // Even with no suspension inside, the result's type may mention the locals.
  llvm::SaveAndRestore Named(LocalsAreNeededUntil, N.Range.End);
  Build.unconditionally([&] {
    planInScope(Stream.of(Body), true, [&](Region &Scope) {
      planStatements(List, Scope);
      if (!Last)
        return;
      const Node &Final = tree(Last);
      fullExpression(Final.Range, [&] {
        Code Rest = lower(Final, /*Kept=*/false);
        Build.conditionallyAgain([&] {
          Value = {Piece::Taken,
                   saveAs("std::decay_t<decltype((" + Rest + "))>",
                          isDependent(N) ? QualType() : N.Written->getType(),
                          Rest, Final.Range.Begin, Owner)};
        });
      });
    });
  });
  return Value;
}

} // namespace movenext
