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

static constexpr unsigned MaxDepth = 16;

static bool isLibrary(const FunctionDecl *F) {
  return F && (isStandard(*F) || isInRuntime(*F));
}

/// As that of a std::function does.
static bool callsUser(const FunctionDecl *F) {
  return F && F->getOverloadedOperator() == OO_Call;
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

static bool isCalled(const FunctionDecl *F,
                     std::initializer_list<StringRef> Names) {
  return F && F->getIdentifier() && llvm::is_contained(Names, F->getName());
}

/// The call operators of a class of the user's that have been compiled.
static SmallVector<const FunctionDecl *> callOperators(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  SmallVector<const FunctionDecl *> Result;
  if (!Class || !Class->hasDefinition())
    return Result;
  for (const NamedDecl *Each :
       Class->lookup(Class->getASTContext().DeclarationNames.getCXXOperatorName(
           OO_Call))) {
    Each = Each->getUnderlyingDecl();
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Each))
      Result.append(Generic->spec_begin(), Generic->spec_end());
    else if (const auto *Plain = dyn_cast<FunctionDecl>(Each))
      Result.push_back(Plain);
  }
  return Result;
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
  // The algorithms of std::ranges are objects only in name.
  if (Object && callsUser(Method) && isStandard(*Method) &&
      Method->getParent()->isEmpty())
    Object = nullptr;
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
  const CXXConstructorDecl *Maker = E.getConstructor();
  if (Maker->isInheritingConstructor())
    Maker = Maker->getInheritedConstructor().getConstructor();
  Call Made{E, Maker, {}, /*Constructs=*/true};
  for (const Expr *Each : E.arguments())
    Made.Inputs.push_back(input(*Each));
  if (!E.getConstructor()->isCopyOrMoveConstructor())
    return resultOf(Made) | constructElements(E);
  // Before C++17, a temporary stands between an object and its initialiser.
  Targets Copied = load(Made.Inputs[0].Value, E.getType());
  for (unsigned Each : Made.Inputs[0].Value)
    if (E.isElidable() && Each >= Followed && Objects[Each].Escapes)
      Copied.set(Registered);
  return Copied;
}

/// A container may come to call any constructor of its elements.
Targets PointsTo::constructElements(const CXXConstructExpr &E) {
  Targets Result;
  for (QualType Element : elementsOf(E.getType()))
    for (const CXXConstructorDecl *Maker :
         Element->getAsCXXRecordDecl()->ctors()) {
      Call Made{E, Maker, {}, /*Constructs=*/true};
      if (const FunctionDecl *Definition = bodyToRead(Made);
          Definition && !Maker->isCopyOrMoveConstructor() &&
          read(Made, *Definition).test(Registered))
        Result.set(Registered);
    }
  return Result;
}

Targets PointsTo::resultOf(const Call &Made) {
  bool Follows =
      Made.Constructs || llvm::any_of(Made.Inputs, [](const Input &Each) {
        return Each.Value.find_last() >= Followed;
      });
  // An object that is returned may have stored its own address.
  if (const CXXRecordDecl *Class = Made.Whole.getType()->getAsCXXRecordDecl())
    Follows |= Made.Whole.isPRValue() && !isStandard(*Class) &&
               !Class->isAggregate() && bodyToRead(Made);
  if (!Follows)
    return Made.Whole.isGLValue() || !pointeesOf(Made.Whole.getType()).empty()
               ? only(Outside)
               : Targets();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
  if (const FunctionDecl *Definition = bodyToRead(Made))
    return Method && Method->isVirtual() ? read(Made, *Definition) | guess(Made)
                                         : read(Made, *Definition);
  if (!isAsync(Made.Callee))
    return guess(Made);

  // A coroutine keeps its parameters. A lambda's machine copies its captures.
  Targets Held = only(Outside);
  for (const Input &Each : Made.Inputs)
    if (!Each.IsObject || !isLambdaCallOperator(Made.Callee))
      link(Made, Each);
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
  if (!Definition || !Definition->getBody() || isLibrary(Definition) ||
      isAsync(Definition) || Definition->isVariadic() || !Budget ||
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
  bool Constructs = Made.Constructs;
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
      Into.isDestructedType()) {
    Targets Sources = From.IsLent ? load(From.Value, From.Type) : From.Value;
    Candidates = beyond(load(Sources, Into));
    for (unsigned Each : Sources)
      if (Each >= Followed && mayBorrow(Into, Objects[Each].Type))
        Candidates.set(Each);
  }
  // emplace and its like pass their arguments on to some constructor.
  bool Forwards = Standard && Callee->getPrimaryTemplate() &&
                  !isCalled(Callee, {"make_pair", "make_tuple"});
  bool IsCopied =
      !AsReference &&
      (Standard ? (HoldsOne || (Wanted.Any && Into.isDestructedType())) &&
                      !(From.IsObject && Wanted.Any) &&
                      !(Forwards && From.IsLValue && mayBorrow(Into, From.Type))
       : Library ? !From.IsLValue || isa<CXXConstructorDecl>(Callee) ||
                       Callee->isOverloadedOperator()
                 : Callee && Callee->getASTContext().hasSameUnqualifiedType(
                                 From.Type, Into));
  if (From.IsLent && !IsCopied)
    Candidates |= From.Value;
  return among(Candidates, Wanted);
}

/// A function that is not read may call what it is given, with any part of its
/// other inputs. What that returns is one more input.
void PointsTo::callBack(Call &Made) {
  if (!Made.Callee || (callsUser(Made.Callee) && Made.Inputs.front().IsObject))
    for (const Input &Given : Made.Inputs)
      for (unsigned Each : Given.IsObject ? Targets() : beyond(Given.Value))
        Top.Changed |= !Objects[Each].Depth && Passed.test_and_set(Each);

  SmallVector<Input> Results;
  for (const Input &Given : Made.Inputs) {
    if (Given.IsObject)
      continue;
    Targets Others = only(Outside);
    for (const Input &Each : Made.Inputs)
      if (&Each != &Given)
        Others |= beyond(Each.Value);
    for (const FunctionDecl *Operator : callOperators(Given.Type)) {
      Call Back{Made.Whole, Operator};
      const FunctionDecl *Definition = bodyToRead(Back);
      if (!Definition)
        continue;
      Targets Self = Given.Value;
      if (!Given.IsLent)
        store(Self = only(object(nullptr, &Made.Whole)), Given.Value);
      Back.Inputs.push_back({Given.Type, Self, true, true, /*IsObject=*/true});
      for (const ParmVarDecl *Each : Definition->parameters())
        Back.Inputs.push_back({Each->getType().getNonReferenceType(),
                               among(Others, pointeesOf(Each->getType())),
                               Each->getType()->isReferenceType()});
      QualType Gives = Definition->getReturnType();
      Results.push_back({Gives.getNonReferenceType(), read(Back, *Definition),
                         Gives->isReferenceType()});
    }
  }
  Made.Inputs.append(Results);
}

/// Stores in `Changed`, if the callee can write to it, what it may take from
/// the inputs.
void PointsTo::link(const Call &Made, const Input &Changed) {
  bool Library = isLibrary(Made.Callee);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Made.Callee);
  bool IsMember = Made.Inputs.front().IsObject;
  bool ByPointer = !Changed.IsLent && Changed.Type->isPointerType();
  QualType Type = ByPointer ? Changed.Type->getPointeeType() : Changed.Type;
  // std::back_inserter(v) and v.begin() are ways to write to v.
  bool ByIterator = Library && !IsMember && !Changed.IsLent && isIterator(Type);
  // Most of a library's functions write only to their object.
  bool OnlyReads =
      Library && !Changed.IsObject && !callsUser(Made.Callee) &&
      !isCalled(Made.Callee,
                {"exchange", "regex_match", "regex_search", "swap"}) &&
      (IsMember ||
       !(Made.Whole.getType()->isVoidType() || ByIterator || ByPointer));
  if (!(Changed.IsLValue || ByPointer || ByIterator) || OnlyReads ||
      Type.isConstQualified() ||
      (Changed.IsObject && Method && Method->isConst()))
    return;
  if (Library && Changed.IsObject && Made.Inputs.size() == 2 &&
      Made.Callee->getOverloadedOperator() == OO_Equal)
    for (unsigned Place : load(Changed.Value, Type))
      if (Place < Followed || !pointeesOf(Objects[Place].Type).empty())
        store(only(Place),
              among(carriedBy(Made.Inputs[1]), assignedThrough(Type)));
  // Only a library's function is known to store what it is given.
  Targets Places = Changed.Value;
  if (!Library || ByIterator || callsUser(Made.Callee))
    Places.reset(Outside);
  bool MayLinkToItself = !Library &&
                         !(Made.Callee && Made.Callee->getBuiltinID()) &&
                         !copiesItself(Type->getAsCXXRecordDecl());
  for (unsigned Place : Places) {
    if (MayLinkToItself && Type->isRecordType() && Place >= Followed &&
        pointeesOf(Type).mayBeIn(Type))
      store(only(Place), only(Place));
    for (const Input &From : Made.Inputs)
      if (&From != &Changed && !(ByIterator && From.Value.test(Place)))
        store(only(Place),
              flow(Made, From, ByIterator ? Objects[Place].Type : Type, false));
  }
}

/// Goes by the types. A function may link its arguments to each other and to
/// its result, and is taken to keep none of them for itself.
Targets PointsTo::guess(Call Made) {
  bool Library = isLibrary(Made.Callee);
  bool IsMember = !Made.Inputs.empty() && Made.Inputs.front().IsObject;
  callBack(Made);
  for (const Input &Changed : Made.Inputs)
    link(Made, Changed);

  QualType Type = Made.Whole.getType();
  bool AsReference = Made.Whole.isGLValue();
  // A class that copies and ends itself is taken to own what it points at.
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      !AsReference && copiesItself(Class) && Type.isDestructedType())
    return only(Outside);
  // What the pointer shares is outside, and may itself point at something.
  if (Library && isCalled(Made.Callee, {"allocate_shared", "make_shared"})) {
    QualType Shared =
        Made.Callee->getTemplateSpecializationArgs()->get(0).getAsType();
    for (const Input &From : Made.Inputs)
      store(only(Outside), flow(Made, From, Shared, false));
    return only(Outside);
  }
  // What a library's member or algorithm gives is found through the object or
  // the iterators. A key that it is lent is only compared.
  bool TakesRange = callsUser(Made.Callee) && !IsMember && !AsReference;
  bool Searches =
      Library && isStandard(*Made.Callee) && !Made.Constructs &&
      (IsMember
           ? !callsUser(Made.Callee)
           : TakesRange || llvm::any_of(Made.Inputs, [](const Input &Each) {
               return !Each.IsLent &&
                      (isIterator(Each.Type) || Each.Type->isPointerType());
             }));
  Targets Result;
  for (const Input &From : Made.Inputs)
    if (!Searches || From.IsObject ||
        (TakesRange &&
         (From.Type->isRecordType() || From.Type->isArrayType()) &&
         (&From == Made.Inputs.begin() || !isIterator(Type))))
      Result |= flow(Made, From, Type, AsReference);
    else if (!From.IsLent || !pointeesOf(From.Type).empty())
      Result |=
          flow(Made, {From.Type, carriedBy(From), false}, Type, AsReference);
  if (Result.empty() && (AsReference || !pointeesOf(Type).empty()))
    Result.set(Outside);
  return Result;
}

} // namespace movenext
