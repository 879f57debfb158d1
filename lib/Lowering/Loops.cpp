//===- Loops.cpp - Restructures loops -------------------------------------===//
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

#include "Statements.h"
#include "movenext/Frontend/Values.h"
#include "movenext/Walk/Walk.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace movenext {

void Loops::breakUnless(const Code &Condition, const Expr *Test) {
  bool IsBool = Test && !Test->isTypeDependent() &&
                tree(Test).Written->getType()->isBooleanType();
  bool IsOneTerm =
      IsBool &&
      llvm::is_contained({Node::Kind::Await, Node::Kind::Paren}, tree(Test).Is);
  Build.add(step::BreakUnless{Condition.slot() || IsOneTerm ? Condition
                              : IsBool ? form::Paren(Condition)
                                       : form::AsBool(Condition)});
}

/// For a loop that has steps between its body and its next round.
void Loops::lowerBodyThenContinue(const Stmt &Loop, const Stmt *Body) {
  // Its own scope must end before the steps that follow it.
  Inner.addScoped(Inner.scopeOf(Body));
  std::string Label;
  for (auto [Token, Target] : Found.Continues)
    if (Target == &Loop) {
      if (Label.empty())
        Label = Result.Identifiers.numbered("next");
      rewrite(TokenRange::at(Token), form::Goto(Label));
    }
  if (!Label.empty())
    Build.add(step::Label{{}, Label});
}

/// Lowers a while-loop, or a for-loop without its initialiser.
void Loops::lowerLoop(const Stmt &Loop, const Expr *Condition,
                      const VarDecl *Variable, const Expr *Increment,
                      const Stmt *Body) {
  TokenRange Test = Variable    ? Stream.of(Variable->getSourceRange())
                    : Condition ? tree(Condition).Range
                                : TokenRange();
  TokenRange Next = Increment ? tree(Increment).Range : TokenRange();
  bool TestMoves = Variable || Found.suspendsIn(Test);
  bool NextMoves = Increment && (Variable || Found.suspendsIn(Next));

  TokenRange Round = {Test.empty() ? Stream.ofStatement(Body).Begin
                                   : Test.Begin,
                      Stream.ofStatement(Body).End};
  Steps Each = Build.collect([&] {
    Inner.inScope(Round, false, [&](Scope &In) {
      if (TestMoves)
        breakUnless(Inner.lowerCondition(Condition, Variable, In), Condition);
      if (!NextMoves)
        return Build.append(Inner.scopeOf(Body));
      lowerBodyThenContinue(Loop, Body);
      Spill.lowerExpressionStatement(Increment);
    });
  });
  if (isa<WhileStmt>(Loop) && !TestMoves)
    Build.nest(step::While{Test}, std::move(Each));
  else
    Build.nest(step::For{TestMoves ? Code() : Test, NextMoves ? Code() : Next},
               std::move(Each));
}

void Loops::lower(const WhileStmt &While) {
  Inner.echo(
      {Stream.ofStatement(&While).Begin, Stream.at(While.getRParenLoc()) + 1});
  lowerLoop(While, While.getCond(), While.getConditionVariable(), nullptr,
            While.getBody());
}

void Loops::lower(const ForStmt &For) {
  TokenRange Range = Stream.ofStatement(&For);
  Inner.echo({Range.Begin, Stream.at(For.getRParenLoc()) + 1});
  Inner.inScope(Range, isa_and_nonnull<DeclStmt>(For.getInit()),
                [&](Scope &In) {
                  if (For.getInit())
                    Inner.lower(For.getInit(), In);
                  lowerLoop(For, For.getCond(), For.getConditionVariable(),
                            For.getInc(), For.getBody());
                });
}

void Loops::lower(const DoStmt &Do) {
  TokenRange Test = tree(Do.getCond()).Range;
  if (!Found.suspendsIn(Test))
    return Build.nest(step::Do{Test}, Inner.scopeOf(Do.getBody()));
  Steps Each = Build.collect([&] {
    lowerBodyThenContinue(Do, Do.getBody());
    Inner.echo({Stream.at(Do.getWhileLoc()), Stream.ofStatement(&Do).End});
    Inner.inScope(Test, false, [&](Scope &In) {
      breakUnless(Inner.lowerCondition(Do.getCond(), nullptr, In),
                  Do.getCond());
    });
  });
  Build.nest(step::For{}, std::move(Each));
}

/// Since C++23 all the temporaries of a range last for the loop. Not every
/// compiler does that, so the parse has the last word.
bool Loops::extendsAll(const Node &Range) const {
  bool All = true, Several = false;
  for (SmallVector<const Node *> Open = {&Range}; !Open.empty();) {
    const Node &N = *Open.pop_back_val();
    for (const Evaluation &E : evaluationsOf(N))
      for (const Temporary &Each : Known.temporariesOf(*E.Of)) {
        All &= Each.isExtended();
        Several |= &N != &Range || Each.Is == Temporary::Role::Unwritten;
      }
    llvm::append_range(Open, llvm::make_pointer_range(N.Operands));
  }
  return Context.getLangOpts().CPlusPlus23 && All && Several;
}

/// `item_it`, for the loop's variable `item`.
std::string Loops::nameAfterVariable(const CXXForRangeStmt &For,
                                     StringRef Ending) {
  const VarDecl *Variable = For.getLoopVariable();
  StringRef Stem =
      Variable->getIdentifier() ? Variable->getName().trim('_') : "";
  return Result.Identifiers.fresh(
      ((Stem.empty() || isDigit(Stem[0]) ? "item" : Stem) + "_" + Ending)
          .str());
}

/// Gives the range as an lvalue that lasts for the loop.
Code Loops::lowerRange(const CXXForRangeStmt &For, Scope &In) {
  const Node &N = tree(For.getRangeInit());
  if (isa<DeclRefExpr>(N.Written) && N.Written->isLValue())
    return N.Range;
  Slot *Range = nullptr;
  auto Save = [&] {
    Temporaries.markExtended(N);
    Accounts.keep(N, Temporary::Role::Result);
    Range = N.Is == Node::Kind::List
                ? &Temporaries.save(Spill.Lists.lowerArray(N, /*Deduced=*/true),
                                    nullptr, N.Range.Begin, In)
                : &Spill.save(N, In);
  };
  Accounts.noteHoisted(N.Range.Begin);
  Temporaries.extendingInto(&In, [&] {
    if (extendsAll(N))
      Temporaries.within(In, Save);
    else
      Temporaries.fullExpression(N.Range, Save);
  });
  Range->Name = nameAfterVariable(For, "range");
  return {Piece::Value, *Range};
}

/// Whether a value's loop may be over a sequence, and can name that again in
/// place of keeping an iterator.
bool Loops::namesRangeAgain(const CXXForRangeStmt &For) {
  const Node &Range = tree(For.getRangeInit());
  StringRef Name = Stream.word(Range.Range.Begin);
  bool MayBeHidden =
      isa<DeclRefExpr>(Range.Written) &&
      (Result.Identifiers.occursIn(Name, Stream.ofStatement(For.getBody())) ||
       Stream.word(Stream.at(For.getLoopVariable()->getLocation())) == Name);
  return Result.AsValue && !MayBeHidden &&
         (!For.getBeginStmt() || isSequence(Range.Written->getType()));
}

/// The call that initialises a loop's iterator, if it is that of a member.
static const CXXMemberCallExpr *memberCallIn(const DeclStmt *Iterator,
                                             const Tokens &Stream) {
  return Iterator
             ? dyn_cast<CXXMemberCallExpr>(
                   parse(cast<VarDecl>(Iterator->getSingleDecl())->getInit(),
                         Stream)
                       .Written)
             : nullptr;
}

/// `Declaration` is null in a template.
Slot &Loops::lowerIterator(const DeclStmt *Declaration, const Code &Range,
                           bool IsEnd, const CXXForRangeStmt &For, Scope &In) {
  const auto *Variable =
      Declaration ? cast<VarDecl>(Declaration->getSingleDecl()) : nullptr;
  Code Value = IsEnd ? form::RangeEnd(Range) : form::RangeBegin(Range);
  // Only the function itself may call private members.
  auto IsPrivate = [&](auto Each) {
    const auto *Same = dyn_cast<CXXForRangeStmt>(Each.Found);
    const CXXMemberCallExpr *Call =
        Same ? memberCallIn(IsEnd ? Same->getEndStmt() : Same->getBeginStmt(),
                            Stream)
             : nullptr;
    return Call && !meansTheSameAnywhere(*Call);
  };
  if (memberCallIn(Declaration, Stream) ||
      llvm::any_of(Known.statementsAt(Stream.at(For.getForLoc())), IsPrivate))
    Value = IsEnd ? form::MemberEnd(Range) : form::MemberBegin(Range);
  if (namesRangeAgain(For)) {
    Variable = nullptr;
    Value = IsEnd ? form::LoopEnd(Range) : form::LoopBegin(Range);
  }
  Slot &S = Build.slot(Slot::Role::Control,
                       nameAfterVariable(For, IsEnd ? "end" : "it"),
                       Stream.at(For.getColonLoc()));
  if (bindsAtTop() && Found.suspendsIn(Stream.ofStatement(For.getBody()))) {
    S.Variable = S.Name;
    Result.Segments.front().Variables.push_back(&S);
  }
  Build.own(S, In);
  QualType T = Variable ? Variable->getType() : Context.DependentTy;
  std::optional<Code> Name = Spell.publicType(T);
  const Expr *Made =
      Variable ? parse(Variable->getInit(), Stream).Written : nullptr;
  bool IsExact =
      Made && Made->isPRValue() && Context.hasSameType(Made->getType(), T);
  S.Type = Name.value_or(IsExact ? form::Decltype(Value)
                                 : form::Decayed(form::Decltype(Value)));
  describe(S, T);
  Build.construct(S,
                  {Initializer::Style::Direct, Value, false, Name.has_value()},
                  In, !Variable || T.isDestructedType());
  return S;
}

// A loop over the result of an await, in which nothing else suspends:
//
//   auto&& item_range = m.awaiter_1.await_resume();
//   for (auto& item : item_range) ...
bool Loops::keepWhole(const CXXForRangeStmt &For) {
  TokenRange Body = Stream.ofStatement(For.getBody());
  if (For.getInit() || Context.getLangOpts().CPlusPlus23 ||
      Found.suspendsIn(Body) || Found.hasStaticIn(Body))
    return false;
  const Node &N = tree(For.getRangeInit());
  if (N.withoutParens().Is != Node::Kind::Await)
    return false;
  std::string Name = nameAfterVariable(For, "range");
  Inner.addScoped(Build.collect([&] {
    Temporaries.fullExpression(
        N.Range,
        [&] {
          Build.add(step::Define{
              form::AnyAlias(Name, Spill.lower(N, /*Early=*/false))});
        },
        /*Declares=*/true);
    Build.add(step::Copy{Stream.ofStatement(&For)});
  }));
  rewrite(N.Range, Name);
  return true;
}

// The expansion in [stmt.ranged], with the three hidden variables in slots.
void Loops::lower(const CXXForRangeStmt &For) {
  TokenRange Range = Stream.ofStatement(&For);
  unsigned Colon = Stream.at(For.getColonLoc());
  Build.add(step::Echo{{Range.Begin, Stream.at(For.getRParenLoc()) + 1}});
  if (keepWhole(For))
    return;
  Inner.inScope(Range, true, [&](Scope &In) {
    unsigned Begin = Stream.at(For.getForLoc()) + 2;
    if (For.getInit()) {
      Inner.lower(For.getInit(), In);
      Begin = Stream.ofStatement(For.getInit()).End;
    }
    Code Whole = lowerRange(For, In);
    Slot &Iterator = lowerIterator(For.getBeginStmt(), Whole, false, For, In);
    Slot &End = lowerIterator(For.getEndStmt(), Whole, true, For, In);
    step::RangeFor Loop{Colon, &Iterator, &End};
    Code Position(Piece::Value, Iterator);
    if (namesRangeAgain(For)) {
      Lowered.NamedAgain.insert(Colon);
      Loop.Position = Position = form::PositionIn(Whole, Position);
      if (For.getBeginStmt())
        Iterator.Size = Iterator.Alignment = End.Size = End.Alignment = 1;
    }

    Steps Each = Build.collect([&] {
      // The range's own suspensions are none of the variable's business.
      Inner.inScope(
          Stream.ofStatement(For.getBody()), false, [&](Scope &Round) {
            Automatic.lower(declarator(*For.getLoopVariable(), Begin, Stream),
                            Round, form::Dereference(Position));
            Inner.lowerInside(For.getBody(), Round);
          });
    });
    Build.nest(std::move(Loop), std::move(Each));
  });
}

} // namespace movenext
