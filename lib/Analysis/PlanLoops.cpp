//===- PlanLoops.cpp - Loops ----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop keeps its header unless that suspends or declares a variable:
///
///     for (int i = 0; co_await more(); i = co_await next()) body
///
///     { i = 0;
///       for (;;) {
///         ...suspend... if (!(m.awaiter_1->await_resume())) break;
///         { body, with `goto next_1` for `continue` }
///       next_1:
///         ...suspend... i = m.awaiter_2->await_resume();
///     } }
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

void Planner::breakUnless(const Code &Condition) {
  Build.statement(Condition.isSlot()
                      ? "if (!" + Condition + ") break;"
                      : "if (!static_cast<bool>(" + Condition + ")) break;");
}

/// For a loop that has steps between its body and its next round.
void Planner::planBodyThenContinue(const Stmt &Loop, const Stmt *Body) {
  Build.compound({{{}, scopeOf(Body)}});
  std::string Label;
  for (auto [Token, Target] : Found.Continues)
    if (Target == &Loop) {
      if (Label.empty())
        Label = Result.Identifiers.numbered("next");
      rewrite(TokenRange::at(Token), "goto " + Label);
    }
  if (!Label.empty())
    Build.add({Step::Kind::Label, {}, Label + ":"});
}

/// Plans a while-loop, or a for-loop without its initialiser.
void Planner::planLoop(const Stmt &Loop, const Expr *Condition,
                       const VarDecl *Variable, const Expr *Increment,
                       const Stmt *Body) {
  TokenRange Test = Variable    ? Stream.of(Variable->getSourceRange())
                    : Condition ? tree(Condition).Range
                                : TokenRange();
  TokenRange Next = Increment ? tree(Increment).Range : TokenRange();
  bool TestMoves = Variable || Found.suspendsIn(Test);
  bool NextMoves = Increment && (Variable || Found.suspendsIn(Next));

  Code Head = "for (;;)";
  if (isa<WhileStmt>(Loop) && !TestMoves)
    Head = "while (" + Code(Test) + ")";
  else if (isa<ForStmt>(Loop))
    Head = "for (;" + (TestMoves || Test.empty() ? Code() : " " + Code(Test)) +
           ";" + (NextMoves || Next.empty() ? Code() : " " + Code(Next)) + ")";

  TokenRange Round = {Test.empty() ? Stream.ofStatement(Body).Begin
                                   : Test.Begin,
                      Stream.ofStatement(Body).End};
  Steps Inner = Build.collect([&] {
    planInScope(Round, false, [&](Region &Scope) {
      if (TestMoves)
        breakUnless(planCondition(Condition, Variable, Scope));
      if (!NextMoves)
        return planScope(Body);
      planBodyThenContinue(Loop, Body);
      planExpressionStatement(Increment);
    });
  });
  Build.compound({{Head, std::move(Inner)}});
}

void Planner::planFor(const ForStmt &For) {
  TokenRange Range = Stream.ofStatement(&For);
  echo({Range.Begin, Stream.at(For.getRParenLoc()) + 1});
  planInScope(Range, isa_and_nonnull<DeclStmt>(For.getInit()),
              [&](Region &Scope) {
                if (For.getInit())
                  planStatement(For.getInit(), Scope);
                planLoop(For, For.getCond(), For.getConditionVariable(),
                         For.getInc(), For.getBody());
              });
}

void Planner::planDo(const DoStmt &Do) {
  TokenRange Test = tree(Do.getCond()).Range;
  if (!Found.suspendsIn(Test))
    return Build.compound({{"do", scopeOf(Do.getBody())}},
                          " while (" + Code(Test) + ");");
  Steps Inner = Build.collect([&] {
    planBodyThenContinue(Do, Do.getBody());
    echo({Stream.at(Do.getWhileLoc()), Stream.ofStatement(&Do).End});
    planInScope(Test, false, [&](Region &Scope) {
      breakUnless(planCondition(Do.getCond(), nullptr, Scope));
    });
  });
  Build.compound({{"for (;;)", std::move(Inner)}});
}

/// Gives the range as an lvalue that lasts for the loop.
Code Planner::planRange(const CXXForRangeStmt &For, Region &Scope) {
  const Node &N = tree(For.getRangeInit());
  Code Range = N.Range;
  if (isa<DeclRefExpr>(N.Written) && N.Written->isLValue())
    return Range;
  fullExpression(N.Range, [&] {
    llvm::SaveAndRestore Extending(Declaring, &Scope);
    markExtended(N);
    Range = {Piece::Value, N.Is == Node::Kind::List
                               ? save(lowerArray(N, /*Deduced=*/true), nullptr,
                                      N.Range.Begin, Scope)
                               : save(N, Scope)};
  });
  return Range;
}

/// `Declaration` is null in a template.
Slot &Planner::planIterator(const DeclStmt *Declaration, const Code &Range,
                            StringRef Which, unsigned Token, Region &Scope) {
  const auto *Variable =
      Declaration ? cast<VarDecl>(Declaration->getSingleDecl()) : nullptr;
  bool IsMember = Variable && isa<CXXMemberCallExpr>(
                                  parse(Variable->getInit(), Stream).Written);
  Code Value = IsMember ? Range + "." + Which + "()"
                        : "mnx::range_" + Code(Which) + "(" + Range + ")";
  Slot &S = Build.slot(
      Slot::Role::Control,
      Result.Identifiers.numbered(Which == "end" ? Which : "iterator"), Token);
  Build.own(S, Scope);
  QualType T = Variable ? Variable->getType() : Context.DependentTy;
  S.Type =
      Spell.portableType(T).value_or("std::decay_t<decltype(" + Value + ")>");
  describe(S, T);
  Build.fill(S,
             "::new (" + Code(Piece::Place, S) + ") " + typeOf(S) + "(" +
                 Value + ")",
             Scope, !Variable || T.isDestructedType());
  return S;
}

// The expansion in [stmt.ranged], with the three hidden variables in slots.
void Planner::planRangeFor(const CXXForRangeStmt &For) {
  TokenRange Range = Stream.ofStatement(&For);
  unsigned Colon = Stream.at(For.getColonLoc());
  Build.add(
      {Step::Kind::Echo, {Range.Begin, Stream.at(For.getRParenLoc()) + 1}});
  planInScope(Range, true, [&](Region &Scope) {
    unsigned Begin = Stream.at(For.getForLoc()) + 2;
    if (For.getInit()) {
      planStatement(For.getInit(), Scope);
      Begin = Stream.ofStatement(For.getInit()).End;
    }
    Code Whole = planRange(For, Scope);
    Code Position(Piece::Value, planIterator(For.getBeginStmt(), Whole, "begin",
                                             Colon, Scope));
    Code End(Piece::Value,
             planIterator(For.getEndStmt(), Whole, "end", Colon, Scope));

    Steps Inner = Build.collect([&] {
      // The range's own suspensions are none of the variable's business.
      planInScope(Stream.ofStatement(For.getBody()), false, [&](Region &Round) {
        planVariable(declarator(*For.getLoopVariable(), Begin, Stream), Round,
                     "*" + Position);
        planInside(For.getBody(), Round);
      });
    });
    Build.compound(
        {{"for (; " + Position + " != " + End + "; ++" + Position + ")",
          std::move(Inner)}});
  });
}

} // namespace movenext
