//===- ValueAwaits.cpp - Awaits and yields in a value ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A value has no handle that could resume it. Its owner steps the outermost
/// machine, and each polls the await at which it stands:
///
///     co_await walk(unit)
///
///     ::new (m.awaiter_1) mnx::polled<decltype((walk(unit)))>{{walk(unit)}};
///     ...poll, and suspend unless it has finished...
///     m.awaiter_1->await_resume()
///
/// A yield, or next_step(), only ends the step, and so needs no field.
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "movenext/Frontend/Values.h"

using namespace clang;

namespace movenext {

static bool isNextStep(const Node &N) {
  const auto *Call = dyn_cast<CallExpr>(N.Written);
  return Call && isRuntime(Call->getDirectCallee(), "next_step");
}

/// The variable that `N` is, or that it passes to std::move.
static const Node *variableIn(const Node &N, const Tokens &Stream) {
  // In a template, the call has no callee yet.
  bool Moves = isa<CallExpr>(N.Written) && N.Range.End == N.Range.Begin + 6 &&
               Stream.word(N.Range.Begin) == "std" &&
               Stream.word(N.Range.Begin + 2) == "move";
  const Node &Inner = Moves ? N.Operands.back() : N;
  const auto *Name = dyn_cast<DeclRefExpr>(Inner.Written);
  return Name && isa<VarDecl>(Name->getDecl()) ? &Inner : nullptr;
}

Code Awaits::lowerInValue(const Node &N) {
  const Node &Operand = N.Operands[0], &Bare = Operand.withoutParens();
  Suspension Point;
  Point.Expression = N.Written;
  Point.Range = N.Range;
  Accounts.keep(N, Temporary::Role::Awaited);

  if (N.Is == Node::Kind::Yield || isNextStep(Bare)) {
    if (N.Is == Node::Kind::Yield)
      Build.add(
          step::Evaluate{transformCall(N, awaitOperand(N, /*Held=*/false))});
    else
      Accounts.keep(Operand, Temporary::Role::Result);
    Point.Runs = Suspension::Strategy::Pause;
    Build.suspend(Point);
    return form::VoidValue();
  }

  Code Value = openOperand(N);
  Code Arguments =
      commaSeparated({form::TypeAndCategory(Value), operatorFinder(N)});
  const Node *Variable = variableIn(Bare, Stream);
  if (Variable && Query.namesThreadLocal(*Variable))
    Variable = nullptr;
  Slot &Field = Temporaries.newSlot(Slot::Role::Awaiter, N.Range.Begin,
                                    Temporaries.current());
  Field.Type = Variable ? form::PolledByNameType(Arguments)
                        : form::PolledType(Arguments);
  Build.construct(
      Field, {Initializer::Style::Brackets, form::Braces(form::Braces(Value))},
      Temporaries.current(), /*NeedsCleanup=*/true);

  Point.Runs = Suspension::Strategy::Poll;
  Point.Awaiter = {Piece::Value, Field};
  Point.AwaiterMember = {Piece::Member, Field};
  if (Variable) {
    Field.Size = Field.Alignment = 1;
    Lowered.NamedAgain.insert(N.Range.Begin);
    Point.Awaiter = form::AwaiterAt(Point.AwaiterMember, Variable->Range);
    Point.AwaiterMember = form::MemberPrefix(Point.Awaiter);
  }
  Build.suspend(Point);
  return form::AwaitResume(Point.AwaiterMember, Code());
}

} // namespace movenext
