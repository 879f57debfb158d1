//===- AwaitFields.cpp - Awaits whose field makes the calls ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     co_await fetch()
///
///     mnx::awaited<promise_type, Task> awaiter_1;
///     m.awaiter_1.begin(promise, ::new (m.awaiter_1) auto(fetch()));
///     ...suspend...
///     m.awaiter_1->await_resume()
///
/// The field passes its operand on by reference. Where that would change the
/// call of the promise, the call is written out, and its result is the operand:
///
///     co_yield 2 * n
///
///     mnx::awaitable<std::suspend_always> awaiter_1;
///     m.awaiter_1.begin(promise, ::new (m.awaiter_1) auto(
///         promise.yield_value(2 * n)));
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace movenext {

/// Whether a support header could make the implied call `E`, and end what it
/// gives. A handle's address() is called on what await_suspend gives.
static bool isOpenToAll(const Expr *E) {
  E = E->IgnoreImplicit();
  const auto *Call = dyn_cast<CallExpr>(E);
  if (!Call)
    return true;
  if (!meansTheSameAnywhere(*Call) || hasPrivateDestructor(Call->getType()) ||
      Call->getDirectCallee()->hasAttr<TargetAttr>())
    return false;
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  return !Member || isOpenToAll(Member->getImplicitObjectArgument());
}

/// Whether `Transform` has only the place of the await for default arguments,
/// and its class lets the field supply that.
static bool takesSite(const CallExpr &Transform) {
  const auto *Method =
      dyn_cast_or_null<CXXMethodDecl>(Transform.getDirectCallee());
  auto IsPlace = [](const Expr *Argument) {
    const auto *Default = dyn_cast<CXXDefaultArgExpr>(Argument);
    return Default && isa<SourceLocExpr>(Default->getExpr()->IgnoreImplicit());
  };
  return Method && Method->getAccess() == AS_public &&
         Method->getParent()->hasMemberName(
             &Method->getASTContext().Idents.get("takes_await_site")) &&
         llvm::all_of(llvm::drop_begin(Transform.arguments()), IsPlace);
}

bool Awaits::canHaveField(const Node &N) const {
  if (needsFinder(N) || convertsAwaitable(N))
    return false;
  return !anyEvaluation(N, [](const Evaluation &E) {
    const auto &Await = *cast<CoroutineSuspendExpr>(E.Of->Written);
    const CallExpr *Operator = E.Of->Operator;
    return !isOpenToAll(Await.getReadyExpr()) ||
           !isOpenToAll(Await.getSuspendExpr()) ||
           !isOpenToAll(Await.getResumeExpr()) ||
           hasPrivateDestructor(Await.getCommonExpr()->getType()) ||
           (Operator && (!meansTheSameAnywhere(*Operator) ||
                         !Operator->getArg(0)->isGLValue()));
  });
}

/// Whether the promise's function means the same when the field passes
/// `Argument` on to it.
bool Awaits::passesThrough(const Node &N, const Code &Argument) const {
  const Node &Operand = N.Operands[0];
  if (evaluationsOf(N).empty())
    return Argument.slot() || isa<DeclRefExpr>(Operand.withoutParens().Written);
  return !anyEvaluation(N, [&](const Evaluation &E) {
    const CallExpr &Call = *E.Of->Transform;
    const Expr *Written = E.Of->Operands[0].Written;
    const Expr *Passed = firstArgument(Call);
    bool Binds = Passed && Passed->isGLValue() &&
                 (Argument.slot() || (Written->isGLValue() &&
                                      Written->getObjectKind() == OK_Ordinary &&
                                      Passed->IgnoreImpCasts() == Written));
    return !Binds || !(meansTheSameAnywhere(Call) || takesSite(Call)) ||
           hasPrivateDestructor(Call.getType());
  });
}

/// Adds what the implied calls give to the size of `Field`. Returns whether any
/// of it may need to be ended.
bool Awaits::describeResults(const Node &N, Slot &Field) const {
  const AwaitField &Parts = *Field.Await;
  if (isDependent(N))
    return true;
  bool NeedsCleanup = false;
  const Expr *Transform =
      Parts.Calls == AwaitField::Call::None ? nullptr : N.Transform;
  const Expr *Awaiter = N.Operator;
  if (!Transform && !Awaiter && !Parts.Operand)
    Awaiter = N.Operands[0].Written;
  for (const Expr *Each : {Transform, Awaiter}) {
    if (!Each)
      continue;
    QualType T = Context.getReferenceQualifiedType(Each);
    Slot Like;
    describe(Like, T);
    Field.Size += Like.Size;
    Field.Alignment = std::max(Field.Alignment, Like.Alignment);
    NeedsCleanup |= T.isDestructedType() != QualType::DK_none;
  }
  return NeedsCleanup;
}

/// A slot that has been filled, or else an expression that is a reference.
Code Awaits::fieldOperand(const Node &N, AwaitField::Call &Calls) {
  using Call = AwaitField::Call;
  Transforms Transform = transformsOf(N);
  if (Transform != Transforms::Always) {
    Calls = promiseIsDependent() ? Call::TransformIfAny : Call::None;
    return awaitOperand(N, /*Held=*/true);
  }
  Code Argument = awaitOperand(N, /*Held=*/false);
  if (passesThrough(N, Argument)) {
    Calls = N.Is == Node::Kind::Yield ? Call::Yield : Call::TransformIfAny;
    return Argument;
  }
  Calls = Call::None;
  return {Piece::Taken, Temporaries.save(transformCall(N, Argument),
                                         isDependent(N) ? nullptr : N.Transform,
                                         N.Range.Begin, Temporaries.current())};
}

void Awaits::lowerInField(const Node &N, Suspension &Point) {
  using Style = Initializer::Style;
  Scope &Owner = Temporaries.current();
  AwaitField::Call Calls;
  Code Value = fieldOperand(N, Calls);
  for (const Evaluation &E : evaluationsOf(N)) {
    Temporaries.requireElision(E.Of->Transform, N.Range.Begin);
    Temporaries.requireElision(E.Of->Operator, N.Range.Begin);
  }

  step::Construct *Making = Build.lastPart(Owner);
  Slot &Field = Temporaries.newField(N);
  AwaitField &Parts = *Field.Await;
  Parts.Calls = Calls;
  bool NeedsCleanup = false;
  if (Making && Making->Into == Value.slot() &&
      Value.begin()->Is == Piece::Taken) {
    bool IsAwaiter = Calls == AwaitField::Call::None ||
                     !anyEvaluation(N, [](auto &E) { return E.Of->Transform; });
    if (Making->From.Is == Style::Copy && isDependent(N) && IsAwaiter &&
        isPinnedAwaiter(N))
      Making->From.Is = Style::Direct;
    Parts.BoxesOperand = Making->Into->IsReference || !Making->Into->Size;
    NeedsCleanup = Making->Into->NeedsCleanup;
    Build.absorbOperand(Field, Owner);
    Value = {};
  } else {
    const Node &Operand = N.Operands[0];
    std::optional<Code> Name;
    if (!isDependent(Operand) && !Value.slot() && Operand.Written->isGLValue())
      Name =
          Spell.publicType(Context.getReferenceQualifiedType(Operand.Written));
    Parts.Reference = Name.value_or(form::TypeAndCategory(Value));
  }
  retype(Field);

  NeedsCleanup |= describeResults(N, Field);
  Build.construct(Field, {Style::Await, Value}, Owner, NeedsCleanup);
  Point.Field = &Field;
  Point.Awaiter = {Piece::Value, Field};
  Point.AwaiterMember = {Piece::Member, Field};
}

} // namespace movenext
