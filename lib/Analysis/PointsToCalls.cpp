//===- PointsToCalls.cpp - What a call does with addresses ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PointsTo.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

static constexpr unsigned MaxDepth = 8;

static bool isLibrary(const FunctionDecl *F) {
  return F && (isStandard(*F) || isInRuntime(*F));
}

static bool isAsync(const FunctionDecl *F) {
  return F && (isa_and_nonnull<CoroutineBodyStmt>(F->getBody()) ||
               namesValue(F->getDeclaredReturnType()));
}

static bool isIterator(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && isStandard(*Class) && Class->getIdentifier() &&
         Class->getName().contains("iterator");
}

static bool isClosure(QualType T) {
  return T->getAsCXXRecordDecl() && T->getAsCXXRecordDecl()->isLambda();
}

PointsTo::Input PointsTo::input(const Expr &Argument) {
  // A conversion to `void *` would hide what is pointed at.
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&Argument);
  QualType Type = Cast && Cast->getCastKind() == CK_BitCast
                      ? Cast->getSubExpr()->getType()
                      : Argument.getType();
  return {Type, evaluate(&Argument), Argument.isGLValue(),
          Argument.isLValue() &&
              !isa<MaterializeTemporaryExpr>(Argument.IgnoreParens())};
}

/// What a copy of the input may point at.
Targets PointsTo::carriedBy(const Input &From) const {
  return beyond(From.IsLent ? load(From.Value, From.Type) : From.Value);
}

Targets PointsTo::call(const CallExpr &E) {
  Call Made{E, E.getDirectCallee()};
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&E)) {
    Object = Member->getImplicitObjectArgument();
  } else if (Method && !Method->isExplicitObjectMemberFunction() &&
             isa<CXXOperatorCallExpr>(E)) {
    Object = Arguments.front();
    Arguments = Arguments.drop_front();
  } else {
    evaluate(E.getCallee());
  }
  if (Object) {
    QualType Type = Object->getType();
    Made.Inputs.push_back(
        {Type->isPointerType() ? Type->getPointeeType() : Type,
         evaluate(Object), true, true, /*IsObject=*/true});
  }
  for (const Expr *Each : Arguments)
    Made.Inputs.push_back(input(*Each));

  if (Method && Object && !Method->isUserProvided() &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator())) {
    store(Made.Inputs[0].Value,
          load(Made.Inputs[1].Value, Made.Inputs[1].Type));
    return Made.Inputs[0].Value;
  }
  return resultOf(Made);
}

Targets PointsTo::construct(const CXXConstructExpr &E) {
  Call Made{E, E.getConstructor()};
  for (const Expr *Each : E.arguments())
    Made.Inputs.push_back(input(*Each));
  if (!E.getConstructor()->isCopyOrMoveConstructor())
    return resultOf(Made);
  // Before C++17, a temporary stands between an object and its initialiser.
  Targets Copied = load(Made.Inputs[0].Value, E.getType());
  for (unsigned Each : Made.Inputs[0].Value)
    if (E.isElidable() && Each >= Followed && Objects[Each].Escapes)
      Copied.set(Registered);
  return Copied;
}

Targets PointsTo::resultOf(const Call &Made) {
  bool Follows = isa<CXXConstructExpr>(Made.Whole) ||
                 llvm::any_of(Made.Inputs, [](const Input &Each) {
                   return Each.Value.find_last() >= Followed;
                 });
  if (!Follows)
    return Made.Whole.isGLValue() || !pointeesOf(Made.Whole.getType()).empty()
               ? only(Outside)
               : Targets();
  if (const FunctionDecl *Definition = bodyToRead(Made))
    return read(Made, *Definition);
  if (!isAsync(Made.Callee))
    return guess(Made);

  // A coroutine keeps its parameters. A lambda's machine copies its captures.
  Targets Held = only(Outside);
  for (const Input &Each : Made.Inputs)
    Held |= Each.IsObject && isLambdaCallOperator(Made.Callee) &&
                    isValue(Made.Whole.getType())
                ? load(Each.Value, Each.Type)
                : Each.Value;
  return Held;
}

const FunctionDecl *PointsTo::bodyToRead(const Call &Made) const {
  const FunctionDecl *Definition =
      Made.Callee ? Made.Callee->getDefinition() : nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Definition);
  if (!Definition || !Definition->getBody() || isLibrary(Definition) ||
      isAsync(Definition) || (Method && Method->isVirtual()) || !Budget ||
      Current->Depth == MaxDepth)
    return nullptr;
  for (const Activation *In = Current; In; In = In->Caller)
    if (&In->Function == Definition)
      return nullptr;
  // Every file that has a header's machine must come to the same verdict.
  const SourceManager &SM = Definition->getASTContext().getSourceManager();
  bool IsSeenByAll = SM.isInMainFile(Top.Function.getLocation()) ||
                     Definition->isInlined() || Definition->isTemplated() ||
                     Definition->isTemplateInstantiation() ||
                     !SM.isInMainFile(Definition->getLocation());
  return IsSeenByAll ? Definition : nullptr;
}

Targets PointsTo::read(const Call &Made, const FunctionDecl &Definition) {
  Activation Called{Definition, Current, Current->Depth + 1};
  ArrayRef<Input> Arguments = Made.Inputs;
  bool Constructs = isa<CXXConstructExpr>(Made.Whole);
  {
    llvm::SaveAndRestore Inside(Current, &Called);
    if (Constructs) {
      Called.This = only(object(nullptr, &Made.Whole));
    } else if (!Arguments.empty() && Arguments.front().IsObject) {
      Called.This = Arguments.front().Value;
      Arguments = Arguments.drop_front();
    }
    for (auto [Parameter, Argument] :
         llvm::zip(Definition.parameters(), Arguments))
      store(only(object(Parameter, nullptr)), Argument.Value);
  }

  llvm::SaveAndRestore Trusting(Trusted);
  if (copiesItself(dyn_cast<CXXRecordDecl>(Definition.getParent())))
    Trusted |= Called.This;
  Trusted.reset(Outside);
  run(Called);

  Targets Result;
  const Object *Built =
      Constructs ? &Objects[Called.This.find_first()] : nullptr;
  for (unsigned Each : Built ? Built->Holds : Called.Result)
    if (Objects[Each].Depth < Called.Depth)
      Result.set(Each);
  if (Built && Built->Escapes)
    Result.set(Registered);
  return Result;
}

/// What an object of type `Into`, or a reference to one, may take from an input
/// of a function whose body is not read.
Targets PointsTo::flow(const Call &Made, const Input &From, QualType Into,
                       bool AsReference) const {
  Pointees Wanted = AsReference ? referentsOf(Into) : pointeesOf(Into);
  const FunctionDecl *Callee = Made.Callee;
  bool Library = isLibrary(Callee), Standard = Library && isStandard(*Callee);
  // An algorithm does not give out what its predicate has captured.
  if (Wanted.empty() ||
      (Standard && isClosure(From.Type) && !Wanted.Any &&
       !Wanted.Types.contains(
           From.Type.getCanonicalType().getUnqualifiedType().getTypePtr()) &&
       !referentsOf(From.Type).mayBeIn(Into)))
    return {};

  Targets Candidates = carriedBy(From);
  bool HoldsOne = !AsReference && referentsOf(From.Type).mayBeIn(Into);
  // A container takes the elements that an iterator leads to.
  if (Standard && !AsReference && !HoldsOne && isIterator(From.Type) &&
      Into.isDestructedType())
    Candidates = beyond(
        load(From.IsLent ? load(From.Value, From.Type) : From.Value, Into));
  bool IsCopied =
      !AsReference &&
      (Standard  ? HoldsOne || (Wanted.Any && Into.isDestructedType())
       : Library ? !From.IsLValue || isa<CXXConstructorDecl>(Callee) ||
                       Callee->isOverloadedOperator()
                 : Callee && Callee->getASTContext().hasSameUnqualifiedType(
                                 From.Type, Into));
  if (From.IsLent && !IsCopied)
    Candidates |= From.Value;

  Targets Result;
  for (unsigned Each : Candidates)
    if (Each < Followed || Wanted.mayBeIn(Objects[Each].Type))
      Result.set(Each);
  return Result;
}

/// Goes by the types. A function may link its arguments to each other and to
/// its result, and is taken to keep none of them for itself.
Targets PointsTo::guess(const Call &Made) {
  bool Library = isLibrary(Made.Callee);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
  bool IsMember = !Made.Inputs.empty() && Made.Inputs.front().IsObject;

  for (const Input &Changed : Made.Inputs) {
    bool ByPointer = !Changed.IsLent && Changed.Type->isPointerType();
    QualType Type = ByPointer ? Changed.Type->getPointeeType() : Changed.Type;
    // std::back_inserter(v) and v.begin() are ways to write to v.
    bool ByIterator =
        Library && !IsMember && !Changed.IsLent && isIterator(Type);
    if (!(Changed.IsLValue || ByPointer || ByIterator) ||
        Type.isConstQualified() ||
        (Changed.IsObject && Method && Method->isConst()) ||
        (Library && IsMember && !Changed.IsObject &&
         Made.Callee->getNameAsString() != "swap") ||
        (Library && !IsMember && !Made.Whole.getType()->isVoidType() &&
         !ByIterator && !ByPointer &&
         Made.Callee->getNameAsString() != "exchange"))
      continue;
    // Only a library's function is known to store what it is given.
    Targets Places = Changed.Value;
    if (!Library || ByIterator)
      Places.reset(Outside);
    for (const Input &From : Made.Inputs)
      for (unsigned Place : Places)
        if (&From != &Changed && !(ByIterator && From.Value.test(Place)))
          store(
              only(Place),
              flow(Made, From, ByIterator ? Objects[Place].Type : Type, false));
  }

  QualType Type = Made.Whole.getType();
  bool AsReference = Made.Whole.isGLValue();
  if (!AsReference && copiesItself(Type->getAsCXXRecordDecl()))
    return only(Outside);
  // What a library's member or algorithm gives is found through the object or
  // the iterators. A key that it is lent is only compared.
  bool Searches =
      Library && isStandard(*Made.Callee) &&
      (IsMember || (!isa<CXXConstructExpr>(Made.Whole) &&
                    llvm::any_of(Made.Inputs, [](const Input &Each) {
                      return !Each.IsLent && (isIterator(Each.Type) ||
                                              Each.Type->isPointerType());
                    })));
  Targets Result;
  for (const Input &From : Made.Inputs)
    if (From.IsObject || !Searches || !From.IsLent ||
        !pointeesOf(From.Type).empty())
      Result |= flow(Made,
                     Searches && !From.IsObject
                         ? Input{From.Type, carriedBy(From), false}
                         : From,
                     Type, AsReference);
  if (Result.empty() && (AsReference || !pointeesOf(Type).empty()))
    Result.set(Outside);
  return Result;
}

} // namespace movenext
