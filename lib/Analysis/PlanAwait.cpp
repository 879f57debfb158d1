//===- PlanAwait.cpp - Await and yield ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An await is the calls that [expr.await] lists, with each result that is a
/// temporary saved in a slot:
///
///     co_await fetch()
///
///     ::new (m.temp_1) Task(fetch());
///     ::new (m.awaiter_1) Task::Awaiter(m.temp_1.take().operator co_await());
///     ...suspend...
///     m.awaiter_1->await_resume()
///
/// Where a template leaves open which calls there are, the support header
/// decides.
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace movenext {

using Kind = Node::Kind;

static const Expr *transformOf(const Node &N) { return N.Transform; }

static bool isMember(const CallExpr &Operator) {
  return isa_and_nonnull<CXXMethodDecl>(Operator.getDirectCallee());
}

static Suspension::Form formOf(const Node &Await) {
  QualType T =
      cast<CoroutineSuspendExpr>(Await.Written)->getSuspendExpr()->getType();
  return T->isVoidType()      ? Suspension::Form::Void
         : T->isBooleanType() ? Suspension::Form::Bool
                              : Suspension::Form::Handle;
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

bool Planner::transfers(const CoroutineSuspendExpr &Suspend) {
  // For a handle, Sema adds a call of address().
  const auto *Call =
      dyn_cast<CallExpr>(Suspend.getSuspendExpr()->IgnoreImplicit());
  return Call && Call->getType()->isPointerType();
}

/// The operand as the argument of the first implied call.
Code Planner::awaitOperand(const Node &N, bool Held) {
  const Node &Operand = N.Operands[0];
  if (Held && mayBePRValue(Operand))
    return {Piece::Taken, save(Operand, *Temporaries)};
  return withoutParens(Operand, operand(Operand, {/*Kept=*/true}));
}

Code Planner::transformCall(const Node &N) {
  Code Argument = awaitOperand(N, /*Held=*/false);
  Code Defaults = defaultArguments(N, transformOf);
  return Code(Piece::Member, *Result.Promise) +
         (N.Is == Kind::Yield ? "yield_value(" : "await_transform(") +
         Argument + (Defaults.empty() ? "" : ", ") + Defaults + ")";
}

/// A plain call of a non-member could find a member of the enclosing class
/// instead, so it is made from elsewhere or qualified.
Code Planner::operatorCall(const CallExpr &Operator, const Code &Awaitable) {
  if (isMember(Operator))
    return Awaitable + ".MN_OPERATOR_CO_AWAIT()";
  const FunctionDecl *Callee = Operator.getDirectCallee();
  bool Visible = llvm::any_of(Callee->redecls(), [&](const FunctionDecl *Each) {
    const Decl *D = Each->getPrimaryTemplate();
    return (D ? D : Each)->getFriendObjectKind() == Decl::FOK_None &&
           Stream.at(Each->getLocation()) < Result.Body.Begin;
  });
  std::optional<Code> Scope = Spell.qualifier(*Callee);
  if (Visible && Scope)
    return *Scope + "MN_OPERATOR_CO_AWAIT(" + Awaitable + ")";
  return "mnx::lookup::by_argument()(" + Awaitable + ")";
}

/// `Shape` is this await in any instance: all have the same.
void Planner::planKnownAwait(const Node &N, const Node &Shape,
                             Suspension &Point) {
  const auto &Suspend = *cast<CoroutineSuspendExpr>(Shape.Written);
  const Node &Operand = N.Operands[0];
  unsigned Token = N.Range.Begin;
  const Slot *Awaiter = nullptr;

  if (!Shape.Transform && !Shape.Operator) {
    const Node &Bare = Operand.withoutParens();
    if (isa<DeclRefExpr>(Bare.Written) && Bare.Written->isLValue()) {
      Point.Awaiter = Bare.Range;
      Point.AwaiterMember = Point.Awaiter + ".";
    } else {
      Awaiter = &save(Bare, *Temporaries, Slot::Role::Awaiter);
    }
  } else {
    Code Value;
    const Expr *Like = Shape.Transform;
    if (Shape.Transform) {
      Value = transformCall(N);
      if (Shape.Operator && Like->isPRValue() && bindsArgument(*Shape.Operator))
        Value = {Piece::Taken, save(Value, Like, Token, *Temporaries)};
    } else {
      Value = awaitOperand(N, /*Held=*/false);
      if (isMember(*Shape.Operator) && !Value.isSlot() &&
          !isPostfix(Operand.withoutParens()))
        Value = "(" + Value + ")";
    }
    if (Shape.Operator) {
      Value = operatorCall(*Shape.Operator, Value);
      Like = Shape.Operator;
    }
    Awaiter = &save(Value, Like, Token, *Temporaries, Slot::Role::Awaiter);
  }
  if (Awaiter) {
    Point.Awaiter = {Piece::Value, *Awaiter};
    Point.AwaiterMember = {Piece::Member, *Awaiter};
  }

  Point.ConvertsReady =
      !parse(Suspend.getReadyExpr(), Stream).Written->getType()->isScalarType();
  Point.Returns = formOf(Shape);
}

/// A closure type that calls the non-member operators that the await can see,
/// if there are any that its operand would not bring along.
Code Planner::operatorFinder(const Node &N) {
  const auto *Await = dyn_cast<DependentCoawaitExpr>(N.Written);
  bool Needed =
      Instances.usesOf(N).empty()
          ? Await && Await->getOperatorCoawaitLookup()->getNumDecls() > 0
          : anyUse(N, [](const Use &U) {
              return U.Of->Operator && !isMember(*U.Of->Operator);
            });
  if (!Needed)
    return {};
  Slot &Finder =
      Build.slot(Slot::Role::Control, Result.Identifiers.numbered("finder"),
                 N.Range.Begin);
  std::string Call = "MN_OPERATOR_CO_AWAIT(MN_FORWARD(awaitable))";
  Finder.Holds = Slot::Form::None;
  Finder.Probe = "using mnx::lookup::MN_OPERATOR_CO_AWAIT; ";
  for (const Code &Scope : operatorScopes(N))
    Finder.Probe += "using " + Scope + "MN_OPERATOR_CO_AWAIT; ";
  Finder.Probe += "auto find = [](auto&& awaitable) -> decltype(" + Call +
                  ") { return " + Call + "; };";
  Finder.Type = "decltype(find)";
  bool Preferred = anyUse(N, [&](const Use &U) {
    if (!U.Of->Operator || isMember(*U.Of->Operator))
      return false;
    const CXXRecordDecl *Class =
        U.Of->Operator->getArg(0)->getType()->getAsCXXRecordDecl();
    return Class && Class->hasDefinition() &&
           Class->hasMemberName(
               Context.DeclarationNames.getCXXOperatorName(OO_Coawait));
  });
  Code Type(Piece::Type, Finder);
  return ", " + (Preferred ? "mnx::preferred<" + Type + ">" : Type);
}

std::vector<Code> Planner::operatorScopes(const Node &N) {
  llvm::SetVector<const NamedDecl *> Operators;
  if (const auto *Await = dyn_cast<DependentCoawaitExpr>(N.Written))
    for (const NamedDecl *Each : Await->getOperatorCoawaitLookup()->decls())
      Operators.insert(Each->getUnderlyingDecl());
  for (const Use &U : Instances.usesOf(N))
    if (U.Of->Operator && !isMember(*U.Of->Operator)) {
      const FunctionDecl *Callee = U.Of->Operator->getDirectCallee();
      if (!Callee->getLexicalDeclContext()->isRecord() &&
          Stream.at(Callee->getCanonicalDecl()->getLocation()) <
              Result.Body.Begin)
        Operators.insert(Callee);
    }
  std::vector<Code> Scopes;
  llvm::DenseSet<const DeclContext *> Seen;
  for (const NamedDecl *Each : Operators)
    if (Seen.insert(Each->getDeclContext()->getPrimaryContext()).second)
      if (std::optional<Code> Scope = Spell.qualifier(*Each))
        Scopes.push_back(*Scope);
  return Scopes;
}

Planner::Transforms Planner::transformsOf(const Node &N) const {
  if (N.Is == Kind::Yield || N.Transform)
    return Transforms::Always;
  if (!promiseIsDependent())
    return Transforms::Never;
  ArrayRef<Use> Uses = Instances.usesOf(N);
  size_t Count =
      llvm::count_if(Uses, [](const Use &U) { return U.Of->Transform; });
  if (Uses.empty() || (Count != 0 && Count != Uses.size()))
    return Transforms::Unknown;
  if (Count)
    return Transforms::Always;
  // Any promise could come of a return type that is a template's parameter.
  return isa<TemplateTypeParmType, DependentNameType, DecltypeType>(
             Pattern.getReturnType().getCanonicalType())
             ? Transforms::Unknown
             : Transforms::Never;
}

void Planner::planOpenAwait(const Node &N, Suspension &Point) {
  unsigned Token = N.Range.Begin;
  Code Value;
  switch (transformsOf(N)) {
  case Transforms::Always:
    Value = transformCall(N);
    break;
  case Transforms::Never:
    Value = lower(N.Operands[0].withoutParens(), /*Kept=*/true);
    if (N.Operands[0].withoutParens().Is == Kind::Comma)
      Value = "(" + Value + ")";
    break;
  case Transforms::Unknown:
    Value = "mnx::transform(" + Code(Piece::Value, *Result.Promise) + ", " +
            awaitOperand(N, /*Held=*/true) + ")";
    break;
  }

  // Only the function itself may call private members.
  ArrayRef<Use> Uses = Instances.usesOf(N);
  for (const Use &U : Uses) {
    requireElision(
        U.Of->Transform ? U.Of->Transform : U.Of->Operands[0].Written, Token);
    requireElision(U.Of->Operator, Token);
  }
  if (!Uses.empty() && llvm::all_of(Uses, [](const Use &U) {
        return U.Of->Operator && callsPrivate(U.Of->Operator);
      }))
    Value = Code(Piece::Taken, save(Value, nullptr, Token, *Temporaries)) +
            ".MN_OPERATOR_CO_AWAIT()";
  if (anyUse(N, [](const Use &U) {
        return callsPrivate(
            cast<CoroutineSuspendExpr>(U.Of->Written)->getSuspendExpr());
      }))
    Point.Returns = formOf(*Uses[0].Of);

  Slot &S = newSlot(Slot::Role::Awaiter, Token, *Temporaries);
  S.Type = "mnx::awaiting<decltype((" + Value + "))" + operatorFinder(N) + ">";
  Build.fill(S,
             "::new (" + Code(Piece::Place, S) + ") " + typeOf(S) + "{" +
                 Value + "}",
             *Temporaries, /*NeedsEnd=*/true);
  Point.Awaiter = Code(Piece::Member, S) + "get()";
  Point.AwaiterMember = Point.Awaiter + ".";
}

Code Planner::lowerAwait(const Node &N) {
  ArrayRef<Use> Uses = Instances.usesOf(N);
  Transforms Transform = transformsOf(N);
  AssumesNoTransform |= Transform == Transforms::Never && promiseIsDependent();

  Suspension Point;
  if (!isDependent(N))
    planKnownAwait(N, N, Point);
  else if (!Uses.empty() && Transform == Transforms::Never &&
           !isDependent(N.Operands[0]))
    planKnownAwait(N, *Uses[0].Of, Point);
  else
    planOpenAwait(N, Point);

  Result.MayTransfer |=
      Uses.empty() || anyUse(N, [](const Use &U) {
        return transfers(*cast<CoroutineSuspendExpr>(U.Of->Written));
      });
  Point.Expression = N.Written;
  Point.Range = N.Range;
  Build.suspend(Point);
  return Point.AwaiterMember + "await_resume()";
}

} // namespace movenext
