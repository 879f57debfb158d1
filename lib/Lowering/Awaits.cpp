//===- Awaits.cpp - Awaits and yields -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An await is the calls that [expr.await] lists. Usually its field makes them,
/// as AwaitFields.cpp shows. Those that only the user's function can make are
/// written out, with each result that is a temporary saved in a slot:
///
///     co_await fetch()
///
///     ::new (m.temp_1) Task(fetch());
///     ::new (m.awaiter_1) Task::Awaiter(operator co_await(m.temp_1.take()));
///     ...suspend...
///     m.awaiter_1->await_resume()
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"
#include "movenext/Analysis/Objects.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

static const Expr *transformOf(const Evaluation &E) { return E.Of->Transform; }

static const Expr *resumeOf(const Evaluation &E) {
  return cast<CoroutineSuspendExpr>(E.Of->Written)
      ->getResumeExpr()
      ->IgnoreImplicit();
}

/// The temporary that the result of await_transform is converted to for
/// operator co_await.
static const Expr *convertedAwaitable(const Node &Await) {
  if (!Await.Transform || !Await.Operator)
    return nullptr;
  for (const Expr *E = Await.Operator->getArg(0); E && E != Await.Transform;
       E = unwrap(E))
    if (isa<MaterializeTemporaryExpr>(E))
      return E->IgnoreImplicit() == Await.Transform &&
                     E->getType()->getCanonicalTypeUnqualified() ==
                         Await.Transform->getType()
                             ->getCanonicalTypeUnqualified()
                 ? nullptr
                 : E;
  return nullptr;
}

/// Whether an implied call of `Await` has default arguments, which may ask
/// where they are.
static bool hasDefaultArguments(const Expr *E) {
  return isa<CXXDefaultArgExpr>(E) ||
         llvm::any_of(evaluatedParts(E), hasDefaultArguments);
}

static bool isMember(const CallExpr &Operator) {
  return isa_and_nonnull<CXXMethodDecl>(Operator.getDirectCallee());
}

static Suspension::Result formOf(const Node &Await) {
  QualType T =
      cast<CoroutineSuspendExpr>(Await.Written)->getSuspendExpr()->getType();
  return T->isVoidType()      ? Suspension::Result::Void
         : T->isBooleanType() ? Suspension::Result::Bool
                              : Suspension::Result::Handle;
}

/// Whether `Call` leads to a member function that a support header cannot call.
static bool callsPrivate(const Stmt *Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  const FunctionDecl *Callee = Member     ? Member->getDirectCallee()
                               : Operator ? Operator->getDirectCallee()
                                          : nullptr;
  return (Callee && (Callee->getAccess() == AS_private ||
                     Callee->getAccess() == AS_protected)) ||
         (!Operator && llvm::any_of(Call->children(), callsPrivate));
}

/// Whether `Call` binds a reference to its first argument.
static bool bindsArgument(const CallExpr &Call) {
  return Call.getArg(0)->isGLValue();
}

/// The operand of `await(e)` without the parentheses, which only belong to the
/// keyword's syntax.
static Code withoutParens(const Node &Operand, const Code &Lowered) {
  return Operand.Is == Kind::Paren && Operand.Operands[0].Is != Kind::Comma
             ? Lowered.withoutBrackets(Operand.Range)
             : Lowered;
}

/// Whether `.member` can follow `N`.
static bool isPostfix(const Node &N) {
  return isa<CallExpr, DeclRefExpr, MemberExpr>(N.Written) &&
         !isa<CXXOperatorCallExpr, UserDefinedLiteral>(N.Written);
}

bool transfers(const CoroutineSuspendExpr &Suspend) {
  // For a handle, Sema adds a call of address().
  const auto *Call =
      dyn_cast<CallExpr>(Suspend.getSuspendExpr()->IgnoreImplicit());
  return Call && Call->getType()->isPointerType();
}

/// The operand as the argument of the first implied call.
Code Awaits::awaitOperand(const Node &N, bool Held) {
  const Node &Operand = N.Operands[0];
  if (Held && Query.mayBePRValue(Operand))
    return {Piece::Taken, Spill.save(Operand, Temporaries.current())};
  return withoutParens(Operand, Spill.operand(Operand, {/*Early=*/true}));
}

Code Awaits::transformCall(const Node &N, const Code &Argument) {
  Code Arguments =
      commaSeparated({Argument, Spill.Omitted.arguments(N, transformOf)});
  Code Promise(Piece::Member, *Result.Promise);
  Code Value = N.Is == Kind::Yield ? form::YieldValue(Promise, Arguments)
                                   : form::AwaitTransform(Promise, Arguments);
  return convertAwaitable(N, Value);
}

/// Keeps what `Value`, which has been transformed wherever the promise does
/// that, is converted to for operator co_await.
Code Awaits::convertAwaitable(const Node &N, const Code &Value) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  auto TargetOf = [&](const Evaluation &E) {
    if (const Expr *Made = convertedAwaitable(*E.Of))
      return Made->getType();
    for (const Evaluation &Operand : evaluationsOf(N.Operands[0]))
      if (!E.Of->Transform && Operand.Of == E.Of->Operands.data() &&
          Operand.Conversions.size() == 1)
        return Operand.Conversions[0].Type;
    return QualType();
  };
  auto Converts = [&](const Evaluation &E) { return !TargetOf(E).isNull(); };
  std::optional<Code> Type = llvm::any_of(All, Converts)
                                 ? Types.commonType(All, TargetOf)
                                 : std::nullopt;
  if (!Type)
    return Value;
  for (const Evaluation &E : All)
    if (E.Of->Transform)
      Accounts.keep(*E.Of, *convertedAwaitable(*E.Of));
    else
      Accounts.keep(N.Operands[0], Temporary::Role::Conversion);
  Code Awaitable = Temporaries.saveValue(Value, N.Range.Begin);
  return {Piece::Taken, Temporaries.saveAs(*Type, {}, Awaitable, N.Range.Begin,
                                           Temporaries.current())};
}

bool Awaits::convertsAwaitable(const Node &N) const {
  return anyEvaluation(
      N, [](const Evaluation &E) { return convertedAwaitable(*E.Of); });
}

/// A plain call of a non-member could find a member of the enclosing class
/// instead, so it is made from elsewhere or qualified.
Code Awaits::operatorCall(const CallExpr &Operator, const Code &Awaitable) {
  if (isMember(Operator))
    return form::MemberOperator(Awaitable);
  const FunctionDecl *Callee = Operator.getDirectCallee();
  bool Visible = llvm::any_of(Callee->redecls(), [&](const FunctionDecl *Each) {
    const Decl *D = Each->getPrimaryTemplate();
    return (D ? D : Each)->getFriendObjectKind() == Decl::FOK_None &&
           Stream.at(Each->getLocation()) < Result.Body.Begin;
  });
  std::optional<Code> Qualifier = Spell.qualifier(*Callee);
  if (Visible && Qualifier)
    return form::QualifiedOperator(*Qualifier, Awaitable);
  return form::OperatorByArgument(Awaitable);
}

/// `Shape` is this await in any instantiation: all have the same.
void Awaits::lowerKnown(const Node &N, const Node &Shape, Suspension &Point) {
  const auto &Suspend = *cast<CoroutineSuspendExpr>(Shape.Written);
  const Node &Operand = N.Operands[0];
  unsigned Token = N.Range.Begin;
  const Slot *Awaiter = nullptr;

  if (!Shape.Transform && !Shape.Operator) {
    const Node &Bare = Operand.withoutParens();
    if (isa<DeclRefExpr>(Bare.Written) && Bare.Written->isLValue() &&
        !Query.namesThreadLocal(Bare)) {
      Point.Awaiter = Bare.Range;
      Point.AwaiterMember = form::MemberPrefix(Point.Awaiter);
    } else {
      Awaiter = &Spill.save(Bare, Temporaries.current(), Slot::Role::Awaiter);
    }
  } else {
    Code Value;
    const Expr *Like = Shape.Transform;
    if (Shape.Transform) {
      Value = transformCall(N, awaitOperand(N, /*Held=*/false));
      if (Shape.Operator && Like->isPRValue() && !Value.slot() &&
          bindsArgument(*Shape.Operator))
        Value = {Piece::Taken,
                 Temporaries.save(Value, Like, Token, Temporaries.current())};
    } else {
      Value = awaitOperand(N, /*Held=*/false);
      if (isMember(*Shape.Operator) && !Value.slot() &&
          !isPostfix(Operand.withoutParens()))
        Value = form::Paren(Value);
    }
    if (Shape.Operator) {
      Value = operatorCall(*Shape.Operator, Value);
      Like = Shape.Operator;
    }
    Awaiter = &Temporaries.save(Value, Like, Token, Temporaries.current(),
                                Slot::Role::Awaiter);
  }
  if (Awaiter) {
    Point.Awaiter = {Piece::Value, *Awaiter};
    Point.AwaiterMember = {Piece::Member, *Awaiter};
  }

  if (!parse(Suspend.getReadyExpr(), Stream).Written->getType()->isScalarType())
    Point.Asks = Suspension::Ready::Converted;
}

/// Whether the await can see non-member operators that its operand might not
/// bring along.
bool Awaits::needsFinder(const Node &N) const {
  const auto *Await = dyn_cast<DependentCoawaitExpr>(N.Written);
  return evaluationsOf(N).empty()
             ? Await && Await->getOperatorCoawaitLookup()->getNumDecls() > 0
             : anyEvaluation(N, [](const Evaluation &E) {
                 return E.Of->Operator && !isMember(*E.Of->Operator);
               });
}

/// A closure type that calls those, if there are any.
Code Awaits::operatorFinder(const Node &N) {
  if (!needsFinder(N))
    return {};
  bool Preferred = anyEvaluation(N, [&](const Evaluation &E) {
    if (!E.Of->Operator || isMember(*E.Of->Operator))
      return false;
    const CXXRecordDecl *Class =
        E.Of->Operator->getArg(0)->getType()->getAsCXXRecordDecl();
    return Class && Class->hasDefinition() &&
           Class->hasMemberName(
               Context.DeclarationNames.getCXXOperatorName(OO_Coawait));
  });
  Code Type(Piece::Type, finderOf(Lowered, visibleOperators(N), N.Range.Begin));
  return Preferred ? form::PreferredFinder(Type) : Type;
}

SmallVector<const NamedDecl *> Awaits::visibleOperators(const Node &N) const {
  llvm::SetVector<const NamedDecl *> Operators;
  if (const auto *Await = dyn_cast<DependentCoawaitExpr>(N.Written))
    for (const NamedDecl *Each : Await->getOperatorCoawaitLookup()->decls())
      Operators.insert(Each->getUnderlyingDecl());
  for (const Evaluation &E : evaluationsOf(N))
    if (E.Of->Operator && !isMember(*E.Of->Operator)) {
      const FunctionDecl *Callee = E.Of->Operator->getDirectCallee();
      if (!Callee->getLexicalDeclContext()->isRecord() &&
          Stream.at(Callee->getCanonicalDecl()->getLocation()) <
              Result.Body.Begin)
        Operators.insert(Callee);
    }
  return to_vector(Operators);
}

Slot &finderOf(Subject &Lowered, ArrayRef<const NamedDecl *> Operators,
               unsigned Token) {
  Slot &Finder =
      Lowered.Build.slot(Slot::Role::Control,
                         Lowered.Result.Identifiers.numbered("finder"), Token);
  Code Usings;
  llvm::DenseSet<const DeclContext *> Seen;
  for (const NamedDecl *Each : Operators)
    if (Seen.insert(Each->getDeclContext()->getPrimaryContext()).second)
      if (std::optional<Code> Qualifier = Lowered.Spell.qualifier(*Each))
        Usings += form::UsingOperator(*Qualifier);
  Finder.Stored = Slot::Storage::None;
  Finder.Probe = form::FinderProbe(Usings);
  Finder.Type = form::FinderType();
  return Finder;
}

Awaits::Transforms Awaits::transformsOf(const Node &N) const {
  if (N.Is == Kind::Yield || N.Transform)
    return Transforms::Always;
  if (!promiseIsDependent() || Result.AsValue)
    return Transforms::Never;
  ArrayRef<Evaluation> All = evaluationsOf(N);
  size_t Count =
      llvm::count_if(All, [](const Evaluation &E) { return E.Of->Transform; });
  if (All.empty() || (Count != 0 && Count != All.size()))
    return Transforms::Unknown;
  if (Count)
    return Transforms::Always;
  // Any promise could come of a return type that is a template's parameter.
  return isa<TemplateTypeParmType, DependentNameType, DecltypeType>(
             Pattern.getReturnType().getCanonicalType())
             ? Transforms::Unknown
             : Transforms::Never;
}

/// Before it initialises a member of an aggregate, GCC asks whether the value
/// could move there. A constraint on a constructor may then depend on itself.
bool Awaits::isPinnedAwaiter(const Node &N) const {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  return Context.getLangOpts().CPlusPlus20 && !All.empty() &&
         llvm::all_of(All, [](const Evaluation &E) {
           const Expr *Awaiter =
               E.Of->Transform ? E.Of->Transform : E.Of->Operands[0].Written;
           return !E.Of->Operator && Awaiter->isPRValue() &&
                  cannotMove(Awaiter->getType());
         });
}

/// The awaitable, for a field that finds its awaiter by itself.
Code Awaits::openOperand(const Node &N) {
  unsigned Token = N.Range.Begin;
  Code Value;
  switch (transformsOf(N)) {
  case Transforms::Always:
    Value = transformCall(N, awaitOperand(N, /*Held=*/false));
    break;
  case Transforms::Never:
    if (Query.isConverted(N.Operands[0]) ||
        Query.hasUnwritten(N.Operands[0], /*InConversion=*/true)) {
      Value = awaitOperand(N, /*Held=*/false);
      break;
    }
    Accounts.keep(N.Operands[0], Temporary::Role::Result);
    Value = Spill.lower(N.Operands[0].withoutParens(), /*Early=*/true);
    if (N.Operands[0].withoutParens().Is == Kind::Comma)
      Value = form::Paren(Value);
    break;
  case Transforms::Unknown:
    Value = convertAwaitable(
        N, form::TransformIfAny(Code(Piece::Value, *Result.Promise),
                                awaitOperand(N, /*Held=*/true)));
    break;
  }

  // Only the function itself may call private members.
  ArrayRef<Evaluation> All = evaluationsOf(N);
  for (const Evaluation &E : All) {
    Temporaries.requireElision(
        E.Of->Transform ? E.Of->Transform : E.Of->Operands[0].Written, Token);
    Temporaries.requireElision(E.Of->Operator, Token);
  }
  if (!All.empty() && llvm::all_of(All, [](const Evaluation &E) {
        return E.Of->Operator && callsPrivate(E.Of->Operator);
      }))
    Value = form::MemberOperator(Temporaries.saveValue(Value, Token));
  return Value;
}

void Awaits::lowerOpen(const Node &N, Suspension &Point) {
  Code Value = openOperand(N);
  Slot &S = Temporaries.newSlot(Slot::Role::Awaiter, N.Range.Begin,
                                Temporaries.current());
  if (isPinnedAwaiter(N)) {
    S.Type = form::TypeAndCategory(Value);
    Build.construct(S, {Initializer::Style::Direct, Value},
                    Temporaries.current(), /*NeedsCleanup=*/true);
    Point.Awaiter = {Piece::Value, S};
    Point.AwaiterMember = {Piece::Member, S};
    return;
  }
  S.Type = form::AwaitingType(
      commaSeparated({form::TypeAndCategory(Value), operatorFinder(N)}));
  Build.construct(S, {Initializer::Style::Brackets, form::Braces(Value)},
                  Temporaries.current(), /*NeedsCleanup=*/true);
  Point.Awaiter = form::AwaiterIn(Code(Piece::Member, S));
  Point.AwaiterMember = form::MemberPrefix(Point.Awaiter);
}

Code Awaits::lower(const Node &N) {
  if (Result.AsValue)
    return lowerInValue(N);
  ArrayRef<Evaluation> All = evaluationsOf(N);
  Transforms Transform = transformsOf(N);
  bool HasField = canHaveField(N);
  if (!HasField && Transform == Transforms::Never && promiseIsDependent() &&
      !std::exchange(AssertedNoTransform, true))
    Result.Assertions.push_back(form::AssertNoTransform(Result.PromiseType));

  Accounts.keep(N, Temporary::Role::Awaited);
  Suspension Point;
  bool CallsInPlace = anyEvaluation(N, [](const Evaluation &E) {
    const auto &Await = *cast<CoroutineSuspendExpr>(E.Of->Written);
    return llvm::any_of(ArrayRef{Await.getReadyExpr(), Await.getSuspendExpr()},
                        [](const Expr *Call) {
                          return callsPrivate(Call) ||
                                 hasDefaultArguments(Call);
                        });
  });
  if (CallsInPlace && llvm::all_of(All, [&](const Evaluation &E) {
        return formOf(*E.Of) == formOf(*All[0].Of);
      }))
    Point.InPlace = formOf(*All[0].Of);

  if (HasField)
    lowerInField(N, Point);
  else if (!isDependent(N))
    lowerKnown(N, N, Point);
  else if (!All.empty() && Transform == Transforms::Never &&
           !isDependent(N.Operands[0]))
    lowerKnown(N, *All[0].Of, Point);
  else
    lowerOpen(N, Point);

  Result.MayTransfer |=
      All.empty() || anyEvaluation(N, [](const Evaluation &E) {
        return transfers(*cast<CoroutineSuspendExpr>(E.Of->Written));
      });
  if (anyEvaluation(N, [](const Evaluation &E) {
        return anyPartIs(
            cast<CoroutineSuspendExpr>(E.Of->Written)->getReadyExpr(),
            [](const Expr &Part) {
              const auto *Call = dyn_cast<CallExpr>(&Part);
              return Call && Call->getDirectCallee() &&
                     Call->getDirectCallee()->isConsteval();
            });
      }))
    Point.Asks = Suspension::Ready::Immediate;
  Point.Expression = N.Written;
  Point.Range = N.Range;
  Build.suspend(Point);
  Code Defaults =
      Query.hasUnwritten(N) ? Spill.Omitted.arguments(N, resumeOf) : Code();
  return form::AwaitResume(Point.AwaiterMember, Defaults);
}

} // namespace movenext
